#include "io/input.hpp"

#include "core/fail.hpp"
#include "io/column_choice.hpp"
#include "io/columns.hpp"
#include "io/format.hpp"
#include "io/values/labels.hpp"
#include "io/values/points.hpp"

namespace flatland::io {
namespace {

bool has_label_file(const InputOptions& options) {
  return options.labels && *options.labels != "none" && names_a_file(*options.labels);
}

/// What the input's own file is asked for.
Request request_for(const Context& context, std::string_view name, InputOptions options,
                    Purpose purpose = Purpose::kPoints) {
  if (has_label_file(options)) options.labels = "none";
  return {context, Location::parse(name), std::move(options), purpose};
}

Input read_for(const Context& context, std::string_view name, const InputOptions& options, Purpose purpose) {
  const Request request = request_for(context, name, options, purpose);
  Contents contents = read_contents(request);

  const Comm& comm = context.comm;
  Input input;
  input.options = options;
  input.source =
      Location{std::filesystem::absolute(request.location.file).lexically_normal(), contents.path}.text();
  input.checksum = checksum(comm, contents.points);
  input.rows = comm.sum(contents.points.rows());
  input.row_names = std::move(contents.row_names);
  input.points = std::move(contents.points);
  if (contents.network) {
    input.points = Matrix<float>(contents.network->rows(), 0);
    input.network = std::move(contents.network);
  }
  if (has_label_file(options)) contents.labels = read_label_file(context, options.labels.value_or(""), input);
  if (contents.labels) input.labels = encode_labels(comm, *contents.labels);
  return input;
}

}  // namespace

Contents read_contents(const Request& request) {
  const Format& format = format_of(request);
  const InputOptions& options = request.options;
  if (options.transpose && format.name != "mtx")
    fail<UsageError>("--transpose is for Matrix Market files only");
  Contents contents = format.read(request);
  if (contents.is_final) return contents;
  const std::string place = Location{request.location.file, contents.path}.text();
  if (!options.columns && !options.exclude) {
    check_finite(request.comm(), contents.points, place);
    return contents;
  }
  const std::vector<Index> columns =
      chosen_columns(options, contents.column_names, contents.points.cols(), place);
  contents.points = select_columns(contents.points, columns);
  check_finite(request.comm(), contents.points, place, columns);
  return contents;
}

Points read_matrix(const Context& context, const Location& location) {
  return read_contents({context, location, {.labels = "none"}, Purpose::kMatrix}).points;
}

void Input::require_points(std::string_view purpose) const {
  if (network) fail("{} is a network of edges, but {} needs points", source, purpose);
}

Input read_input(const Context& context, std::string_view name, const InputOptions& options) {
  return read_for(context, name, options, Purpose::kPoints);
}

Input read_map(const Context& context, std::string_view name, const InputOptions& options) {
  Input map = read_for(context, name, options, Purpose::kMap);
  map.require_points("a map");
  return map;
}

std::optional<Shape> read_header_shape(const Context& context, std::string_view name,
                                       const InputOptions& options) {
  const Request request = request_for(context, name, options);
  const Format& format = format_of(request);
  if (format.read_shape == nullptr || options.columns || options.exclude) return std::nullopt;
  return format.read_shape(request);
}

Shape shape_of(const Comm& comm, const Points& points) {
  const Index column_bytes = points.is_sparse() ? sizeof(Row) : 0;
  return {comm.sum(points.rows()), points.cols(), comm.sum(stored_values(points)),
          value_bytes(points) + column_bytes, points.is_sparse()};
}

Shape read_shape(const Context& context, std::string_view name, const InputOptions& options) {
  if (const auto shape = read_header_shape(context, name, options)) return *shape;
  const Contents contents = read_contents(request_for(context, name, options));
  if (contents.network) fail("{} is a network, and has no shape of points to plan for", name);
  return shape_of(context.comm, contents.points);
}

Matrix<float> read_start(const Context& context, std::string_view name, Index rows, Index dims) {
  const Points start = read_matrix(context, Location::parse(name));
  const Index found = context.comm.sum(start.rows());
  if (found != rows || start.cols() != dims) {
    fail("the starting map {} is {} x {}, but {} x {} is needed", name, found, start.cols(), rows, dims);
  }
  return as_floats(start);
}

}  // namespace flatland::io
