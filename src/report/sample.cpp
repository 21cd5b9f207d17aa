#include "report/sample.hpp"

#include "comm/rows.hpp"
#include "core/fail.hpp"

namespace flatland::report {

RowSample::RowSample(const Comm& comm, const Figure& figure, Index wanted) : comm_(comm) {
  const Index rows = figure.maps.empty() ? 0 : figure.maps.front().coordinates.rows();
  const auto check_length = [&](Index length, std::string_view what) {
    if (comm.any(length != rows))
      fail("cannot draw {} points with {} {}", comm.sum(rows), comm.sum(length), what);
  };
  for (const Map& map : figure.maps) {
    check_length(map.coordinates.rows(), "in another map");
    if (figure.value_name) check_length(std::ssize(map.values), "values");
    if (figure.labels != nullptr && !figure.labels->empty())
      check_length(std::ssize(figure.labels->codes), "labels");
  }
  const Partition owners = comm.partition(rows);
  total_ = owners.rows();
  own_ = owners[comm.rank()];
  if (total_ > 0) rows_ = Random(0, "picture sample").sample(total_, wanted);
}

std::vector<Index> RowSample::own_rows() const {
  std::vector<Index> local;
  for (const Row row : rows_within(rows_, own_)) local.push_back(row - own_.begin);
  return local;
}

}  // namespace flatland::report
