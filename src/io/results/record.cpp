#include <algorithm>

#include "core/fail.hpp"
#include "io/byte_stream.hpp"
#include "io/results/sheet.hpp"

// How a file was made: its attributes, and the costs under /run.

namespace flatland::io {
namespace {

template <class T>
void write_cost(Hdf5Writer& file, const PhaseCost& phase, std::string_view name, const T& value) {
  file.write(fmt::format("/run/{}/{}", phase.name, name), std::span(&value, 1));
}

template <class T>
void read_cost(const Hdf5Reader& file, StoredRecord::Phase& phase, std::string_view name,
               T PhaseCost::* member) {
  const std::string path = fmt::format("/run/{}/{}", phase.name, name);
  if (!file.has(path)) return;
  const Matrix<T> values = file.read<T>(path);
  phase.ranks.resize(std::max(std::ssize(phase.ranks), values.size()), PhaseCost{phase.name});
  for (Index rank = 0; rank < values.size(); ++rank) phase.ranks[rank].*member = values.data()[rank];
}

template <class Visitor>
void for_each_cost(Visitor visit) {
  visit("seconds", &PhaseCost::seconds);
  visit("cpu_seconds", &PhaseCost::cpu_seconds);
  visit("bytes_sent", &PhaseCost::bytes_sent);
  visit("cell_bytes_sent", &PhaseCost::cell_bytes_sent);
  visit("messages", &PhaseCost::messages);
  visit("peak_mib", &PhaseCost::peak_mib);
}

std::vector<StoredRecord::Phase> read_phases(const Hdf5Reader& file) {
  std::multimap<Index, std::string> names;
  for (const std::string& name : file.children("/run")) {
    names.emplace(find_attribute<Index>(file.attributes("/run/" + name), "order").value_or(0), name);
  }
  std::vector<StoredRecord::Phase> phases;
  for (const auto& entry : names) {
    StoredRecord::Phase phase{entry.second, {}};
    for_each_cost([&](std::string_view name, auto member) { read_cost(file, phase, name, member); });
    phases.push_back(std::move(phase));
  }
  return phases;
}

}  // namespace

void write_record(const Comm& comm, Hdf5Writer& file, const Record& record) {
  file.set_attributes("/", record.attributes);
  file.set_attributes("/", {{"ranks", std::int64_t{comm.size()}}});
  std::int64_t order = 0;
  for (const PhaseCost& phase : record.phases) {
    for_each_cost([&](std::string_view name, auto member) { write_cost(file, phase, name, phase.*member); });
    file.set_attributes("/run/" + phase.name, {{"order", order++}});
  }
}

StoredRecord read_record(const Comm& comm, std::string_view name) {
  const std::filesystem::path path = Location::parse(name).file;
  comm.together([&] { require_file(path); });
  if (comm.any(!Hdf5Reader::is_hdf5(path))) return {};
  const Hdf5Reader file(comm, {path});
  StoredRecord record;
  comm.together([&] {
    file.check_version();
    if (!find_attribute<Index>(file.attributes(), "format_version")) return;
    record.attributes = file.attributes();
    if (file.is_group("/run")) record.phases = read_phases(file);
    for (const char* matrix : {"/points", "/neighbors/indices", "/embedding"}) {
      if (file.is_dataset(matrix)) record.rows = file.array(matrix).rows;
    }
  });
  return record;
}

}  // namespace flatland::io
