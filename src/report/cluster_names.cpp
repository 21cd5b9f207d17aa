#include "report/cluster_names.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/statistics.hpp"

namespace flatland::report {
namespace {

constexpr Index kMostNames = 120;
constexpr int kCells = 80;
/// In cells.
constexpr int kReach = 5;

/// A smooth count of points, on a coarse grid over the frame.
Matrix<double> heat_of(std::span<const Spot> places) {
  Matrix<double> heat(kCells, kCells, 0);
  for (const Spot& place : places) {
    const Spot centre{place.x * kCells, place.y * kCells};
    const auto near = [](double cell) {
      return Range{std::max(static_cast<int>(cell) - kReach, 0),
                   std::min(static_cast<int>(cell) + kReach + 1, kCells)};
    };
    const Range rows = near(centre.y);
    const Range cols = near(centre.x);
    for (auto row = static_cast<int>(rows.begin); row < rows.end; ++row) {
      for (auto col = static_cast<int>(cols.begin); col < cols.end; ++col) {
        const Spot gap{col + 0.5 - centre.x, row + 0.5 - centre.y};
        heat(row, col) += std::max(0.0, kReach * kReach - gap.x * gap.x - gap.y * gap.y);
      }
    }
  }
  return heat;
}

/// The purest cell may lie just beside a small cluster, on the side away from its neighbours.
ClusterName name_near(const std::string& text, Spot heart, std::span<const Spot> members,
                      std::span<const Spot> all) {
  const auto is_near = [&](Spot place) {
    return std::hypot(place.x - heart.x, place.y - heart.y) * kCells <= kReach;
  };
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Spot& place : members) {
    if (!is_near(place)) continue;
    xs.push_back(place.x);
    ys.push_back(place.y);
  }
  if (xs.empty()) return {text, heart};
  const bool is_island = 3 * std::ssize(xs) > 2 * std::ranges::count_if(all, is_near);
  return {text, {quantile(xs, 0.5), quantile(ys, 0.5)}, quantile(ys, 0.95) - quantile(ys, 0.05), is_island};
}

std::optional<Spot> heart_of(std::span<const Spot> members, Index all_points,
                             const Matrix<double>& all_heat) {
  if (members.size() < 3) return std::nullopt;
  const Matrix<double> heat = heat_of(members);
  double best_score = 0;
  Index best = 0;
  for (Index cell = 0; cell < heat.size(); ++cell) {
    const double own = heat.data()[cell];
    const double score = own > 0 ? own * own / all_heat.data()[cell] : 0;
    if (score > best_score) {
      best_score = score;
      best = cell;
    }
  }
  if (best_score == 0) return std::nullopt;
  const double share_here = heat.data()[best] / all_heat.data()[best];
  const double share_overall = static_cast<double>(members.size()) / static_cast<double>(all_points);
  if (share_here < std::min(2.5 * share_overall + 0.05, (1 + share_overall) / 2)) return std::nullopt;
  const auto [row, col] = std::div(best, heat.cols());
  return Spot{(static_cast<double>(col) + 0.5) / kCells, (static_cast<double>(row) + 0.5) / kCells};
}

/// How many lines below its cluster's middle a name may stand, best first. It goes beside an island that it
/// would hide.
std::vector<double> lines_to_try(const ClusterName& name, double line_height) {
  const double cluster_lines = name.height / line_height;
  if (!name.is_island || cluster_lines > 1.3) return {0, -0.5, 0.5, -1, 1};
  const double clear = cluster_lines / 2 + 0.7;
  return {-clear, clear, 0};
}

}  // namespace

std::vector<ClusterName> find_cluster_names(const RowSample& sample, const Frame& frame,
                                            const Coloring& coloring) {
  const Buffer<Spot> places = sample.gather([&](Index row) { return frame.place(row); });
  const Buffer<std::int32_t> codes = sample.gather([&](Index row) { return coloring.labels->codes[row]; });
  const auto shown_places = [&](auto is_wanted) {
    std::vector<Spot> shown;
    for (std::size_t at = 0; at < places.size(); ++at) {
      if (is_wanted(codes[at]) && Frame::shows(places[at])) shown.push_back(places[at]);
    }
    return shown;
  };
  const std::vector<Spot> labelled = shown_places([](std::int32_t code) { return code != Labels::kMissing; });
  const Matrix<double> all_heat = heat_of(labelled);

  std::vector<ClusterName> names;
  for (const std::int32_t label : coloring.largest_labels(kMostNames)) {
    const std::vector<Spot> members = shown_places([&](std::int32_t code) { return code == label; });
    if (const auto heart = heart_of(members, std::ssize(labelled), all_heat)) {
      names.push_back(name_near(coloring.labels->names[label], *heart, members, labelled));
    }
  }
  return names;
}

void paint_cluster_names(Canvas& canvas, const std::vector<ClusterName>& names, const Box& box) {
  const double size = names.size() <= 16 ? 10 : names.size() <= 40 ? 7.5 : 5.5;
  const TextStyle style{
      .size = size, .bold = true, .align = Align::kCentre, .widest = 0.45 * box.width, .halo = true};
  std::vector<Box> taken;
  for (const ClusterName& name : names) {
    Box place{0, 0, text_width(name.text, style) + 3, 1.2 * size};
    place.left = std::clamp(box.left + name.place.x * box.width - place.width / 2, box.left,
                            box.right() - place.width);
    for (const double lines : lines_to_try(name, place.height / box.height)) {
      const double top = box.top + name.place.y * box.height + (lines - 0.5) * place.height;
      place.top = std::clamp(top, box.top, box.bottom() - place.height);
      if (std::ranges::any_of(taken, [&](const Box& other) { return other.overlaps(place); })) continue;
      canvas.text(name.text, place.centre(), style);
      taken.push_back(place);
      break;
    }
  }
}

}  // namespace flatland::report
