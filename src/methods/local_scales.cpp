#include "methods/local_scales.hpp"

#include <numeric>

#include "core/statistics.hpp"
#include "layout/pool.hpp"

namespace flatland {
namespace {

std::vector<Row> landmark_rows(const Context& context, const Partition& owners) {
  return context.random("landmarks").shuffled_sample(owners.rows(), kPoolRows);
}

Buffer<float> inverse_scales(const Context& context, const Partition& owners, const Neighbors& neighbors) {
  const Index end = std::min<Index>(5, neighbors.distances.cols());
  const Index count = std::min<Index>(3, end);
  Buffer<float> own(neighbors.distances.rows());
  for_rows(std::ssize(own), [&](Index row) {
    const auto distances = neighbors.distances.row(row).subspan(end - count, count);
    own[row] = std::reduce(distances.begin(), distances.end()) / static_cast<float>(count);
  });

  // Copies of a row have a scale of zero, and would outweigh everything else.
  const Matrix<float> sampled = share_rows<float>(context.comm, as_column(own), owners[context.comm.rank()],
                                                  context.random("scales").sample(owners.rows(), 1024));
  std::vector<float> sample(sampled.values().begin(), sampled.values().end());
  std::erase(sample, 0.0F);
  const float least = sample.empty() ? 1 : 0.5F * quantile(sample, 0.01);
  for (float& scale : own) scale = 1 / std::max(scale, least);
  return own;
}

}  // namespace

LocalScales::LocalScales(const Context& context, const Partition& owners, const Neighbors& neighbors)
    : own_(inverse_scales(context, owners, neighbors)),
      of_neighbors_(context.comm, owners, own_, neighbors.indices.values()),
      of_landmarks_(share_rows<float>(context.comm, as_column(own_), owners[context.comm.rank()],
                                      landmark_rows(context, owners))) {}

void LocalScales::closest(const Neighbors& neighbors, Index own_row, Index count,
                          std::vector<Scaled>& list) const {
  // Insertion is quick, as the neighbours come nearly in order.
  list.clear();
  for (Index at = 0; at < std::min(count + kExtraNeighbors, neighbors.indices.cols()); ++at) {
    const Row row = neighbors.indices(own_row, at);
    const Scaled next{scaled(neighbors.distances(own_row, at), own_row, of_neighbors_[row]), row};
    if (at < count) {
      list.push_back(next);
    } else if (next.distance >= list.back().distance) {
      continue;
    }
    auto place = list.end() - 1;
    for (; place != list.begin() && place[-1].distance > next.distance; --place) *place = place[-1];
    *place = next;
  }
}

Landmarks::Landmarks(const Context& context, const Space& space)
    : rows(landmark_rows(context, space.owners)),
      points(share_rows<float>(context.comm, space.points, space.owners[context.comm.rank()], rows)) {}

void Landmarks::measure(const Space& space, Index own_row, std::span<const Row> chosen,
                        std::span<float> distances) const {
  kernels::distances(space.metric.kernel, space.points.row(own_row), points, chosen, distances.data());
  for (float& distance : distances) distance = space.metric.distance(distance);
}

}  // namespace flatland
