#include "io/hdf5/chunks.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstring>

extern "C" {
#include <lzf.h>
}

#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace flatland::io {
namespace {

/// A value for each dimension.
using Coordinates = std::vector<hsize_t>;
using ChunkBytes = Buffer<unsigned char>;

struct Chunk {
  Coordinates corner;
  /// Bit i is set if filter i was not applied.
  std::uint32_t skipped = 0;
  ChunkBytes bytes = {};
};

/// Counts through the first `dimensions` from 0 to below `ends`, the last one fastest. Returns false at the
/// end.
bool count_on(Coordinates& place, const Coordinates& steps, const Coordinates& ends, std::size_t dimensions) {
  while (dimensions-- > 0) {
    place[dimensions] += steps[dimensions];
    if (place[dimensions] < ends[dimensions]) return true;
    if (dimensions > 0) place[dimensions] = 0;
  }
  return false;
}

/// Returns whether the bytes fill `out` exactly.
bool undo_filter(H5Z_filter_t filter, const ChunkBytes& in, std::size_t value_bytes, ChunkBytes& out) {
  if (filter == kLzfFilter) return lzf_decompress(in.data(), in.size(), out.data(), out.size()) == out.size();
  if (filter == H5Z_FILTER_DEFLATE) {
    uLongf length = out.size();
    return uncompress(out.data(), &length, in.data(), in.size()) == Z_OK && length == out.size();
  }
  if (in.size() != out.size()) return false;
  const std::size_t count = in.size() / value_bytes;
  for (std::size_t byte = 0; byte < value_bytes; ++byte) {
    const unsigned char* from = &in[byte * count];
    unsigned char* to = &out[byte];
    for (std::size_t at = 0; at < count; ++at) to[at * value_bytes] = from[at];
  }
  return true;
}

class PackedReader {
 public:
  PackedReader(hid_t dataset, hid_t creation, hid_t type, const std::string& place)
      : dataset_(dataset), type_(type), stored_type_(H5Dget_type(dataset)), place_(place) {
    sizes_.resize(std::max(0, H5Pget_chunk(creation, H5S_MAX_RANK, chunk_.data())));
    chunk_.resize(sizes_.size());
    const Hdf5Handle space(H5Dget_space(dataset));
    if (H5Sget_simple_extent_ndims(space) != std::ssize(sizes_)) refuse(0);
    H5Sget_simple_extent_dims(space, sizes_.data(), nullptr);
    for (const hsize_t size : chunk_) {
      if (size == 0 || size > kLargestChunk / (chunk_values_ * stored_bytes_)) refuse(0);
      chunk_values_ *= size;
    }
    for (int at = 0; at < H5Pget_nfilters(creation); ++at)
      filters_.push_back(H5Pget_filter2(creation, at, nullptr, nullptr, nullptr, 0, nullptr, nullptr));
  }

  bool knows_filters() const {
    const auto first = filters_.begin() + (filters_[0] == H5Z_FILTER_SHUFFLE ? 1 : 0);
    return filters_.end() - first == 1 && (*first == H5Z_FILTER_DEFLATE || *first == kLzfFilter);
  }

  bool read(Range rows, unsigned char* values) const {
    constexpr std::size_t kBytesInBatch = std::size_t{1} << 22;
    const std::size_t batch = thread_count() * std::clamp<std::size_t>(kBytesInBatch / chunk_bytes(), 1, 64);
    Coordinates ends = sizes_;
    ends[0] = rows.end;
    Coordinates corner(sizes_.size(), 0);
    corner[0] = rows.begin / chunk_[0] * chunk_[0];
    for (bool more = true; more;) {
      std::vector<Chunk> chunks;
      for (; more && chunks.size() < batch; more = count_on(corner, chunk_, ends, ends.size())) {
        if (!fetch(chunks.emplace_back(Chunk{corner}))) return false;
      }
      for_blocks(std::ssize(chunks), 1, [&](Range at) { expand(chunks[at.begin]); });
      for (Chunk& chunk : chunks) convert(chunk);
      for_blocks(std::ssize(chunks), 1, [&](Range at) { scatter(chunks[at.begin], rows, values); });
    }
    return true;
  }

