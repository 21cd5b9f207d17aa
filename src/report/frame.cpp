#include "report/frame.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "core/statistics.hpp"
#include "report/text.hpp"

namespace flatland::report {
namespace {

constexpr double kFarthest = std::numeric_limits<double>::max();

struct Bounds {
  Spot low{kFarthest, kFarthest};
  Spot high{-kFarthest, -kFarthest};

  double side() const { return std::max(high.x - low.x, high.y - low.y); }
  bool holds(Spot spot) const {
    return spot.x >= low.x && spot.x <= high.x && spot.y >= low.y && spot.y <= high.y;
  }
  void take_in(Spot spot) {
    low = {std::min(low.x, spot.x), std::min(low.y, spot.y)};
    high = {std::max(high.x, spot.x), std::max(high.y, spot.y)};
  }
};

constexpr Bounds kEverywhere{{-kFarthest, -kFarthest}, {kFarthest, kFarthest}};

/// Points beyond this are outliers: they would leave the bulk of the map little more than half of the frame.
Bounds outlier_fence(std::span<const Spot> sample) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Spot& spot : sample) {
    if (!kEverywhere.holds(spot)) continue;
    xs.push_back(spot.x);
    ys.push_back(spot.y);
  }
  if (xs.size() < 20) return kEverywhere;
  // Half a percent at each end, and up to five points of a small map.
  constexpr double kLeastTail = 0.005;
  constexpr double kMostTail = 0.055;
  const double tail = std::clamp(5.5 / static_cast<double>(xs.size()), kLeastTail, kMostTail);
  const Bounds bulk{{quantile(xs, tail), quantile(ys, tail)},
                    {quantile(xs, 1 - tail), quantile(ys, 1 - tail)}};
  // The less of a map its bulk is, the more lies rightly beyond it.
  const double reach = std::lerp(0.5, 1.0, (tail - kLeastTail) / (kMostTail - kLeastTail)) * bulk.side();
  if (reach == 0) return kEverywhere;
  return {{bulk.low.x - reach, bulk.low.y - reach}, {bulk.high.x + reach, bulk.high.y + reach}};
}

Bounds joined_bounds(const Comm& comm, const Bounds& own) {
  std::array ends{-own.low.x, -own.low.y, own.high.x, own.high.y};
  comm.reduce(std::span<double>(ends), Reduction::kMax);
  return {{-ends[0], -ends[1]}, {ends[2], ends[3]}};
}

}  // namespace

Frame::Frame(const RowSample& sample, MatrixView<const float> coordinates, bool show_all)
    : coordinates_(coordinates), first_row_(sample.own().begin) {
  const Bounds fence =
      show_all ? kEverywhere : outlier_fence(sample.gather([&](Index row) { return position(row); }));
  Bounds bounds;
  for (Index row = 0; row < coordinates.rows(); ++row) {
    if (fence.holds(position(row))) bounds.take_in(position(row));
  }
  bounds = joined_bounds(sample.comm(), bounds);

  constexpr double kFilledShare = 0.94;
  centre_ = {(bounds.low.x + bounds.high.x) / 2, (bounds.low.y + bounds.high.y) / 2};
  if (bounds.side() > 0) zoom_ = kFilledShare / bounds.side();
  for (Index row = 0; row < coordinates.rows(); ++row) {
    if (!shows(place(row))) ++outside_[bearing_of(place(row))];
  }
  sample.comm().reduce(std::span<Index>(outside_), Reduction::kSum);
}

int Frame::bearing_of(Spot place) {
  const double turns = std::atan2(place.y - 0.5, place.x - 0.5) / (2 * std::numbers::pi);
  return std::isnan(turns) ? 0 : static_cast<int>(std::lround((turns + 1) * kBearings) % kBearings);
}

std::vector<Spot> Frame::ways_out() const {
  std::vector<Spot> ways;
  for (int bearing = 0; bearing < kBearings; ++bearing) {
    const double angle = 2 * std::numbers::pi * bearing / kBearings;
    if (outside_[bearing] > 0) ways.push_back({std::cos(angle), std::sin(angle)});
  }
  return ways;
}

std::string Frame::omissions() const {
  std::string text;
  if (coordinates_.cols() == 1) text = "one dimension, spread at random in height";
  if (coordinates_.cols() > 2) text = fmt::format("the first 2 of {} dimensions", coordinates_.cols());
  const Index outside = std::accumulate(outside_.begin(), outside_.end(), Index{0});
  if (outside == 0) return text;
  return fmt::format("{}{}{} far {} outside the frame", text, text.empty() ? "" : "; ", with_commas(outside),
                     outside == 1 ? "point lies" : "points lie");
}

}  // namespace flatland::report
