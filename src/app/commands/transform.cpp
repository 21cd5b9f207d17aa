#include "flatland/transform.hpp"

#include "app/command.hpp"
#include "app/inputs/input_arguments.hpp"
#include "app/inputs/original_points.hpp"
#include "app/maps/records.hpp"
#include "core/fail.hpp"
#include "io/result.hpp"

namespace flatland::app {
namespace {

class TransformCommand : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.output(output_, "The new points' places: HDF5, or by its name .npy, .csv, .tsv or .h5ad");
    arguments("onto", map_, "A map that flatland wrote as HDF5").path().required();
    arguments("points", points_, "The points that the map was drawn from, if they have moved").path();
    run_.visit(arguments);
    arguments.remove("seed");
    input_.declare(arguments);
  }

  void run(Runtime& runtime) override {
    const Context context(runtime.comm, run_, &runtime.monitor);
    const io::Attributes drawn = io::read_record(runtime.comm, map_).attributes;
    const EmbedOptions options = options_of(drawn);
    const std::string fitted_name = points_.value_or(text_of(drawn, "input"));
    std::vector<std::string> files = input_.files();
    files.insert(files.end(), {map_, fitted_name});
    io::check_result_output(runtime.comm, output_, files);

    io::Input input = input_.read(context);
    input.require_points("transform");
    const Matrix<float> map = io::as_floats(io::read_map(context, map_).points);
    Matrix<float> placed = transform(runtime.comm.handle(), read_fitted(context, fitted_name, drawn), map,
                                     std::exchange(input.points, {}), options, &runtime.monitor);

    io::Record record{{{"onto", absolute(std::filesystem::path(map_)).string()}},
                      runtime.monitor.costs_since()};
    record.set_input(input);
    record_options(record.attributes, options);
    const Phase phase(context, "write");
    io::write_result(runtime.comm, output_, {std::move(placed), input.labels, input.row_names, {}, record});
  }

 private:
  std::string text_of(const io::Attributes& drawn, std::string_view name) const {
    const auto text = io::find_attribute<std::string>(drawn, name);
    if (!text)
      fail("{} does not record its {}: transform needs a map from embed or compare, as HDF5", map_, name);
    return *text;
  }

  EmbedOptions options_of(const io::Attributes& drawn) const {
    auto options = io::load_options<EmbedOptions>(drawn);
    options.method = text_of(drawn, "method");
    options.threads = run_.threads;
    if (options.metric == kPrecomputed) fail("{} was drawn from distances, and transform needs points", map_);
    return options;
  }

  Points read_fitted(const Context& context, const std::string& name, const io::Attributes& drawn) const {
    const Phase phase(context, "read");
    // How the recorded file was read says nothing about another file.
    io::Input fitted =
        points_ ? read_points_of_map(context, name) : read_recorded_points(context, map_, drawn);
    fitted.require_points("transform");
    if (fitted.checksum != text_of(drawn, "input_checksum"))
      fail("{} was not drawn from the points in {}", map_, name);
    return std::move(fitted.points);
  }

  InputArguments input_;
  RunOptions run_;
  std::string map_;
  std::optional<std::string> points_;
  std::string output_;
};

}  // namespace

CommandEntry transform_command() {
  return {"transform", make_command<TransformCommand>, "Place new points on a map"};
}

}  // namespace flatland::app
