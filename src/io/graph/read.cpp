#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "io/graph/check.hpp"
#include "io/graph/nearest.hpp"
#include "io/hdf5/anndata.hpp"
#include "io/result.hpp"
#include "io/values/points.hpp"

// A graph that was found elsewhere: lists of indices and distances, or a matrix of distances.
namespace flatland::io {
namespace {

/// R counts rows from 1.
Index first_index(const Comm& comm, const Points& indices, Index rows) {
  double least = 1;
  double most = 0;
  for (Index row = 0; row < indices.rows(); ++row) {
    for_stored(indices, row, [&](Row /*col*/, double index) {
      least = std::min(least, index);
      most = std::max(most, index);
    });
  }
  least = comm.min(least);
  return comm.max(most) == static_cast<double>(rows) && least == 1 ? 1 : 0;
}

/// Collective. Returns whether any row lists itself.
bool check_indices(const Comm& comm, const Points& indices, Index base, const std::string& place) {
  const Partition owners = comm.partition(indices.rows());
  bool lists_itself = false;
  comm.together([&] {
    std::vector<double> listed(indices.cols());
    for (Index row = 0; row < indices.rows(); ++row) {
      const Index number = owners[comm.rank()].begin + row;
      indices.copy_row(row, listed);
      std::ranges::sort(listed);
      for (const double index : listed) {
        lists_itself |= index == static_cast<double>(number + base);
        if (index >= 0 && index < static_cast<double>(owners.rows() + base) && index == std::trunc(index))
          continue;
        fail("{}: row {} lists the neighbour {}, but there are {} rows", place, number + 1, index,
             owners.rows());
      }
      const auto twice = std::ranges::adjacent_find(listed);
      if (twice != listed.end()) fail("{}: row {} lists the neighbour {} twice", place, number + 1, *twice);
    }
  });
  return comm.any(lists_itself);
}

Neighbors read_lists(const Context& context, const Location& of_indices, const Location& of_distances) {
  const Comm& comm = context.comm;
  const Points indices = read_matrix(context, of_indices);
  const Points distances = read_matrix(context, of_distances);
  const Index rows = comm.sum(indices.rows());
  if (rows != comm.sum(distances.rows()) || indices.cols() != distances.cols() || indices.is_sparse()) {
    fail("{} and {} must be dense matrices of one shape", of_indices.text(), of_distances.text());
  }
  const Index base = first_index(comm, indices, rows);
  const Index count = indices.cols() - (check_indices(comm, indices, base, of_indices.text()) ? 1 : 0);
  std::vector<double> values(distances.cols());
  const auto list = [&](Index row, std::vector<Candidate>& candidates) {
    distances.copy_row(row, values);
    for_stored(indices, row, [&](Row col, double index) {
      candidates.push_back({values[col], col, static_cast<Row>(static_cast<Index>(index) - base)});
    });
  };
  return keep_nearest(comm, indices.rows(), count, of_distances.text(), list);
}

/// Of indices and distances, or of one square matrix.
std::vector<Location> locate_graph(const Comm& comm, std::string_view name) {
  std::vector<Location> found;
  for (const std::string& part : graph_parts(name)) found.push_back(Location::parse(part));
  const Location location = found.front();
  if (found.size() > 1 || comm.any(!Hdf5Reader::is_hdf5(location.file))) return found;
  const Hdf5Reader file(comm, location);
  comm.together([&] {
    const std::string group =
        location.path.empty() && file.has("/neighbors/indices") ? "/neighbors" : location.path;
    if (file.has(group + "/indices") && !file.has(group + "/indptr")) {
      found = {{location.file, group + "/indices"}, {location.file, group + "/distances"}};
    } else if (location.path.empty()) {
      if (!file.has("/obsp/distances"))
        fail("{} holds no graph: it has neither /neighbors/indices nor /obsp/distances", name);
      found = {{location.file, "/obsp/distances"}};
    }
  });
  return found;
}

}  // namespace

Neighbors read_graph(const Context& context, std::string_view name, const Input* input) {
  constexpr Index kMostFromSquare = 300;
  const std::vector<Location> parts = locate_graph(context.comm, name);
  Neighbors graph = parts.size() == 2 ? read_lists(context, parts[0], parts[1])
                                      : nearest_in_square(context, read_matrix(context, parts[0]),
                                                          kMostFromSquare, parts[0].text());
  Attributes attributes = read_record(context.comm, parts[0].file.string()).attributes;
  if (parts[0].path != "/neighbors/indices") attributes.clear();
  graph.recall = find_attribute<double>(attributes, "search_recall");
  if (input != nullptr)
    check_graph(context, name, graph, find_attribute<std::string>(attributes, "input_checksum"), *input);
  return graph;
}

}  // namespace flatland::io
