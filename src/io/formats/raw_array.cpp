#include "io/formats/raw_array.hpp"

namespace flatland::io {

RawArray row_major_array(ByteStream& stream, Index offset, NumberType type, double rows, double cols) {
  check_shape(stream.name(), rows, cols);
  stream.expect_size(static_cast<double>(offset) + rows * cols * type.bytes);
  const Index row_bytes = static_cast<Index>(cols) * type.bytes;
  const auto read_rows = [&stream, offset, row_bytes](Range range, std::byte* into) {
    stream.read_at(offset + range.begin * row_bytes, into, range.size() * row_bytes);
  };
  return {{stream.name(), type, static_cast<Index>(rows), static_cast<Index>(cols), 1, read_rows},
          offset + static_cast<Index>(rows) * row_bytes};
}

Contents read_raw_array(const Request& request, HeaderReader read_header) {
  const Comm& comm = request.comm();
  request.refuse_names();
  std::unique_ptr<ByteStream> stream;
  RawArray array;
  comm.together([&] {
    stream = std::make_unique<ByteStream>(request.location.file);
    array = read_header(*stream);
  });
  Contents contents{read_dense(comm, array.source)};
  comm.together([&] {
    if (comm.rank() == comm.size() - 1) stream->expect_end(array.file_bytes);
  });
  return contents;
}

Shape read_raw_shape(const Request& request, HeaderReader read_header) {
  Shape shape;
  request.comm().together([&] {
    ByteStream stream(request.location.file);
    shape = shape_of(read_header(stream).source);
  });
  return shape;
}

}  // namespace flatland::io
