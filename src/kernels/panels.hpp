#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "core/partition.hpp"
#include "flatland/matrix.hpp"

namespace flatland::kernels {

/// A panel's rows are padded to a multiple of this.
inline constexpr Index kPanelRows = 32;
/// estimate_distances() is fastest with this many queries.
inline constexpr Index kPanelQueries = 4;

/// An origin, and whether words are paired.
using Coding = std::pair<const float*, bool>;

/// Nearby rows as 8-bit directions and lengths about an origin near them, which keeps them precise wherever
/// they lie. Products of bytes run at four times the speed of floats, on a quarter of the memory.
struct Panel {
  /// Products are summed in 16 bits over a segment of this many columns.
  static constexpr Index kSegmentCols = 256;
  static constexpr Index kCodesInWord = 4;

  Index rows = 0;
  /// cols values.
  const float* origin = nullptr;
  /// padded_rows() x words(cols) values, in the order in which the kernel reads them.
  std::int32_t* codes = nullptr;
  /// padded_rows() values each.
  float* squared_lengths = nullptr;
  float* code_units = nullptr;
  /// The farthest that rounding has moved a row.
  float error = 0;
  /// Whether words are multiplied in pairs, which halves both the multiplications and the range of the codes.
  bool is_paired = false;

  Index padded_rows() const { return round_up(rows, kPanelRows); }
  std::span<const std::int32_t> all_codes(Index cols) const {
    return {codes, codes + padded_rows() * words(cols)};
  }
  /// Two panels with the same coding share their queries' codes.
  Coding coding() const { return {origin, is_paired}; }
  static bool may_pair(Index cols) { return cols > 128; }
  static Index code_words(Index cols) {
    return may_pair(cols) ? 2 * divide_up(cols, 2 * kCodesInWord) : divide_up(cols, kCodesInWord);
  }
  static Index segments(Index cols) { return divide_up(cols, kSegmentCols); }
  /// Each segment has a word more, which its sum starts from.
  static Index words(Index cols) { return code_words(cols) + segments(cols); }
};

/// Codes the rows about the panel's origin, and pairs the words if that costs little precision.
void fill_panel(MatrixView<const float> rows, Panel& panel);

/// What a row's codes leave out.
struct Encoded {
  float squared_length;
  /// Chosen so that the error is at right angles to the row, which spares near pairs most of it.
  float unit;
  /// No less than the length of row - unit * codes.
  float error;
};

/// One thread's queries. Each keeps its codes for as long as it meets panels of one coding.
struct CodedQueries {
  MatrixView<const float> points;
  std::vector<Coding> codings;
  std::vector<Encoded> encoded;
  Matrix<std::int32_t> codes;
  /// If paired, what each segment adds to the start of its sums.
  Matrix<std::int32_t> starts;
  Matrix<float> residuals;

  void reset(MatrixView<const float> queries) {
    points = queries;
    codings.assign(queries.rows(), Coding());
    encoded.resize(queries.rows());
    residuals.resize(kPanelQueries, round_up(queries.cols(), kPanelRows));
    codes.resize(queries.rows(), residuals.cols() / Panel::kCodesInWord);
    starts.resize(queries.rows(), Panel::segments(queries.cols()));
  }
};

/// What holds for all of one query's estimates in a panel.
struct EstimateBounds {
  /// The root of an estimate never exceeds the true distance by more than this.
  float blur;
  float least;
};
using PanelBounds = std::array<EstimateBounds, kPanelQueries>;

/// For up to kPanelQueries of the queries, writes panel.padded_rows() values each: about the squared
/// Euclidean distance to each of the panel's rows, and infinity for the padding. An estimate's root is
/// typically off by its blur over the root of twice the number of columns. Meanwhile it brings the codes that
/// are needed `soon` to the cache.
PanelBounds estimate_distances(CodedQueries& queries, std::span<const Row> chosen, const Panel& panel,
                               float* estimates, std::span<const std::int32_t> soon = {});

/// The greatest estimate of a row whose squared distance is at most `reach`.
inline float blurred_reach(float reach, float blur) {
  constexpr float kRoundingRoom = 1.001F;
  const float root = std::sqrt(reach) + blur;
  return kRoundingRoom * root * root;
}

/// The way back: once blurred, this reach takes in the estimate.
inline float least_reach(float estimate, float blur) {
  const float root = std::max(std::sqrt(std::max(estimate, 0.0F)) - blur, 0.0F);
  return root * root;
}

}  // namespace flatland::kernels
