#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/attributes.hpp"
#include "io/input.hpp"

namespace flatland::io {

/// What one rank spent on one phase.
struct PhaseCost {
  std::string name;
  double seconds = 0;
  /// Outside MPI.
  double cpu_seconds = 0;
  Index bytes_sent = 0;
  Index messages = 0;
  double peak_mib = 0;
  /// The part of bytes_sent that was t-SNE's grid.
  Index cell_bytes_sent = 0;
};

/// How a file was made. The attributes, and the names of the phases, are the same on every rank.
struct Record {
  /// Sets the attributes `input` and `input_checksum`.
  void set_input(const Input& input);

  /// See store_options(). The writers add `format_version`, `creator` and `ranks`.
  Attributes attributes;
  std::vector<PhaseCost> phases;
};

/// One rank's rows of a map, in any partition.
struct Result {
  Matrix<float> embedding;
  Labels labels;
  std::vector<std::string> row_names;
  /// A value for each row, stored as /scores/<name>. Every rank has the same names.
  std::map<std::string, std::vector<float>> point_scores;
  Record record;
};

/// Collective. check_outputs() for a file that write_result() or write_points() will write.
void check_result_output(const Comm& comm, const std::filesystem::path& file,
                         const std::vector<std::string>& inputs);

/// Collective. HDF5, or by the file's name `.npy`, `.csv`, `.tsv` or `.h5ad`.
void write_result(const Comm& comm, const std::filesystem::path& file, const Result& result);

/// Collective. HDF5.
void write_graph(const Comm& comm, const std::filesystem::path& file, const Neighbors& neighbors,
                 const Record& record = {});

/// Collective. The input's points, labels and row names, as HDF5 or as the name says. Sparse rows stay
/// sparse.
void write_points(const Comm& comm, const std::filesystem::path& file, const Input& input,
                  const Record& record = {});

/// A Record as it is stored, with every rank's costs.
struct StoredRecord {
  struct Phase {
    std::string name;
    /// One for each rank of the run.
    std::vector<PhaseCost> ranks;
  };

  Attributes attributes;
  /// In the order in which they ran.
  std::vector<Phase> phases;
  Index rows = 0;
};

/// Collective, and the same on every rank. Empty for a file that holds no record, as another tool's does.
/// The map itself comes from read_map().
StoredRecord read_record(const Comm& comm, std::string_view name);

}  // namespace flatland::io
