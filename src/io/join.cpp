#include <algorithm>

#include "core/fail.hpp"
#include "io/input.hpp"
#include "io/values/labels.hpp"
#include "io/values/points.hpp"

namespace flatland::io {
namespace {

/// The rows and the source of the whole. Refuses parts that do not go together.
Input describe_joined(const std::vector<Input>& parts) {
  Input joined;
  for (const Input& part : parts) {
    part.require_points("joining");
    if (part.points.cols() != parts[0].points.cols()) {
      fail("{} has {} columns, but {} has {}", part.source, part.points.cols(), parts[0].source,
           parts[0].points.cols());
    }
    joined.rows += part.rows;
    joined.source += (joined.source.empty() ? "" : " + ") + part.source;
  }
  if (joined.rows > kMaxRows) {
    fail("the inputs have {} rows together, and the limit is {}", joined.rows, kMaxRows);
  }
  return joined;
}

}  // namespace

Input join_inputs(const Comm& comm, std::vector<Input> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  Input joined = describe_joined(parts);
  const bool named =
      comm.any(std::ranges::any_of(parts, [](const Input& part) { return !part.row_names.empty(); }));
  const Index cols = parts[0].points.cols();
  const auto append = [](Texts& all, const Texts& more) { all.insert(all.end(), more.begin(), more.end()); };
  std::vector<Points> points;
  Texts labels;
  Index first = 0;
  for (Input& part : parts) {
    const Range held = comm.partition(part.points.rows())[comm.rank()];
    const Relocation relocation(comm, {first + held.begin, first + held.end},
                                Partition::even(joined.rows, comm.size()));
    append(labels, relocation.move(part.labels.empty() ? Texts(held.size()) : texts_of(part.labels)));
    part.row_names.resize(named ? held.size() : 0);
    append(joined.row_names, relocation.move(std::move(part.row_names)));
    points.push_back(relocation.move(std::move(part.points)));
    first += part.rows;
  }
  joined.points = stack(comm, std::move(points), cols);
  joined.labels = encode_labels(comm, labels);
  joined.checksum = checksum(comm, joined.points);
  return joined;
}

}  // namespace flatland::io
