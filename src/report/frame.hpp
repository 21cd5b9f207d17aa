#pragma once

#include <array>
#include <string>
#include <vector>

#include "report/canvas.hpp"
#include "report/sample.hpp"

namespace flatland::report {

/// The square part of a map that is shown: all of it, unless a few far points would shrink the rest.
class Frame {
 public:
  /// Collective.
  Frame(const RowSample& sample, MatrixView<const float> coordinates, bool show_all);

  /// Where one of this rank's rows lies, from (0, 0) at the top left to (1, 1).
  Spot place(Index row) const {
    if (coordinates_.cols() == 1) return {0.5 + (position(row).x - centre_.x) * zoom_, strip_height(row)};
    return {0.5 + (position(row).x - centre_.x) * zoom_, 0.5 - (position(row).y - centre_.y) * zoom_};
  }

  static bool shows(Spot place) { return place.x >= 0 && place.x < 1 && place.y >= 0 && place.y < 1; }

  /// What the picture leaves out, if anything.
  std::string omissions() const;

  /// Unit vectors from the centre towards the points that lie outside.
  std::vector<Spot> ways_out() const;

 private:
  static constexpr int kBearings = 48;
  static int bearing_of(Spot place);

  Spot position(Index row) const {
    return {coordinates_(row, 0), coordinates_.cols() > 1 ? coordinates_(row, 1) : 0};
  }
  double strip_height(Index row) const { return 0.35 + 0.3 * jitter_.at(first_row_ + row).uniform(); }

  MatrixView<const float> coordinates_;
  Index first_row_;
  Random jitter_{0, "strip"};
  Spot centre_;
  double zoom_ = 1;
  /// How many points lie outside, in each direction.
  std::array<Index, kBearings> outside_{};
};

}  // namespace flatland::report
