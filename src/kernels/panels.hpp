#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/partition.hpp"
#include "flatland/matrix.hpp"

namespace flatland::kernels {

/// A panel's rows are padded to a multiple of this.
inline constexpr Index kPanelRows = 32;
/// estimate_distances() is fastest with this many queries.
inline constexpr Index kPanelQueries = 4;

/// Nearby rows as 8-bit directions and lengths about their own centre, which keeps them precise wherever they
/// lie. Products of bytes run at four times the speed of floats, on a quarter of the memory.
struct Panel {
  /// Products are summed in 16 bits over a segment of this many columns.
  static constexpr Index kSegmentCols = 256;
  static constexpr Index kCodesInWord = 4;

  Index rows = 0;
  /// cols values.
  float* centre = nullptr;
  /// padded_rows() x words(cols) values, in the order in which the kernel reads them.
  std::int32_t* codes = nullptr;
  /// padded_rows() values each.
  float* squared_lengths = nullptr;
  float* code_units = nullptr;
  /// The farthest that rounding has moved a row.
  float error = 0;

  Index padded_rows() const { return round_up(rows, kPanelRows); }
  /// Each segment has a word more, which its sum starts from.
  static Index words(Index cols) { return divide_up(cols, kCodesInWord) + divide_up(cols, kSegmentCols); }
};

/// Space for one thread's calls of the functions below.
struct PanelScratch {
  Matrix<float> residuals;
  Matrix<std::int32_t> codes;

  explicit PanelScratch(Index cols)
      : residuals(kPanelQueries, round_up(cols, kPanelRows)),
        codes(kPanelQueries, residuals.cols() / Panel::kCodesInWord) {}
};

void fill_panel(MatrixView<const float> rows, Panel& panel, PanelScratch& scratch);

/// For each query: the root of an estimate never exceeds the true distance by more than this.
using Blurs = std::array<float, kPanelQueries>;

/// For up to kPanelQueries rows of `queries`, writes panel.padded_rows() values each: about the squared
/// Euclidean distance to each of the panel's rows, and infinity for the padding. An estimate's root is
/// typically off by its blur over the root of twice the number of columns.
Blurs estimate_distances(MatrixView<const float> queries, std::span<const Row> chosen, const Panel& panel,
                         PanelScratch& scratch, float* estimates);

}  // namespace flatland::kernels
