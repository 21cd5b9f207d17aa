#include <algorithm>
#include <set>

#include "app/command.hpp"
#include "app/maps/map_series.hpp"
#include "app/scores/score_output.hpp"
#include "app/scores/sweep_results.hpp"
#include "core/fail.hpp"
#include "io/output.hpp"
#include "io/pending_file.hpp"
#include "quality/studies/uniform_clumping.hpp"

namespace flatland::app {
namespace {

/// The maps that `name=1,2,3` asks for.
struct Variation {
  std::string name;
  std::vector<std::string> values = {};
  std::vector<MethodOptions> methods = {};
};

/// Empty unless the parameter is a number that the method uses.
std::optional<double> value_used(const MethodOptions& method, const std::string& name, Index rows) {
  io::Attributes used;
  io::store_options(used, resolve(method, rows));
  return io::find_attribute<double>(used, io::detail::attribute_name(name));
}

Variation read_variation(const std::string& text, MethodOptions method) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) fail<UsageError>("--vary takes name=1,2,3, not '{}'", text);
  Variation variation{text.substr(0, equals)};
  std::ranges::replace(variation.name, '_', '-');
  Arguments parameters;
  method.visit(parameters);
  Argument& parameter = parameters.at(variation.name);

  std::vector<double> numbers;
  Arguments()(variation.name, numbers, "").comma_separated().assign(text.substr(equals + 1));
  for (const double number : std::set(numbers.begin(), numbers.end())) {
    variation.values.push_back(fmt::format("{}", number));
    parameter.assign(variation.values.back());
    if (!value_used(method, variation.name, kMaxRows)) {
      fail<UsageError>("{} is not a numeric parameter of {}", variation.name, method.method);
    }
    variation.methods.push_back(method);
  }
  return variation;
}

class SweepCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.output(series_.folder,
                     "The folder for the maps, sweep.csv, fit.csv, figure.png and report.html");
    arguments("vary", vary_, "A parameter of the method and its values, as in perplexity=5,10,30").required();
    series_.declare(arguments);
    arguments("tasks", tasks_, "Share the maps among this many calls, as in a job array");
    arguments("task", task_, "Draw only this share, from 0 up; a later call without it gathers all");
    map_.declare(arguments);
    arguments.remove("input");
    arguments.operand("input", inputs_, "The points: one or more files or data sets").path();
  }

  void run(Runtime& runtime) override {
    check_options();
    const Context context(runtime.comm, map_.options, &runtime.monitor);
    check_files(context);
    SweepResults results{map_.options.method, variation_.name};
    for (Index input = 0; input < std::ssize(inputs_); ++input) {
      const std::vector<PlannedMap> maps = plan_maps(input);
      if (std::ranges::all_of(maps, &PlannedMap::drawn_elsewhere)) continue;
      MapJob job(context, arguments_for(input), distinct_methods(maps));
      draw_unfinished(context, runtime.monitor, job, maps, series_.redo);
      if (!task_) results.inputs.push_back(measure(context, job, maps, input));
    }
    if (!task_) write_reports(context, runtime, results);
  }

 private:
  void check_options() {
    variation_ = read_variation(vary_, map_.library_options());
    series_.check(map_);
    if (task_.has_value() != tasks_.has_value()) fail<UsageError>("--task and --tasks go together");
    if (task_ && (*task_ < 0 || task_ >= tasks_)) {
      fail<UsageError>("--task is {}, but must be at least 0 and less than --tasks", *task_);
    }
  }

  void check_files(const Context& context) const {
    std::vector<std::string> read = map_.files();
    read.insert(read.end(), inputs_.begin(), inputs_.end());
    std::vector<std::filesystem::path> outputs;
    for (const char* name : {"sweep.csv", "fit.csv", "figure.png", "report.html"}) {
      outputs.push_back(series_.in_folder(name));
    }
    std::vector<std::filesystem::path> written_here = outputs;
    for (Index input = 0; input < std::ssize(inputs_); ++input) {
      // A mistake in the last input should not wait for the first one's maps.
      if (input > 0) io::read_shape(context, inputs_[input], map_.input.options);
      for (const PlannedMap& map : plan_maps(input)) {
        outputs.push_back(map.file);
        if (!map.drawn_elsewhere) written_here.push_back(map.file);
      }
    }
    io::check_outputs(context.comm, written_here, read, "input,rows,");
    for (Index input = 0; input < std::ssize(inputs_); ++input) {
      arguments_for(input).prepare_checkpoint(context.comm, outputs, read);
    }
  }

  /// Each input has its own search, and tasks run at once, so none of them can share a checkpoint.
  MapArguments arguments_for(Index input) const {
    MapArguments arguments = map_;
    arguments.input.name = inputs_[input];
    if (!map_.checkpoint) return arguments;
    std::filesystem::path file = *map_.checkpoint;
    const std::filesystem::path extension = file.extension();
    file.replace_extension();
    if (inputs_.size() > 1) file += "-" + name_of(input);
    if (task_) file += fmt::format("-task-{}", *task_);
    arguments.checkpoint = (file += extension).string();
    return arguments;
  }

  /// The file's name, with its place in the list if another input has the same.
  std::string name_of(Index input) const {
    const auto stem = [](const std::string& name) { return io::Location::parse(name).file.stem().string(); };
    const std::string own = stem(inputs_[input]);
    return std::ranges::count(inputs_, own, stem) == 1 ? own : fmt::format("{}#{}", own, input + 1);
  }

  std::vector<PlannedMap> plan_maps(Index input) const {
    std::vector<PlannedMap> maps;
    const Index first_run = input * std::ssize(variation_.values) * series_.repeats;
    for (std::size_t at = 0; at < variation_.values.size(); ++at) {
      for (int repeat = 0; repeat < series_.repeats; ++repeat) {
        const std::uint64_t seed = map_.options.seed + repeat;
        const std::string file =
            fmt::format("maps/{}/{}-{}-{}-seed-{}.h5", name_of(input), map_.options.method, variation_.name,
                        variation_.values[at], seed);
        const bool elsewhere = task_ && (first_run + std::ssize(maps)) % tasks_.value_or(1) != *task_;
        maps.push_back({variation_.methods[at], seed, series_.in_folder(file), elsewhere});
      }
    }
    return maps;
  }

  SweptInput measure(const Context& context, MapJob& job, std::span<const PlannedMap> maps,
                     Index input) const {
    const ScoreOptions scoring = series_.score_options(map_);
    const Scorer scorer(context.comm.handle(), job.input().labels, job.points_again(), scoring,
                        &context.observer());
    SweptInput swept{name_of(input), job.input().rows};
    if (variation_.name != "dims" && scoring.clump_radius != "printed" && swept.rows > scoring.clump_size) {
      swept.uniform_clumping = quality::uniform_clumping(swept.rows, map_.options.dims, scoring.clump_size);
    }
    for (const PlannedMap& map : maps) {
      stop_if_asked(context, "measuring the maps");
      Scores scores = scorer.score(io::read_map(context, map.file.string()).points);
      note_remarks(context.observer(), scores, swept.name + ": ");
      swept.runs.push_back({value_used(map.method, variation_.name, swept.rows).value(), map.seed,
                            read_costs(context.comm, map).map.seconds, std::move(scores)});
    }
    return swept;
  }

  void write_reports(const Context& context, const Runtime& runtime, const SweepResults& results) const {
    const Phase phase(context, "report");
    report::Page page = results.page();
    page.command = runtime.command;
    io::write_file(context.comm, series_.in_folder("sweep.csv"), report::to_csv(page.tables.front()));
    io::write_file(context.comm, series_.in_folder("fit.csv"), report::to_csv(page.tables.back()));
    io::write_file(context.comm, series_.in_folder("figure.png"), report::draw(context, page.figure));
    io::write_file(context.comm, series_.in_folder("report.html"), report::to_html(context, page));
    std::string text = report::to_text(page.tables.front()) + "\n";
    for (const std::string& remark : page.sections.front().paragraphs) text += remark + "\n";
    runtime.print(text);
  }

  std::vector<std::string> inputs_;
  SeriesArguments series_;
  std::string vary_;
  std::optional<int> task_;
  std::optional<int> tasks_;

  MapArguments map_;
  Variation variation_;
};

}  // namespace

CommandEntry sweep_command() {
  return {"sweep", make_command<SweepCommand>, "Measure maps against a parameter"};
}

}  // namespace flatland::app
