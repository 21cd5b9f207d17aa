#include <algorithm>

#include "app/command.hpp"
#include "app/inputs/input_arguments.hpp"
#include "app/inputs/original_points.hpp"
#include "app/maps/method_titles.hpp"
#include "core/fail.hpp"
#include "flatland/score.hpp"
#include "io/columns.hpp"
#include "io/output.hpp"
#include "io/pending_file.hpp"
#include "io/result.hpp"
#include "io/values/labels.hpp"
#include "report/page.hpp"

namespace flatland::app {
namespace {

/// Their time grows as the square of the rows.
constexpr Index kMostExactSilhouettes = 100'000;

/// A map's file, and what is drawn of it.
struct PlottedMap {
  std::string name;
  io::Input input;
  io::StoredRecord record;
  Matrix<float> coordinates;
  /// One column, where the colours stand for numbers.
  Matrix<float> values = {};
};

/// Each map's method, or its file's name where the methods do not tell the maps apart.
std::vector<std::string> titles_of(const std::vector<PlottedMap>& maps) {
  if (maps.size() == 1) return {""};
  std::vector<std::string> methods;
  std::vector<std::string> files;
  for (const PlottedMap& map : maps) {
    methods.push_back(
        method_title(io::find_attribute<std::string>(map.record.attributes, "method").value_or("")));
    io::Location location = io::Location::parse(map.name);
    location.file = location.file.filename();
    files.push_back(location.text());
  }
  for (const auto& titles : {methods, files}) {
    const auto is_telling = [&](const std::string& title) {
      return !title.empty() && std::ranges::count(titles, title) == 1;
    };
    if (std::ranges::all_of(titles, is_telling)) return titles;
  }
  for (std::size_t at = 0; at < maps.size(); ++at) files[at] = maps[at].name;
  return files;
}

class PlotCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.operand("map", names_, "One map, or several of the same rows: a file, or file.h5:/path").path();
    arguments.output(output_, "The picture: .png, .svg or .pdf, or .html for a page to explore");
    arguments(
        "color", color_,
        "label, density, silhouette, neighbor_recall, or a column, data set or file of numbers or words")
        .word_or_path();
    arguments("points", points_,
              "For neighbor_recall: the original points, if not where the map's record says")
        .path();
    arguments("title", figure_.title, "A title above the maps");
    arguments("size", figure_.size, "The side of each map in pixels; 0 chooses");
    arguments("point-size", figure_.point_size, "A point's diameter in pixels; 0 chooses");
    arguments("per-row", figure_.columns, "Maps in each row; 0 chooses");
    arguments("no-names", no_names_, "Do not write the labels on their clusters");
    arguments("show-all", figure_.show_all, "Widen the frame to take in even the farthest outlier");
    declare_reading(arguments, reading_);
    run_.visit(arguments);
  }

  void run(Runtime& runtime) override {
    const bool is_page = output_.ends_with(".html");
    const report::Format format = is_page ? report::Format::kSvg : report::format_of(output_);
    report::check_sizes(figure_);
    const Context context(runtime.comm, run_, &runtime.monitor);
    std::vector<std::string> files = names_;
    for (const auto& file : {reading_.labels, color_, points_}) files.push_back(file.value_or(""));
    io::check_outputs(runtime.comm, {output_}, files);

    for (const std::string& name : names_) read(context, name);
    choose_colors(context);
    const std::vector<std::string> titles = titles_of(maps_);
    for (std::size_t at = 0; at < maps_.size(); ++at) {
      figure_.maps.push_back({titles[at], maps_[at].coordinates, "", maps_[at].values.values()});
    }
    figure_.names_on_clusters = !no_names_;

    const Phase phase(context, "draw");
    const report::Page page{
        .figure = figure_, .command = runtime.command, .row_names = maps_.front().input.row_names};
    io::write_file(runtime.comm, output_,
                   is_page ? report::to_html(context, page) : report::draw(context, figure_, format));
  }

