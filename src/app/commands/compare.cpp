#include <algorithm>

#include "app/command.hpp"
#include "app/maps/map_series.hpp"
#include "app/maps/method_titles.hpp"
#include "app/maps/twin_study.hpp"
#include "app/scores/score_output.hpp"
#include "core/fail.hpp"
#include "io/output.hpp"
#include "io/pending_file.hpp"
#include "report/page.hpp"

namespace flatland::app {
namespace {

class CompareCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.output(series_.folder, "The folder for the maps, scores.csv, figure.png and report.html");
    arguments("methods", methods_, "The methods").comma_separated().choices(method_names());
    arguments("baseline", baseline_, "Add PCA, to show what the methods gain over a projection");
    series_.declare(arguments);
    map_.declare(arguments);
    twins_.declare(arguments);
    arguments.remove("method");
  }

  void run(Runtime& runtime) override {
    series_.check(map_);
    std::vector<PlannedMap> maps = plan_maps();
    const Context context(runtime.comm, map_.options, &runtime.monitor);
    check_outputs(runtime.comm, maps);
    twins_.check(runtime.comm, map_, distinct_methods(maps), series_.in_folder("twins"));

    MapJob job(context, map_, distinct_methods(maps));
    twins_.prepare(context, job);
    for (PlannedMap& map : maps) twins_.tune(context, map.method);
    draw_unfinished(context, runtime.monitor, job, maps, series_.redo);
    // Only now, so that the measures' copy of the points does not count towards the methods' memory.
    const Scorer scorer(runtime.comm.handle(), job.input().labels, job.points_again(),
                        series_.score_options(map_), &runtime.monitor);
    for (const PlannedMap& map : maps) {
      stop_if_asked(context, "measuring the maps");
      add_trial(context, scorer, map);
    }
    twins_.test(context, distinct_methods(maps),
                std::vector<MatrixView<const float>>(first_maps_.begin(), first_maps_.end()));
    write_reports(context, runtime, job.input());
    runtime.print(twins_.text());
  }

 private:
  std::vector<PlannedMap> plan_maps() {
    if (baseline_ && !std::ranges::contains(methods_, "pca")) methods_.emplace_back("pca");
    std::vector<PlannedMap> maps;
    for (const std::string& name : methods_) {
      if (std::ranges::count(methods_, name) > 1) fail<UsageError>("--methods names {} twice", name);
      MethodOptions method = map_.library_options();
      method.method = name;
      resolve(method, kMaxRows);
      for (int repeat = 0; repeat < series_.repeats; ++repeat) {
        const std::uint64_t seed = map_.options.seed + repeat;
        const std::string stem = repeat == 0 ? name : fmt::format("{}-{}", name, seed);
        maps.push_back({method, seed, series_.in_folder(stem + ".h5")});
      }
    }
    return maps;
  }

  void check_outputs(const Comm& comm, const std::vector<PlannedMap>& maps) const {
    std::vector<std::filesystem::path> files{series_.in_folder("figure.png"),
                                             series_.in_folder("report.html")};
    for (const PlannedMap& map : maps) files.push_back(map.file);
    const auto check_table = [&](const std::string& name, std::string_view header) {
      io::check_outputs(comm, {files.emplace_back(series_.in_folder(name))}, map_.files(), header);
    };
    io::check_outputs(comm, files, map_.files());
    check_table("scores.csv", "method,seconds,peak_mib");
    if (series_.repeats > 1) check_table("repeats.csv", "method,seed,seconds,peak_mib");
    map_.prepare_checkpoint(comm, files, map_.files());
  }

  /// From the map's file, which may be an earlier run's.
  void add_trial(const Context& context, const Scorer& scorer, const PlannedMap& map) {
    const Points coordinates = io::read_map(context, map.file.string()).points;
    if (map.seed == map_.options.seed) {
      comparison_.methods.push_back({map.method.method});
      first_maps_.push_back(io::as_floats(coordinates));
    }
    const StoredCosts costs = read_costs(context.comm, map);
    // A search that was loaded from a checkpoint took less than the one that was made.
    if (costs.search.seconds >= comparison_.search.seconds) comparison_.search = costs.search;
    Scores scores = scorer.score(coordinates);
    note_remarks(context.observer(), scores);
    comparison_.methods.back().trials.push_back({map.seed, costs.map, std::move(scores)});
  }

  report::Page make_page(const Runtime& runtime, const io::Input& input) const {
    report::Page page;
    page.figure.title = std::filesystem::path(io::Location::parse(input.source).file).filename().string();
    page.figure.labels = &input.labels;
    for (std::size_t at = 0; at < first_maps_.size(); ++at) {
      const Comparison::Method& method = comparison_.methods[at];
      page.figure.maps.push_back(
          {method_title(method.name), first_maps_[at], caption_of(method.trials.front())});
    }
    page.tables.push_back(comparison_.summary());
    if (series_.repeats > 1) page.tables.push_back(comparison_.trials());
    page.command = runtime.command;
    page.row_names = input.row_names;
    return page;
  }

  void write_reports(const Context& context, const Runtime& runtime, const io::Input& input) const {
    const auto write = [&](const std::string& name, const std::string& bytes) {
      io::write_file(context.comm, series_.in_folder(name), bytes);
    };
    report::Page page = make_page(runtime, input);
    write("scores.csv", report::to_csv(page.tables.front()));
    if (series_.repeats > 1) write("repeats.csv", report::to_csv(page.tables.back()));
    {
      const Phase phase(context, "report");
      twins_.add_to(page);
      write("figure.png", report::draw(context, page.figure));
      write("report.html", report::to_html(context, page));
    }
    runtime.print(report::to_text(transposed(page.tables.front())));
  }

  MapArguments map_;
  TwinStudy twins_;
  SeriesArguments series_;
  std::vector<std::string> methods_{"tsne", "umap", "largevis", "trimap"};
  bool baseline_ = false;

  Comparison comparison_;
  /// Of each method's first seed.
  std::vector<Matrix<float>> first_maps_;
};

}  // namespace

CommandEntry compare_command() {
  return {"compare", make_command<CompareCommand>,
          "Draw and measure four methods' maps, from one neighbour search"};
}

}  // namespace flatland::app
