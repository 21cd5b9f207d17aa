#pragma once

#include <cstdint>
#include <span>

#include "flatland/matrix.hpp"

namespace flatland::kernels {

/// Rows of zeros and ones in a thirty-second of the memory, where counting bits gives their distances.
class BitRows {
 public:
  BitRows() = default;
  explicit BitRows(MatrixView<const float> rows);

  bool empty() const { return words_.size() == 0; }

  /// What distances() gives for kJaccard. The query lies in a Buffer.
  void jaccard_distances(std::span<const float> query, std::span<const Row> chosen, float* out) const;

 private:
  Matrix<std::uint64_t> words_;
};

}  // namespace flatland::kernels
