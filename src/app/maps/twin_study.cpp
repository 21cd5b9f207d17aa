#include "app/maps/twin_study.hpp"

#include <algorithm>

#include "core/bounds.hpp"
#include "core/fail.hpp"
#include "io/output.hpp"
#include "io/pending_file.hpp"

namespace flatland::app {
namespace {

using quality::Tuned;
using quality::TwinTest;

constexpr int kMostTwins = 1000;

}  // namespace

void TwinStudy::declare(Arguments& arguments) {
  arguments("null", count_, "Also map this many twins of the data without clusters, and compare; 6 will do");
  arguments.at("perplexity").or_auto(automatic_perplexity_).help +=
      "; auto takes the least that does not clump";
  arguments.at("neighbors").or_auto(automatic_neighbors_).help += "; or auto";
}

std::optional<Tuned> TwinStudy::automatic_parameter(const MethodOptions& method) const {
  const MethodOptions used = resolve(method, kMaxRows);
  if (used.perplexity) return automatic_perplexity_ ? std::optional(Tuned::kPerplexity) : std::nullopt;
  return used.neighbors && automatic_neighbors_ ? std::optional(Tuned::kNeighbors) : std::nullopt;
}

void TwinStudy::check(const Comm& comm, const MapArguments& map, std::span<const MethodOptions> methods,
                      const std::filesystem::path& stem) {
  if (count_ != 0) check_between("--null", count_, TwinTest::kFewestTwins, kMostTwins);
  const auto is_tuned = [&](Tuned parameter) {
    return std::ranges::any_of(methods,
                               [&](const auto& method) { return automatic_parameter(method) == parameter; });
  };
  if (automatic_perplexity_ && !is_tuned(Tuned::kPerplexity)) {
    fail<UsageError>("--perplexity auto needs a method with a perplexity; try --neighbors auto");
  }
  if (automatic_neighbors_ && !is_tuned(Tuned::kNeighbors)) {
    fail<UsageError>("--neighbors auto needs a method that counts neighbours; try --perplexity auto");
  }
  if (wanted() && map.options.metric == kPrecomputed) {
    fail<UsageError>("--null and auto make twins of points, not of precomputed distances");
  }
  stem_ = stem.string();
  if (count_ == 0) return;
  io::check_outputs(comm, {stem_ + ".csv", stem_ + ".png"}, map.files(), "method,clustering,");
}

void TwinStudy::prepare(const Context& context, const MapJob& job) {
  if (!wanted()) return;
  job.input().require_points(count_ > 0 ? "--null" : "auto");
  options_ = job.options();
  const Phase phase(context, "twins");
  twins_.emplace(context, job.input().points, options_);
}

void TwinStudy::tune(const Context& context, MethodOptions& method) {
  const std::optional<Tuned> parameter = automatic_parameter(method);
  if (!parameter || !twins_) return;
  if (!tuned_.contains(method.method)) {
    const quality::Tuning tuning = quality::tune_on_twin(context, *twins_, options_, method, *parameter);
    const char* reason = tuning.clumping <= tuning.limit
                             ? "the least at which a twin's map is even"
                             : "the best tried, though a twin's map stays clumped";
    context.observer().note(fmt::format("{}: {} is {}, {} (clumping {:.2f}, limit {:.2f})", method.method,
                                        parameter == Tuned::kPerplexity ? "perplexity" : "neighbors",
                                        tuning.value, reason, tuning.clumping, tuning.limit));
    tuned_[method.method] = tuning.method;
  }
  method = tuned_[method.method];
}

void TwinStudy::test(const Context& context, std::span<const MethodOptions> methods,
                     std::span<const MatrixView<const float>> maps) {
  if (count_ == 0 || !twins_) return;
  for (const MethodOptions& method : methods) names_.push_back(method.method);
  tests_ = quality::test_against_twins(context, *twins_, count_, options_, methods, maps);
  io::write_file(context.comm, stem_ + ".csv", report::to_csv(table()));
  io::write_file(context.comm, stem_ + ".png", picture(context, maps));
}

std::string TwinStudy::picture(const Context& context, std::span<const MatrixView<const float>> maps) const {
  report::Figure figure{.title = "The data, and a twin without clusters"};
  for (std::size_t at = 0; at < tests_.size(); ++at) {
    figure.maps.push_back(
        {names_[at], maps[at], fmt::format("silhouette {:.3f}", tests_[at].real.silhouette)});
  }
  for (std::size_t at = 0; at < tests_.size(); ++at) {
    figure.maps.push_back({names_[at] + " of a twin", tests_[at].twin_map,
                           fmt::format("silhouette {:.3f}", tests_[at].twin_silhouettes.front())});
  }
  figure.columns = std::max(2, static_cast<int>(tests_.size()));
  return report::draw(context, figure);
}

report::Table TwinStudy::table() const {
  using report::Best;
  report::Table table{
      {{"method"},
       {"clustering", 3, Best::kNone, "The best silhouette of k-means on the map, without labels"},
       {"k", 0, Best::kNone, "The number of clusters that gave it"},
       {"twins", 0},
       {"twin_mean"},
       {"twin_sd"},
       {"excess", 3, Best::kNone, "The map's clustering less the highest twin's at k or more"},
       {"deviations", 1, Best::kNone, "Standard deviations above the twins' mean"},
       {"clustered"}}};
  table.title = "Against twins without clusters";
  for (std::size_t at = 0; at < tests_.size(); ++at) {
    const TwinTest& test = tests_[at];
    table.rows.push_back({names_[at], test.real.silhouette, static_cast<double>(test.real.clusters),
                          static_cast<double>(count_), test.twin_mean(), test.twin_deviation(), test.excess(),
                          test.deviations(), std::string(test.clustered() ? "yes" : "no")});
  }
  return table;
}

std::vector<std::string> TwinStudy::verdicts() const {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < tests_.size(); ++at) {
    lines.push_back(names_[at] +
                    (tests_[at].clustered()
                         ? ": the map is more clustered than its twins, so the data has structure."
                         : ": the map is not clearly more clustered than its twins, so what looks "
                           "like clusters may be the method's own work."));
  }
  return lines;
}

void TwinStudy::add_to(report::Page& page) const {
  if (tests_.empty()) return;
  page.tables.push_back(table());
  page.sections.push_back({"Are the clusters real?", verdicts()});
}

std::string TwinStudy::text() const {
  if (tests_.empty()) return "";
  std::string text = "\n" + report::to_text(table()) + "\n";
  for (const std::string& line : verdicts()) text += line + "\n";
  return text;
}

}  // namespace flatland::app
