#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/command.hpp"
#include "app/maps/map_job.hpp"
#include "quality/studies/twin_test.hpp"
#include "report/page.hpp"

namespace flatland::app {

/// What `embed` and `compare` do with twins of the data: --null, --perplexity auto and --neighbors auto.
/// Every call but declare() is collective, and does nothing unless its option was given.
class TwinStudy {
 public:
  /// After the method's options.
  void declare(Arguments& arguments);

  /// Before any work. The results go to `stem` with .csv and .png added.
  void check(const Comm& comm, const MapArguments& map, std::span<const MethodOptions> methods,
             const std::filesystem::path& stem);

  /// While the job still holds its points.
  void prepare(const Context& context, const MapJob& job);

  /// Sets the automatic parameter, if the method has it.
  void tune(const Context& context, MethodOptions& method);

  /// Tests the maps, which were drawn by the methods at the same places, and writes the results.
  void test(const Context& context, std::span<const MethodOptions> methods,
            std::span<const MatrixView<const float>> maps);

  void add_to(report::Page& page) const;
  /// Empty without a test.
  std::string text() const;

 private:
  bool wanted() const { return count_ > 0 || automatic_perplexity_ || automatic_neighbors_; }
  std::optional<quality::Tuned> automatic_parameter(const MethodOptions& method) const;
  std::string picture(const Context& context, std::span<const MatrixView<const float>> maps) const;
  report::Table table() const;
  std::vector<std::string> verdicts() const;

  int count_ = 0;
  bool automatic_perplexity_ = false;
  bool automatic_neighbors_ = false;
  std::string stem_;
  EmbedOptions options_;
  std::optional<quality::Twins> twins_;
  /// By method.
  std::map<std::string, MethodOptions> tuned_;
  std::vector<std::string> names_;
  std::vector<quality::TwinTest> tests_;
};

}  // namespace flatland::app