 private:
  /// HDF5's own limit, in bytes.
  static constexpr hsize_t kLargestChunk = 0xffffffff;

  std::size_t chunk_bytes() const { return chunk_values_ * stored_bytes_; }

  [[noreturn]] void refuse(hsize_t row) const {
    fail("{} is damaged in the chunk that begins at row {}", place_, row + 1);
  }

  bool fetch(Chunk& chunk) const {
    hsize_t size = 0;
    if (H5Dget_chunk_storage_size(dataset_, chunk.corner.data(), &size) < 0 || size == 0) return false;
    chunk.bytes.resize(size);
    hdf5_check(H5Dread_chunk(dataset_, H5P_DEFAULT, chunk.corner.data(), &chunk.skipped, chunk.bytes.data()),
               "read", place_);
    return true;
  }

  /// Leaves the chunk empty if it is damaged.
  void expand(Chunk& chunk) const {
    for (std::size_t at = filters_.size(); at-- > 0 && !chunk.bytes.empty();) {
      if ((chunk.skipped >> at & 1U) != 0) continue;
      ChunkBytes undone(chunk_bytes());
      if (!undo_filter(filters_[at], chunk.bytes, stored_bytes_, undone)) undone.clear();
      chunk.bytes = std::move(undone);
    }
  }

  void convert(Chunk& chunk) const {
    if (chunk.bytes.size() != chunk_bytes()) refuse(chunk.corner[0]);
    chunk.bytes.resize(chunk_values_ * std::max(stored_bytes_, value_bytes_));
    hdf5_check(H5Tconvert(stored_type_, type_, chunk_values_, chunk.bytes.data(), nullptr, H5P_DEFAULT),
               "read", place_);
  }

  /// Copies what the chunk holds of the rows, in runs along the last dimension.
  void scatter(const Chunk& chunk, Range rows, unsigned char* values) const {
    const std::size_t last = sizes_.size() - 1;
    const Coordinates ones(sizes_.size(), 1);
    Coordinates inside(sizes_.size(), 0);
    Coordinates ends(sizes_.size());
    for (std::size_t at = 0; at <= last; ++at)
      ends[at] = std::min(chunk_[at], (at == 0 ? rows.end : sizes_[at]) - chunk.corner[at]);
    inside[0] = std::max<hsize_t>(rows.begin, chunk.corner[0]) - chunk.corner[0];
    do {
      hsize_t from = inside[0];
      hsize_t to = chunk.corner[0] + inside[0] - rows.begin;
      for (std::size_t at = 1; at <= last; ++at) {
        from = from * chunk_[at] + inside[at];
        to = to * sizes_[at] + chunk.corner[at] + inside[at];
      }
      std::memcpy(values + to * value_bytes_, &chunk.bytes[from * value_bytes_],
                  (ends[last] - inside[last]) * value_bytes_);
    } while (count_on(inside, ones, ends, last));
  }

  hid_t dataset_;
  hid_t type_;
  Hdf5Handle stored_type_;
  const std::string& place_;
  std::size_t stored_bytes_ = std::max<std::size_t>(1, H5Tget_size(stored_type_));
  std::size_t value_bytes_ = H5Tget_size(type_);
  Coordinates sizes_;
  Coordinates chunk_ = Coordinates(H5S_MAX_RANK);
  std::size_t chunk_values_ = 1;
  std::vector<H5Z_filter_t> filters_;
};

}  // namespace

bool read_packed_rows(hid_t dataset, Range rows, hid_t type, void* values, const std::string& place) {
  const Hdf5Handle creation(H5Dget_create_plist(dataset));
  unsigned options = 0;
  // With an option, chunks at the edge may be stored as they are.
  if (H5Tget_class(type) == H5T_STRING || H5Pget_nfilters(creation) < 1 ||
      H5Pget_chunk_opts(creation, &options) < 0 || options != 0) {
    return false;
  }
  const PackedReader reader(dataset, creation, type, place);
  return reader.knows_filters() && reader.read(rows, static_cast<unsigned char*>(values));
}

}  // namespace flatland::io
