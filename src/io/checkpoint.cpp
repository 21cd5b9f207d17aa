#include "io/checkpoint.hpp"

#include <utility>

#include "core/fail.hpp"
#include "io/fingerprint.hpp"
#include "io/hdf5.hpp"

namespace flatland::io {
namespace {

std::string job_value(const Attributes& job, const std::string& name) {
  const auto found = job.find(name);
  if (found == job.end()) return "not set";
  return std::visit([](const auto& value) { return fmt::format("{}", value); }, found->second);
}

void check_same_job(const std::filesystem::path& file, const Attributes& saved, const Attributes& job) {
  const auto check = [&](const std::string& name) {
    if (job_value(saved, name) == job_value(job, name)) return;
    fail(
        "the checkpoint {} belongs to other data or parameters: {} was {} and is now {}; remove it or name "
        "another",
        file.string(), name, job_value(saved, name), job_value(job, name));
  };
  // What both name comes first, since a change of method explains all the names that come and go with it.
  for (const auto& [name, value] : job) {
    if (saved.contains(name)) check(name);
  }
  for (const auto& [name, value] : job) check(name);
  for (const auto& [name, value] : saved) check(name);
}

template <class T>
void save_guarded(const Comm& comm, Hdf5Writer& writer, const std::string& path, const Matrix<T>& matrix) {
  writer.write<T>(path, matrix.view());
  writer.set_attributes(path, {{"fingerprint", static_cast<std::int64_t>(fingerprint(comm, matrix))}});
}

template <class T>
Matrix<T> load_guarded(const Comm& comm, const std::filesystem::path& file, const std::string& path) {
  Matrix<T> matrix;
  std::optional<std::uint64_t> saved;
  const Hdf5Reader reader(comm, {file});
  comm.together([&] {
    saved = find_attribute<std::uint64_t>(reader.attributes(path), "fingerprint");
    matrix = reader.read_share<T>(path, comm);
  });
  if (fingerprint(comm, matrix) != saved) {
    fail("the checkpoint {} is damaged in {}; remove it to start again", file.string(), path);
  }
  return matrix;
}

/// Collective. Empty if there is no such group.
Attributes saved_attributes(const Comm& comm, const std::filesystem::path& file, const std::string& group) {
  Attributes attributes;
  const Hdf5Reader reader(comm, {file});
  comm.together([&] {
    if (reader.has(group)) attributes = reader.attributes(group);
  });
  return attributes;
}

/// What tells one map of a job from the others.
Attributes layout_identity(const MethodOptions& resolved, std::uint64_t seed) {
  Attributes identity{{"seed", static_cast<std::int64_t>(seed)}};
  store_options(identity, resolved);
  identity.erase("exchange");
  return identity;
}

}  // namespace

CheckpointFiles::CheckpointFiles(Comm comm, std::filesystem::path file, Attributes job,
                                 double seconds_between_saves)
    : comm_(std::move(comm)),
      file_(std::move(file)),
      job_(std::move(job)),
      interval_(seconds_between_saves),
      has_file_(comm_.any(std::filesystem::exists(file_))) {
  if (!has_file_) return;
  const Hdf5Reader reader(comm_, {file_});
  comm_.together([&] {
    if (!reader.has("/job")) fail("{} is not a checkpoint", file_.string());
    if (find_attribute<std::int64_t>(reader.attributes(), "format_version") > kFormatVersion) {
      fail("the checkpoint {} comes from a later release of flatland", file_.string());
    }
    check_same_job(file_, reader.attributes("/job"), job_);
  });
}

std::filesystem::path CheckpointFiles::search_file(const std::filesystem::path& file) {
  return file.string() + ".search";
}

std::optional<SearchState> CheckpointFiles::load_search() {
  const std::filesystem::path file = search_file(file_);
  // Another job's search is left over from a checkpoint that the user removed.
  if (!comm_.any(std::filesystem::exists(file)) || saved_attributes(comm_, file, "/job") != job_) {
    return std::nullopt;
  }
  SearchState state;
  state.order = load_guarded<Row>(comm_, file, "/search/order");
  state.neighbors.indices = load_guarded<Row>(comm_, file, "/search/indices");
  state.neighbors.distances = load_guarded<float>(comm_, file, "/search/distances");
  state.neighbors.recall = find_attribute<double>(saved_attributes(comm_, file, "/search"), "recall");
  return state;
}

void CheckpointFiles::save_search(const SearchState& state) {
  if (!has_file_) {
    Hdf5Writer writer(comm_, file_);
    writer.set_attributes("/job", job_);
    writer.commit();
    has_file_ = true;
  }
  Hdf5Writer writer(comm_, search_file(file_));
  writer.set_attributes("/job", job_);
  save_guarded(comm_, writer, "/search/order", state.order);
  save_guarded(comm_, writer, "/search/indices", state.neighbors.indices);
  save_guarded(comm_, writer, "/search/distances", state.neighbors.distances);
  if (state.neighbors.recall) writer.set_attributes("/search", {{"recall", *state.neighbors.recall}});
  writer.commit();
  last_saved_ = std::chrono::steady_clock::now();
}

std::optional<LayoutState> CheckpointFiles::load_layout(const MethodOptions& resolved, std::uint64_t seed) {
  if (!has_file_) return std::nullopt;
  const Attributes saved = saved_attributes(comm_, file_, "/layout");
  if (saved.empty()) return std::nullopt;
  for (const auto& [name, value] : layout_identity(resolved, seed)) {
    if (saved.contains(name) && saved.at(name) != value) return std::nullopt;
  }
  LayoutState state;
  state.epoch = find_attribute<int>(saved, "epoch").value_or(0);
  state.coordinates = load_guarded<float>(comm_, file_, "/layout/coordinates");
  state.velocity = load_guarded<float>(comm_, file_, "/layout/velocity");
  state.scale = load_guarded<float>(comm_, file_, "/layout/scale");
  return state;
}

void CheckpointFiles::save_layout(const MethodOptions& resolved, std::uint64_t seed,
                                  const LayoutState& state) {
  Hdf5Writer writer(comm_, file_);
  writer.set_attributes("/job", job_);
  save_guarded(comm_, writer, "/layout/coordinates", state.coordinates);
  save_guarded(comm_, writer, "/layout/velocity", state.velocity);
  save_guarded(comm_, writer, "/layout/scale", state.scale);
  writer.set_attributes("/layout", layout_identity(resolved, seed));
  writer.set_attributes("/layout", {{"epoch", std::int64_t{state.epoch}}});
  writer.commit();
  has_file_ = true;
  last_saved_ = std::chrono::steady_clock::now();
}

bool CheckpointFiles::due() {
  return std::chrono::steady_clock::now() - last_saved_ >= interval_;
}

}  // namespace flatland::io
