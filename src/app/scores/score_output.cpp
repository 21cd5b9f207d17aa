#include "app/scores/score_output.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/fail.hpp"
#include "report/table.hpp"

namespace flatland::app {
namespace {

constexpr std::size_t kMostLabelsShown = 50;

report::Table table_of_measures(const Scores& scores) {
  const std::vector<MeasureInfo> infos = measure_infos();
  report::Table table{{{"measure"}, {"value", 6}, {"better"}, {"taken"}}};
  for (const Score& score : scores.measures) {
    const bool higher = find_named(infos, score.name, "measure").better == Better::kHigher;
    std::string taken = score.value ? "exactly" : "undefined";
    if (score.standard_error) {
      taken = fmt::format("sampled at {} rows, standard error {:.2g}", score.sample, *score.standard_error);
    }
    table.rows.push_back({score.name, score.value ? report::Cell(*score.value) : report::Cell(),
                          std::string(higher ? "higher" : "lower"), taken});
  }
  return table;
}

report::Table table_of_labels(const Scores& scores) {
  report::Table table{{{"label"}, {"rows", 0}, {"silhouette", 6}}};
  for (const LabelSilhouette& entry : scores.label_silhouettes) {
    table.rows.push_back({entry.label, static_cast<double>(entry.rows), entry.silhouette});
  }
  return table;
}

}  // namespace

std::string remark_on(const Score& score) {
  return fmt::format("{} is {}: {}", score.name, score.value ? "infinite" : "undefined", score.note);
}

void note_remarks(Observer& observer, const Scores& scores, const std::string& prefix) {
  for (const Score& score : scores.measures) {
    if (!score.note.empty()) observer.note(prefix + remark_on(score));
  }
}

std::string scores_as_text(const Scores& scores) {
  std::string text = report::to_text(table_of_measures(scores));
  if (scores.label_silhouettes.size() > kMostLabelsShown) {
    text +=
        fmt::format("\n--json lists the silhouettes of the {} labels.\n", scores.label_silhouettes.size());
  } else if (!scores.label_silhouettes.empty()) {
    text += "\n" + report::to_text(table_of_labels(scores));
  }
  if (scores.unlabelled > 0) {
    text += fmt::format("\nRows without a label, left out of the label measures: {} of {}\n",
                        scores.unlabelled, scores.rows);
  }
  return text;
}

std::string scores_as_json(const Scores& scores) {
  using Json = nlohmann::json;
  Json object{{"rows", scores.rows}, {"unlabelled", scores.unlabelled}};
  object["sampled"] = object["notes"] = object["label_silhouettes"] = Json::object();
  for (const Score& score : scores.measures) {
    object[score.name] = nullptr;
    if (score.value) object[score.name] = std::isinf(*score.value) ? Json("Infinity") : Json(*score.value);
    if (score.standard_error) {
      object["sampled"][score.name] = {{"rows", score.sample}, {"standard_error", *score.standard_error}};
    }
    if (!score.note.empty()) object["notes"][score.name] = score.note;
  }
  for (const LabelSilhouette& entry : scores.label_silhouettes) {
    object["label_silhouettes"][entry.label] = entry.silhouette;
  }
  return object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace flatland::app