 private:
  const Labels& labels() const { return maps_.front().input.labels; }

  void read(const Context& context, const std::string& name) {
    io::Input input = io::read_map(context, name, reading_);
    if (!maps_.empty() && input.rows != maps_.front().input.rows) {
      fail("{} has {} rows, but {} has {}", name, input.rows, names_.front(), maps_.front().input.rows);
    }
    Matrix<float> coordinates = io::as_floats(std::exchange(input.points, {}));
    maps_.push_back({name, std::move(input), io::read_record(context.comm, name), std::move(coordinates)});
  }

  void choose_colors(const Context& context) {
    if (color_ == "density") return;
    if ((color_ == "label" || color_ == "silhouette") && labels().empty()) {
      fail("--color {} needs labels, and {} has none: give --labels", *color_, names_.front());
    }
    figure_.labels = &labels();
    if (!color_ || color_ == "label") return;

    if (color_ == "silhouette" || color_ == "neighbor_recall") {
      figure_.value_name = color_ == "silhouette" ? "Silhouette" : "Share of neighbours kept";
      for (PlottedMap& map : maps_) map.values = quality_of(context, map);
      return;
    }
    color_by_column(context, *color_);
  }

  /// Words colour all maps as labels do. Numbers may differ from map to map.
  void color_by_column(const Context& context, const std::string& column) {
    for (PlottedMap& map : maps_) {
      const io::Texts texts = io::read_texts(context, column, map.input.rows, map.name);
      if (&map == &maps_.front() && !io::holds_numbers(context.comm, texts)) {
        map.input.labels = io::encode_labels(context.comm, texts);
        return;
      }
      map.values = io::as_floats(io::as_numbers(context.comm, texts, column));
    }
    figure_.value_name = std::filesystem::path(column).filename().string();
  }

  /// Each row's own silhouette or neighbour recall. Maps of the same points share one search for true
  /// neighbours.
  Matrix<float> quality_of(const Context& context, const PlottedMap& map) {
    ScoreOptions options{run_, io::load_options<SpaceOptions>(map.record.attributes), {}};
    options.measures = *color_;
    options.per_point = true;
    options.rough_silhouettes = color_ == "silhouette" && map.input.rows > kMostExactSilhouettes;
    if (options.rough_silhouettes) figure_.footnote = "Silhouettes are against a sample of each label.";
    io::Attributes reference{
        {"input", io::find_attribute<std::string>(map.record.attributes, "input_checksum").value_or("")}};
    io::store_options(reference, options);
    if (reference != scorer_reference_) {
      std::optional<Points> points;
      if (color_ == "neighbor_recall") points = original_points(context, map);
      scorer_.emplace(context.comm.handle(), labels(), std::move(points), options, &context.observer());
      scorer_reference_ = reference;
    }
    const Scores scores = scorer_->score(map.coordinates.view());
    const auto& values = color_ == "silhouette" ? scores.point_silhouettes : scores.point_recalls;
    if (!values) fail("cannot colour by {}: {}", *color_, scores.measures.front().note);
    return *values;
  }

  Points original_points(const Context& context, const PlottedMap& map) const {
    const io::Attributes& record = map.record.attributes;
    const io::Input input =
        points_ ? read_points_of_map(context, *points_, io::load_options<io::InputOptions>(record))
                : read_recorded_points(context, map.name, record);
    input.require_points("--color neighbor_recall");
    return input.points;
  }

  std::vector<std::string> names_;
  std::string output_;
  std::optional<std::string> color_;
  std::optional<std::string> points_;
  bool no_names_ = false;
  io::InputOptions reading_;
  RunOptions run_;
  report::Figure figure_;
  std::vector<PlottedMap> maps_;
  std::optional<Scorer> scorer_;
  io::Attributes scorer_reference_;
};

}  // namespace

CommandEntry plot_command() {
  return {"plot", make_command<PlotCommand>, "Draw a picture of a map"};
}

}  // namespace flatland::app
