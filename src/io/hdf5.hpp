#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "comm/comm.hpp"
#include "flatland/matrix.hpp"
#include "io/attributes.hpp"
#include "io/location.hpp"

// T below is std::uint8_t, a 32- or 64-bit integer, Row, float or double.
namespace flatland::io {

/// Makes HDF5 report errors only by its return values, and teaches it h5py's LZF filter.
void prepare_hdf5();

inline constexpr std::int64_t kFormatVersion = 1;
inline constexpr std::string_view kCreator = "flatland";

struct DenseSource;

/// Owns an HDF5 identifier.
class Hdf5Handle {
 public:
  Hdf5Handle() = default;
  explicit Hdf5Handle(std::int64_t id) : id_(id) {}
  Hdf5Handle(Hdf5Handle&& other) noexcept : id_(other.release()) {}
  Hdf5Handle& operator=(Hdf5Handle&& other) noexcept;
  ~Hdf5Handle();

  operator std::int64_t() const { return id_; }
  std::int64_t release() { return std::exchange(id_, -1); }

 private:
  std::int64_t id_ = -1;
};

/// A data set's type and shape.
struct Hdf5Array {
  enum Kind { kUnsigned, kSigned, kFloat, kText, kOther };

  bool is_numeric() const { return kind == kUnsigned || kind == kSigned || kind == kFloat; }

  Kind kind = kOther;
  Index value_bytes = 0;
  int dimensions = 0;
  Index rows = 0;
  /// The product of all dimensions but the first.
  Index cols = 0;
};

/// Refuses, by throwing, a part of a file that HDF5 must not be given. An empty path stands for the root.
using Hdf5Guard = void (*)(const Location& location);

/// From now on every Hdf5Reader of this process asks the guard before it opens a file.
void set_hdf5_guard(Hdf5Guard guard);

/// Each rank opens the file and reads its slab on its own, so that a damaged part cannot leave the others
/// waiting inside HDF5. Call what is not collective within Comm::together().
class Hdf5Reader {
 public:
  explicit Hdf5Reader(const std::filesystem::path& file);
  /// Collective. Only rank 0 asks the guard, and also about the location's path.
  Hdf5Reader(const Comm& comm, const Location& location);

  static bool is_hdf5(const std::filesystem::path& file);

  /// Refuses a file that a later flatland wrote in a format that this one does not know.
  void check_version() const;

  /// `file:/path`, for messages.
  std::string place(const std::string& path) const;
  bool has(const std::string& path) const;
  bool is_group(const std::string& path) const;
  bool is_dataset(const std::string& path) const;
  std::vector<std::string> children(const std::string& group) const;
  /// Visits `root` and a bounded number of paths below it, the shallow ones first. A group is entered if its
  /// visit returns true.
  void walk(const std::string& root, const std::function<bool(const std::string&)>& visit) const;
  /// Those that are one number or one string.
  Attributes attributes(const std::string& path = "/") const;
  /// Empty if it is absent, or not a short list of integers.
  std::vector<Index> integers_attribute(const std::string& path, const std::string& name) const;

  Hdf5Array array(const std::string& path) const;
  /// Refuses a data set whose values are not in the file, or need a filter that is missing.
  void check_storage(const std::string& path) const;
  template <class T>
  Matrix<T> read(const std::string& path, Range rows) const;
  template <class T>
  Matrix<T> read(const std::string& path) const {
    return read<T>(path, {0, array(path).rows});
  }
  /// The rows Partition::even(rows, ranks)[rank].
  template <class T>
  Matrix<T> read_share(const std::string& path, const Comm& comm) const {
    return read<T>(path, Partition::even(array(path).rows, comm.size())[comm.rank()]);
  }
  /// The same rows as read(), into memory that is there already.
  template <class T>
  void read_into(const std::string& path, Range rows, T* values) const;
  std::vector<std::string> read_text(const std::string& path, Range rows) const;
  /// Decodes a small numeric data set, or the first value of a large one, and forgets it.
  void try_first_values(const std::string& path) const;
  /// A numeric data set as points, with all dimensions but the first flattened.
  DenseSource dense_source(const std::string& path) const;

 private:
  void open_file();
  void read_rows(const std::string& path, Range rows, std::int64_t type, void* values) const;
  Hdf5Handle open(const std::string& path) const;

  std::filesystem::path name_;
  Hdf5Handle file_;
};

/// Writes a file through parallel HDF5, under a temporary name that is removed unless commit() is reached.
/// Every call is collective and fails on all ranks. Groups are made as paths need them.
class Hdf5Writer {
 public:
  /// Starts from a copy of `original`, if there is one, and then replaces what is written again.
  Hdf5Writer(const Comm& comm, const std::filesystem::path& file, const std::filesystem::path& original = {});
  Hdf5Writer(const Hdf5Writer&) = delete;
  Hdf5Writer& operator=(const Hdf5Writer&) = delete;
  ~Hdf5Writer();

  /// A matrix of all ranks' rows, in rank order.
  template <class T>
  void write(const std::string& path, MatrixView<const T> rows);
  /// The same with one dimension.
  template <class T>
  void write(const std::string& path, std::span<const T> values);
  void write_text(const std::string& path, std::span<const std::string> values);

  /// Rank 0's values count. Makes a group if the path names nothing.
  void set_attributes(const std::string& path, const Attributes& attributes);
  void set_attribute(const std::string& path, const std::string& name, const std::vector<Index>& values);
  void set_attribute(const std::string& path, const std::string& name,
                     const std::vector<std::string>& values);

  /// Adds the attributes `format_version` and `creator`, and gives the file its name.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flatland::io
