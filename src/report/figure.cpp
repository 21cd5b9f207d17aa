#include "report/figure.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.hpp"
#include "io/text/strings.hpp"
#include "report/chart_panel.hpp"
#include "report/cluster_names.hpp"
#include "report/legend.hpp"
#include "report/raster.hpp"

namespace flatland::report {
namespace {

constexpr double kPanelSide = 400;
constexpr double kSheetMargin = 16;
constexpr double kGutter = 20;
constexpr double kHeadingLine = 19;

/// A map, ready to be put on the sheet.
struct MapPanel {
  Image image;
  std::vector<ClusterName> names;
  std::string omissions;
  std::vector<Spot> ways_out;
};

int column_count(const Figure& figure) {
  const auto panels = static_cast<int>(figure.maps.empty() ? figure.charts.size() : figure.maps.size());
  if (figure.columns > 0) return std::clamp(panels, 1, figure.columns);
  if (panels <= 3) return std::max(panels, 1);
  const auto square = static_cast<int>(std::ceil(std::sqrt(panels)));
  return panels % square != 0 && panels % (square + 1) == 0 ? square + 1 : square;
}

int panel_pixels(const Figure& figure) {
  return figure.size > 0 ? figure.size : std::clamp(2000 / column_count(figure), 600, 1600);
}

/// Points shrink as they grow in number, down to a pixel.
double point_diameter(const Figure& figure, Index points) {
  if (figure.point_size > 0) return figure.point_size;
  const double share_of_side = 0.072 * std::pow(static_cast<double>(points + 1), -0.3);
  return std::max(1.2, panel_pixels(figure) * std::min(share_of_side, 0.014));
}

/// Collective. Only rank 0's panel has an image.
MapPanel make_panel(const RowSample& sample, const Figure& figure, const Coloring& coloring, const Map& map) {
  const Frame frame(sample, map.coordinates, figure.show_all);
  const Raster raster = rasterize(sample.comm(), map, frame, coloring, panel_pixels(figure),
                                  point_diameter(figure, sample.total()));
  MapPanel panel;
  panel.omissions = frame.omissions();
  panel.ways_out = frame.ways_out();
  if (figure.names_on_clusters && coloring.by == Coloring::By::kLabel)
    panel.names = find_cluster_names(sample, frame, coloring);
  if (sample.comm().is_root()) panel.image = shade(raster, coloring, sample.total());
  return panel;
}

/// Boxes of one size, in rows.
struct PanelGrid {
  Box first;
  Index columns = 1;
  Index count = 0;

  Box operator[](Index at) const {
    const auto [row, column] = std::div(at, columns);
    return {first.left + static_cast<double>(column) * (first.width + kGutter),
            first.top + static_cast<double>(row) * (first.height + kGutter), first.width, first.height};
  }
  double bottom() const { return count == 0 ? first.top - kGutter : (*this)[count - 1].bottom(); }
};

/// Where everything goes: the title, the maps with their legend to the right, the charts, and the footnote.
struct Sheet {
  Sheet(const Figure& figure, const Coloring& coloring) {
    const auto any_map_has = [&](std::string Map::* text) {
      return std::ranges::any_of(figure.maps, [&](const Map& map) { return !(map.*text).empty(); });
    };
    title_height = any_map_has(&Map::title) ? kHeadingLine : 0;
    const double map_height = title_height + (any_map_has(&Map::caption) ? kHeadingLine : 0) + kPanelSide;
    const double top = kSheetMargin + (figure.title.empty() ? 0 : 32);
    const int columns = column_count(figure);
    maps = {{kSheetMargin, top, kPanelSide, map_height}, columns, std::ssize(figure.maps)};

    double right = maps[columns - 1].right();
    if (!figure.maps.empty()) {
      legend.emplace(coloring, maps.bottom() - top);
      legend_corner = {right + 12, top};
      right = legend_corner.x + legend->width();
    }
    width = right + kSheetMargin;

    const Index chart_columns = std::clamp<Index>(std::ssize(figure.charts), 1, columns);
    const double chart_width =
        (right - kSheetMargin + kGutter) / static_cast<double>(chart_columns) - kGutter;
    charts = {{kSheetMargin, maps.bottom() + kGutter, std::min(chart_width, 1.6 * kPanelSide), kChartHeight},
              chart_columns,
              std::ssize(figure.charts)};
    height = std::max(top, charts.bottom()) + (figure.footnote.empty() ? 0 : kHeadingLine) + kSheetMargin;
  }

