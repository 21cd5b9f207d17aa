#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/canvas.hpp"
#include "report/coloring.hpp"

namespace flatland::report {

/// The key beside the maps: a list of labels, or a colour bar.
class Legend {
 public:
  Legend(const Coloring& coloring, double height);

  double width() const { return width_; }
  void paint(Canvas& canvas, Spot corner) const;

 private:
  struct Entry {
    std::string text;
    std::optional<Color> color;
  };

  void list_labels();
  void measure_bar();
  void paint_entries(Canvas& canvas, Spot corner) const;
  void paint_bar(Canvas& canvas, const Box& bar) const;

  const Coloring& coloring_;
  double height_;
  double width_ = 0;

  std::vector<Entry> entries_;
  TextStyle style_{.size = 10.5, .widest = 220};
  Index lines_ = 1;
  double column_width_ = 0;

  std::vector<double> ticks_;
  std::vector<std::string> tick_names_;
};

}  // namespace flatland::report
