#include <fmt/core.h>

#include <algorithm>

#include "quality/measures.hpp"

namespace flatland::quality {
namespace {

Score label_agreement(Subject& subject) {
  const Partition& members = subject.reference.classes.members;
  const Index k = subject.options.neighbors;
  if (members.rows() <= k) {
    return undefined(fmt::format("{} neighbours need more than {} labelled rows", k, members.rows()));
  }
  // A row without a label is no one's neighbour here.
  const MapTree tree(subject.sorted(), subject.context.random("labelled tree"));
  const std::vector<Row> places =
      choose_rows(subject.context, subject.options, members.rows(), tree.budget());
  const Buffer<double> shares = shared_terms(subject.context.comm, std::ssize(places), [&](Index at) {
    const Range own_class = members[members.owner(places[at])];
    const auto agrees = [&](const MapTree::Neighbor& neighbor) { return own_class.contains(neighbor.row); };
    return static_cast<double>(std::ranges::count_if(tree.nearest(places[at], k), agrees)) /
           static_cast<double>(k);
  });
  return estimate(shares, members.rows());
}

}  // namespace

Measure label_agreement_measure() {
  return {{"label_agreement", Better::kHigher, Needs::kLabels,
           "The share of a point's neighbours on the map that bear its label"},
          label_agreement};
}

}  // namespace flatland::quality
