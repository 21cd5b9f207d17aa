#pragma once

#include <mpi.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "flatland/observer.hpp"
#include "flatland/options.hpp"
#include "flatland/points.hpp"

namespace flatland {

/// Which measures are taken, and how.
struct MeasureOptions {
  /// Empty for all that the labels and points at hand allow.
  std::string measures;
  int clump_size = 20;
  std::string clump_radius = "scale-free";
  std::optional<int> sample;

  template <class Visitor>
  void visit(Visitor&& visitor) {
    visitor("measures", measures, "Measures, with commas between them; by default all that the input allows");
    visitor("clump-size", clump_size, "Clumping: the neighbour c whose distance sets the radius");
    visitor("clump-radius", clump_radius, "Clumping: scale-free, or printed for the form in Hayman's study");
    visitor("sample", sample, "Rows at which the costly measures are taken; 0 takes all, whatever it costs");
  }
};

/// The space options apply to the points. A map is always Euclidean.
struct ScoreOptions : RunOptions, SpaceOptions, MeasureOptions {
  int neighbors = 15;
  /// Also gives each row's own silhouette and neighbour recall.
  bool per_point = false;
  /// Takes silhouettes against a sample of each class, in linear time. That is close enough to colour by.
  bool rough_silhouettes = false;

  template <class Visitor>
  void visit(Visitor&& visitor) {
    MeasureOptions::visit(visitor);
    visitor("neighbors", neighbors, "Neighbours that the measures look at, without the point itself");
    SpaceOptions::visit(visitor);
    RunOptions::visit(visitor);
  }
};

enum class Better { kHigher, kLower };
enum class Needs { kMapAlone, kLabels, kPoints };

struct MeasureInfo {
  std::string_view name;
  Better better;
  Needs needs;
  /// One line.
  std::string_view meaning;
};

/// Every measure, in the order in which results list them.
std::vector<MeasureInfo> measure_infos();

struct Score {
  std::string name;
  /// Empty where the measure is undefined. It may be infinite.
  std::optional<double> value;
  /// Only for an estimate from a sample.
  std::optional<double> standard_error;
  /// The size of that sample, or 0 for an exact value.
  Index sample = 0;
  /// Why the value is undefined or infinite.
  std::string note;
};

struct LabelSilhouette {
  std::string label;
  Index rows = 0;
  double silhouette = 0;
};

/// The same on every rank, but for the values of single rows.
struct Scores {
  std::vector<Score> measures;
  Index rows = 0;
  /// Rows left out of the measures that need labels.
  Index unlabelled = 0;
  std::vector<LabelSilhouette> label_silhouettes;
  /// For this rank's rows, with `per_point`. A row without a label has a silhouette of NaN.
  std::optional<Matrix<float>> point_silhouettes;
  std::optional<Matrix<float>> point_recalls;

  /// Empty if the measure is undefined or was not taken.
  std::optional<double> value(std::string_view name) const;
};

/// Throws UsageError for a value out of range, so a caller can check its options before it reads any data.
void validate(const ScoreOptions& options);

/// Measures several maps of the same rows, and prepares the points and their true neighbours only once. Every
/// call is collective. Points, labels and maps hold this rank's rows, each in any partition.
class Scorer {
 public:
  /// Keeps a float copy of the points, but not `points` itself. Its phase is "reference". The true neighbours
  /// are found with the first map.
  Scorer(MPI_Comm comm, const Labels& labels, std::optional<Points> points, const ScoreOptions& options = {},
         Observer* observer = nullptr);
  Scorer(Scorer&& other) noexcept;
  Scorer& operator=(Scorer&& other) noexcept;
  ~Scorer();

  /// A measure that is undefined for these rows has a note in place of a value. Its phase is "measure".
  Scores score(const Points& map) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Collective. Measures one map, whoever made it.
Scores score(MPI_Comm comm, const Points& map, const Labels& labels,
             std::optional<Points> points = std::nullopt, const ScoreOptions& options = {},
             Observer* observer = nullptr);

}  // namespace flatland