  double title_height;
  PanelGrid maps;
  PanelGrid charts;
  std::optional<Legend> legend;
  Spot legend_corner;
  double width;
  double height;
};

/// An arrowhead at the edge, towards points that lie outside.
void paint_way_out(Canvas& canvas, Spot way, const Box& square) {
  constexpr double kSize = 3;
  const double reach = (square.width / 2 - kSize) / std::max(std::abs(way.x), std::abs(way.y));
  const Spot tip{square.centre().x + reach * way.x, square.centre().y + reach * way.y};
  const auto barb = [&](double side) {
    return Spot{tip.x - kSize * (way.x + side * way.y), tip.y - kSize * (way.y - side * way.x)};
  };
  canvas.line({barb(-0.8), tip, barb(0.8)}, {kMutedInk, 0.8});
}

void paint_map(Canvas& canvas, const Map& map, const MapPanel& panel, const Box& box, const Sheet& sheet) {
  const Box square{box.left, box.bottom() - kPanelSide, kPanelSide, kPanelSide};
  canvas.image(panel.image, square);
  if (sheet.maps.count > 1) canvas.outline(square, {kRule, 0.8});
  for (const Spot& way : panel.ways_out) paint_way_out(canvas, way, square);
  paint_cluster_names(canvas, panel.names, square);
  canvas.text(map.title, {box.left, box.top + 8}, {.size = 13.5, .bold = true, .widest = box.width});
  canvas.text(map.caption, {box.left, box.top + sheet.title_height + 7},
              {.color = kMutedInk, .widest = box.width});
  canvas.text(panel.omissions, {box.right(), box.bottom() + 7},
              {.size = 8, .color = kMutedInk, .align = Align::kRight, .widest = box.width});
}

void paint_figure(Canvas& canvas, const Sheet& sheet, const Figure& figure,
                  std::span<const MapPanel> panels) {
  const double widest = sheet.width - 2 * kSheetMargin;
  canvas.text(figure.title, {kSheetMargin, kSheetMargin + 9}, {.size = 16, .bold = true, .widest = widest});
  for (Index at = 0; at < sheet.maps.count; ++at)
    paint_map(canvas, figure.maps[at], panels[at], sheet.maps[at], sheet);
  if (sheet.legend) sheet.legend->paint(canvas, sheet.legend_corner);
  for (Index at = 0; at < sheet.charts.count; ++at) paint_chart(canvas, figure.charts[at], sheet.charts[at]);
  canvas.text(figure.footnote, {kSheetMargin, sheet.height - kSheetMargin},
              {.size = 8.5, .color = kMutedInk, .widest = widest});
}

}  // namespace

Format format_of(const std::string& path) {
  struct Ending {
    std::string_view name;
    Format format;
  };
  static constexpr std::array<Ending, 3> kEndings{
      {{"png", Format::kPng}, {"svg", Format::kSvg}, {"pdf", Format::kPdf}}};
  return find_named(kEndings, io::lowercase(path.substr(path.rfind('.') + 1)), "picture format").format;
}

void check_sizes(const Figure& figure) {
  if (figure.size != 0 && (figure.size < 100 || figure.size > 4000)) {
    fail<UsageError>("size must be from 100 to 4000 pixels, not {}", figure.size);
  }
  if (figure.point_size != 0 && !(figure.point_size >= 0.5 && figure.point_size <= 60)) {
    fail<UsageError>("point-size must be from 0.5 to 60 pixels, not {}", figure.point_size);
  }
  if (figure.columns < 0) fail<UsageError>("per-row must not be negative");
}

std::string draw(const Context& context, const Figure& figure, Format format) {
  check_sizes(figure);
  const Comm& comm = context.comm;
  const RowSample sample(comm, figure);
  const Coloring coloring(sample, figure);
  std::vector<MapPanel> panels;
  for (const Map& map : figure.maps) panels.push_back(make_panel(sample, figure, coloring, map));

  std::string bytes;
  std::string unshown;
  comm.together([&] {
    if (!comm.is_root()) return;
    const Sheet sheet(figure, coloring);
    Canvas canvas(format, sheet.width, sheet.height, panel_pixels(figure) / kPanelSide);
    paint_figure(canvas, sheet, figure, panels);
    unshown = canvas.unshown_text();
    bytes = canvas.finish();
  });
  comm.broadcast(unshown);
  if (!unshown.empty()) {
    context.observer().note(
        fmt::format("no installed font can show '{}': the Noto fonts cover most scripts", unshown));
  }
  return bytes;
}

}  // namespace flatland::report
