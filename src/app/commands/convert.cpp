#include <algorithm>

#include "app/command.hpp"
#include "app/inputs/input_arguments.hpp"
#include "core/fail.hpp"
#include "io/format.hpp"
#include "io/result.hpp"

namespace flatland::app {
namespace {

class ConvertCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.operand("input", inputs_, "The points, joined in this order; IDX label files may be among them")
        .path();
    arguments.output(output_, "HDF5, or by its name .h5ad, .npy, .csv or .tsv");
    declare_reading(arguments, options_);
    arguments.remove("labels");
    arguments("labels", labels_, "A column, a data set or a file: one for all inputs, or one for each")
        .comma_separated()
        .word_or_path();
    run_options_.visit(arguments);
    arguments.remove("seed");
  }

  void run(Runtime& runtime) override {
    const Context context(runtime.comm, run_options_, &runtime.monitor);
    std::vector<std::string> files = inputs_;
    files.insert(files.end(), labels_.begin(), labels_.end());
    io::check_result_output(runtime.comm, output_, files);

    const io::Input input = read(context);
    io::Record record{{}, runtime.monitor.costs_since()};
    record.set_input(input);
    const Phase phase(context, "write");
    io::write_points(runtime.comm, output_, input, record);
    runtime.print(
        fmt::format("{} rows, {} columns, {} labels\n", input.rows, input.points.cols(),
                    input.labels.empty() ? "no" : std::to_string(input.labels.names.size()) + " different"));
  }

 private:
  /// Moves IDX files of one column from the inputs to the labels, so that `convert mnist/*` works.
  void set_label_files_aside(const Context& context) {
    const auto holds_points = [&](const std::string& name) {
      return io::format_of({context, io::Location::parse(name), options_}).name != "idx" ||
             io::read_shape(context, name, options_).cols > 1;
    };
    std::vector<std::string> points;
    std::vector<std::string> labels;
    for (const std::string& name : inputs_) (holds_points(name) ? points : labels).push_back(name);
    if (points.empty()) return;
    inputs_ = points;
    labels_.insert(labels_.end(), labels.begin(), labels.end());
  }

  io::Input read(const Context& context) {
    const Phase phase(context, "read");
    set_label_files_aside(context);
    if (labels_.size() > 1 && labels_.size() != inputs_.size()) {
      fail<UsageError>("there are {} inputs, but labels for {}", inputs_.size(), labels_.size());
    }
    const bool one_file_for_all = inputs_.size() > 1 && labels_.size() == 1 && io::names_a_file(labels_[0]);
    std::vector<io::Input> parts;
    for (std::size_t at = 0; at < inputs_.size(); ++at) {
      if (!labels_.empty()) options_.labels = one_file_for_all ? "none" : labels_[at % labels_.size()];
      parts.push_back(io::read_input(context, inputs_[at], options_));
    }
    io::Input joined = io::join_inputs(context.comm, std::move(parts));
    if (one_file_for_all) joined.labels = io::read_labels(context, labels_[0], joined.rows);
    return joined;
  }

  std::vector<std::string> inputs_;
  std::vector<std::string> labels_;
  std::string output_;
  io::InputOptions options_;
  RunOptions run_options_;
};

}  // namespace

CommandEntry convert_command() {
  return {"convert", make_command<ConvertCommand>, "Join inputs and store them as HDF5"};
}

}  // namespace flatland::app
