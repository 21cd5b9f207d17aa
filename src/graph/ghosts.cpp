#include "graph/ghosts.hpp"

#include <array>

#include "comm/numbering.hpp"
#include "core/fail.hpp"

namespace flatland {
namespace {

/// Each thread reads a small map through, which is quicker than fetching it from the other cores' caches
/// edge by edge. Among many threads, each would need only a part of it.
void bring_to_caches(std::span<const float> map) {
  constexpr std::size_t kMostBytes = 1 << 20;
  constexpr int kMostThreads = 8;
  constexpr std::size_t kValuesInLine = 16;
  if (thread_count() == 1 || thread_count() > kMostThreads || map.size_bytes() > kMostBytes) return;
  for_blocks(thread_count(), 1, [&](Range /*thread*/) {
    // The processor would drop most of so many prefetches.
    const volatile float* values = map.data();
    for (std::size_t at = 0; at < map.size(); at += kValuesInLine) {
      [[maybe_unused]] const float value = values[at];
    }
  });
}

}  // namespace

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
    : comm_(comm) {
  const Range own = owners[comm.rank()];
  common_ = halo_ = {own.size(), own.size()};
  if (comm.size() == 1) return;
  Numbering wanted;
  for (const std::span<Row> list : lists) {
    for (const Row row : list) {
      if (!own.contains(row)) wanted.add(row);
    }
  }
  const std::vector<Row> places = plan(owners, exchange, wanted.keys());
  for (const std::span<Row> list : lists) {
    for_rows(std::ssize(list), [&](Index at) {
      list[at] = own.contains(list[at]) ? static_cast<Row>(list[at] - own.begin) : places[wanted[list[at]]];
    });
  }
}

std::vector<Row> Ghosts::plan(const Partition& owners, Exchange exchange, std::span<const Row> wanted) {
  const RowRoute route(comm_, owners, wanted);
  const Buffer<Row> readers = route.readers();
  // Even a halo reduces the rows that most ranks want, such as landmarks.
  const Index least_readers = exchange == Exchange::kAllreduce ? 1 : comm_.size() / 2 + 1;
  for (Row row = 0; row < readers.size(); ++row) {
    if (readers[row] >= least_readers) own_common_.push_back(row);
  }
  const Partition common_owners = comm_.partition(std::ssize(own_common_));
  common_.end += common_owners.rows();
  first_own_common_ = common_.begin + common_owners[comm_.rank()].begin;

  constexpr Row kNotCommon = ~Row{0};
  Matrix<Row> own_numbers(std::ssize(readers), 1, kNotCommon);
  auto number = static_cast<Row>(common_owners[comm_.rank()].begin);
  for (const Row row : own_common_) own_numbers(row, 0) = number++;
  const Matrix<Row> numbers = route.fetch<Row>(own_numbers);
  std::vector<Row> places;
  std::vector<Row> halo;
  for (Index at = 0; at < numbers.rows(); ++at) {
    const bool is_common = numbers(at, 0) != kNotCommon;
    places.push_back(
        static_cast<Row>(is_common ? common_.begin + numbers(at, 0) : common_.end + std::ssize(halo)));
    if (!is_common) halo.push_back(wanted[at]);
  }
  halo_ = {common_.end, common_.end + std::ssize(halo)};
  if (exchange == Exchange::kHalo) halo_route_.emplace(comm_, owners, halo);
  return places;
}

void Ghosts::share(MatrixView<const float> own, Matrix<float>& known) const {
  if (known.rows() != halo_.end || known.cols() != own.cols()) known = {halo_.end, own.cols()};
  constexpr Index kValuesInBlock = 32'768;
  for_blocks(own.size(), kValuesInBlock, [&](Range block) {
    std::copy_n(own.data() + block.begin, block.size(), known.data() + block.begin);
  });
  if (halo_route_) halo_route_->fetch<float>(own, known.view().slice(halo_.begin, halo_.size()));
  const std::span<float> common = known.view().slice(common_.begin, common_.size()).values();
  std::ranges::fill(common, 0.0F);
  copy_rows<float>(own, own_common_, known.view().slice(first_own_common_, std::ssize(own_common_)), {});
  comm_.merge_disjoint(common);
  bring_to_caches(known.values());
}

}  // namespace flatland
