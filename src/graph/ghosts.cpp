#include "graph/ghosts.hpp"

#include <array>

#include "comm/numbering.hpp"
#include "core/fail.hpp"

namespace flatland {

Exchange find_exchange(std::string_view name) {
  struct Named {
    std::string_view name;
    Exchange exchange;
  };
  static constexpr std::array<Named, 2> kExchanges{
      {{"allreduce", Exchange::kAllreduce}, {"halo", Exchange::kHalo}}};
  return find_named(kExchanges, name, "exchange").exchange;
}

Ghosts::Ghosts(const Comm& comm, const Partition& owners, Exchange exchange,
               const std::vector<std::span<Row>>& lists)
    : comm_(comm), own_rows_(owners[comm.rank()]), own_places_(own_rows_), known_rows_(owners.rows()) {
  if (exchange == Exchange::kAllreduce || comm.size() == 1) return;
  const Range own = own_rows_;
  Numbering remote;
  for (const std::span<Row> list : lists) {
    for (Row& row : list)
      row = static_cast<Row>(own.contains(row) ? row - own.begin : own.size() + remote.add(row));
  }
  own_places_ = {0, own.size()};
  known_rows_ = own.size() + std::ssize(remote.keys());
  plan_halo(owners, remote.keys());
}

void Ghosts::plan_halo(const Partition& owners, std::vector<Row> remote) {
  const Buffer<Row> readers = RowRoute(comm_, owners, remote).readers();
  std::vector<Row> own_common;
  for (Index row = 0; row < own_rows_.size(); ++row) {
    if (2 * Index{readers[row]} > comm_.size()) own_common.push_back(static_cast<Row>(own_rows_.begin + row));
  }
  common_rows_ = comm_.concatenate<Row>(own_common);
  for (Row place = 0; place < remote.size(); ++place) {
    const auto common = std::ranges::lower_bound(common_rows_, remote[place]);
    if (common == common_rows_.end() || *common != remote[place]) continue;
    common_places_.emplace_back(static_cast<Row>(common - common_rows_.begin()), place);
    remote[place] = RowRoute::kNone;
  }
  halo_.emplace(comm_, owners, remote);
}

void Ghosts::fetch_halo(MatrixView<const float> own, MatrixView<float> remote) const {
  halo_->fetch<float>(own, remote);
  if (common_rows_.empty()) return;
  const Matrix<float> common = share_rows(comm_, own, own_rows_, common_rows_);
  for (const auto& [from, to] : common_places_) {
    for (Index dim = 0; dim < own.cols(); ++dim) remote(to, dim) = common(from, dim);
  }
}

void Ghosts::share(MatrixView<const float> own, Matrix<float>& known) const {
  if (known.rows() != known_rows_ || known.cols() != own.cols()) known = {known_rows_, own.cols()};
  constexpr Index kValuesInBlock = 32'768;
  float* const own_place = known.row(own_places_.begin).data();
  for_blocks(own.size(), kValuesInBlock, [&](Range block) {
    std::copy_n(own.data() + block.begin, block.size(), own_place + block.begin);
  });
  const MatrixView<float> after = known.view().slice(own_places_.end, known_rows_ - own_places_.end);
  if (halo_) return fetch_halo(own, after);
  std::fill(known.data(), own_place, 0.0F);
  std::ranges::fill(after.values(), 0.0F);
  comm_.merge_disjoint(known.values());
}

}  // namespace flatland
