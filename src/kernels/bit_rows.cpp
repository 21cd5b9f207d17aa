#include "kernels/bit_rows.hpp"

#include <bit>

#include "core/partition.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bit_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

void pack_bits(std::span<const float> values, std::uint64_t* words) {
  for (Index first = 0; first < std::ssize(values); first += 64)
    *words++ = filled_bits(&values[first], std::min<Index>(64, std::ssize(values) - first));
}

void count_jaccard(const std::uint64_t* query, MatrixView<const std::uint64_t> rows,
                   std::span<const Row> chosen, float* out) {
  for (const Row row : chosen) {
    int differences = 0;
    int either = 0;
    for (Index word = 0; word < rows.cols(); ++word) {
      differences += std::popcount(query[word] ^ rows(row, word));
      either += std::popcount(query[word] | rows(row, word));
    }
    *out++ = static_cast<float>(differences) / static_cast<float>(std::max(either, 1));
  }
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(pack_bits);
HWY_EXPORT(count_jaccard);

BitRows::BitRows(MatrixView<const float> rows) : words_(rows.rows(), divide_up(rows.cols(), 64)) {
  for (Index row = 0; row < rows.rows(); ++row)
    HWY_DYNAMIC_DISPATCH(pack_bits)(rows.row(row), &words_(row, 0));
}

void BitRows::jaccard_distances(std::span<const float> query, std::span<const Row> chosen, float* out) const {
  if (chosen.empty()) return;
  std::vector<std::uint64_t> packed(words_.cols());
  HWY_DYNAMIC_DISPATCH(pack_bits)(query, packed.data());
  HWY_DYNAMIC_DISPATCH(count_jaccard)(packed.data(), words_, chosen, out);
}

}  // namespace flatland::kernels
#endif
