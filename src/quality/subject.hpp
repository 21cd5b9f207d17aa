#pragma once

#include <any>
#include <map>
#include <optional>

#include "flatland/score.hpp"
#include "neighbors/space.hpp"
#include "quality/classes.hpp"
#include "quality/map_tree.hpp"
#include "quality/neighborhoods.hpp"
#include "quality/pairs.hpp"

namespace flatland::quality {

/// The points or a map, with what several measures need of it. Each part is made, collectively, on first use.
class Geometry {
 public:
  static constexpr Budget kQueries{.exact_up_to = 10'000, .sample = 2'000};

  explicit Geometry(Space space) : space_(std::move(space)) {}
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;

  const Space& space() const { return space_; }
  const Neighborhoods& neighborhoods(const Context& context, const ScoreOptions& options);
  const Matrix<float>& distances(const Comm& comm, const Pairs& pairs);

 private:
  Space space_;
  std::optional<Neighborhoods> neighborhoods_;
  std::optional<Matrix<float>> distances_;
};

/// What is the same for all maps of the same rows.
struct Reference {
  /// What `make()` gave when this name was first asked for. A measure keeps here what it finds of the points.
  template <class Make>
  const auto& once(const std::string& name, Make make) {
    if (!kept.contains(name)) kept.emplace(name, make());
    return std::any_cast<const decltype(make())&>(kept.at(name));
  }

  ScoreOptions options;
  std::vector<std::string> label_names;
  Index label_rows = 0;
  Classes classes;
  std::optional<Geometry> points;
  std::optional<Pairs> pairs;

  /// Of every row, in the partition of the points; only for the recall of single rows.
  std::optional<Matrix<Row>> searched_neighbors;
  std::map<std::string, std::any> kept;
};

/// A map being measured.
class Subject {
 public:
  /// Collective.
  Subject(const Context& the_context, Reference& the_reference, const Points& coordinates);

  Index rows() const { return whole.rows(); }
  Range own_rows() const { return map.space().owners[context.comm.rank()]; }
  const MapTree& tree();
  /// The labelled rows, sorted by class.
  const Matrix<float>& sorted();
  const Pairs& pairs();

  const Context& context;
  Reference& reference;
  const ScoreOptions& options;
  Geometry map;
  /// All rows, in the units of the map's space.
  Matrix<float> whole;
  /// Where a measure leaves what it found besides its value.
  Scores details;

 private:
  std::optional<MapTree> tree_;
  std::optional<Matrix<float>> sorted_;
};

/// Collective. All ranks' rows, on every rank.
Matrix<float> whole_map(const Comm& comm, MatrixView<const float> own);

}  // namespace flatland::quality
