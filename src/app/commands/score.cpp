#include <algorithm>

#include "app/command.hpp"
#include "app/inputs/input_arguments.hpp"
#include "app/scores/score_output.hpp"
#include "core/fail.hpp"
#include "io/result.hpp"

namespace flatland::app {
namespace {

class ScoreCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.operand("map", map_, "The map: a file, or file.h5:/path for a data set in it").path();
    arguments("points", points_, "What the map was made from; the options for reading then apply to it")
        .path();
    arguments("json", json_, "Print one JSON object");
    arguments.output(output_, "Store the map again, with each row's own silhouette and neighbour recall")
        .required(false);
    options_.visit(arguments);
    declare_reading(arguments, reading_);
    arguments_ = &arguments;
  }

  void run(Runtime& runtime) override {
    options_.per_point = !output_.empty();
    validate(options_);
    const Context context(runtime.comm, options_, &runtime.monitor);
    if (options_.per_point) {
      io::check_result_output(runtime.comm, output_,
                              {map_, points_.value_or(""), reading_.labels.value_or("")});
    }

    io::Input map = io::read_map(context, map_, points_ ? io::InputOptions() : reading_);
    const io::Attributes record = io::read_record(runtime.comm, map_).attributes;
    std::optional<Points> points;
    if (points_) {
      io::Input input = io::read_input(context, *points_, reading_);
      input.require_points("--points");
      if (input.rows != map.rows) fail("the points have {} rows, but the map has {}", input.rows, map.rows);
      if (reading_.labels || map.labels.empty()) map.labels = std::move(input.labels);
      points = std::move(input.points);
      adopt_space(record, runtime.monitor);
    }

    const Scores scores =
        score(runtime.comm.handle(), map.points, map.labels, std::move(points), options_, &runtime.monitor);
    remark_or_refuse(scores, runtime.monitor);
    if (options_.per_point) store(context, std::move(map), record, scores);
    runtime.print(json_ ? scores_as_json(scores) : scores_as_text(scores));
  }

 private:
  /// A map is judged by the distances that it was drawn from, unless the user names others.
  void adopt_space(const io::Attributes& record, Observer& observer) {
    const auto drawn = io::load_options<SpaceOptions>(record);
    if (!arguments_->at("metric").given && drawn.metric != options_.metric && drawn.metric != "precomputed") {
      options_.metric = drawn.metric;
      observer.note(fmt::format("using the map's own metric, {}", drawn.metric));
    }
    if (!arguments_->at("standardize").given && drawn.standardize) {
      options_.standardize = true;
      observer.note("standardizing the points, as for the map");
    }
  }

  /// An undefined measure fails the call if it was asked for by name, or if no other has a value.
  void remark_or_refuse(const Scores& scores, Observer& observer) const {
    const auto is_defined = [](const Score& score) { return score.value.has_value(); };
    const auto undefined = std::ranges::find_if_not(scores.measures, is_defined);
    if (undefined != scores.measures.end() &&
        (!options_.measures.empty() || std::ranges::none_of(scores.measures, is_defined))) {
      throw Error(remark_on(*undefined));
    }
    note_remarks(observer, scores);
  }

  void store(const Context& context, io::Input map, const io::Attributes& record,
             const Scores& scores) const {
    io::Result result{
        io::as_floats(map.points), std::move(map.labels), std::move(map.row_names), {}, {record, {}}};
    const auto add = [&](const char* name, const std::optional<Matrix<float>>& values) {
      if (values) result.point_scores[name].assign(values->values().begin(), values->values().end());
    };
    add("silhouette", scores.point_silhouettes);
    add("neighbor_recall", scores.point_recalls);
    if (result.point_scores.empty()) {
      fail("there is nothing to store in {}: that takes silhouette or neighbor_recall", output_);
    }
    const Phase phase(context, "write");
    io::write_result(context.comm, output_, result);
  }

  std::string map_;
  std::optional<std::string> points_;
  std::string output_;
  bool json_ = false;
  ScoreOptions options_;
  io::InputOptions reading_;
  Arguments* arguments_ = nullptr;
};

}  // namespace

CommandEntry score_command() {
  return {"score", make_command<ScoreCommand>, "Measure any map"};
}

}  // namespace flatland::app
