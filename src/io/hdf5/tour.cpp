#include <algorithm>
#include <deque>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "io/hdf5.hpp"
#include "io/hdf5_tour.hpp"

namespace flatland::io {
namespace {

using TurnTo = std::function<void(const std::string&)>;

/// The reader that follows meets the same error, if it matters.
void despite_errors(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception&) {
    return;
  }
}

void tour_dataset(const Hdf5Reader& file, const std::string& path, const TurnTo& turn_to) {
  constexpr Index kTextsInStep = Index{1} << 16;
  const Hdf5Array array = file.array(path);
  file.check_storage(path);
  if (array.is_numeric()) file.try_first_values(path);
  if (array.kind != Hdf5Array::kText) return;
  // Each text of variable length points into a heap, and any of the pointers may be wrong.
  for (Index first = 0; first < array.rows; first += kTextsInStep) {
    turn_to(path);
    file.read_text(path, {first, std::min(array.rows, first + kTextsInStep)});
  }
}

void tour_objects(const Hdf5Reader& file, const std::string& wanted, const TurnTo& turn_to) {
  std::deque<std::string> paths{"/"};
  if (!wanted.empty()) paths.push_back(wanted);
  for (Index seen = 0; seen < kMostHdf5Objects && !paths.empty(); ++seen, paths.pop_front()) {
    const std::string path = paths.front();
    turn_to(path);
    const bool is_group = file.is_group(path);
    if (!is_group && !file.is_dataset(path)) continue;
    // After failing at these, HDF5 frees memory that it never set. That the tour survives it proves nothing.
    file.attributes(path);
    if (is_group) {
      for (const std::string& child : file.children(path))
        paths.push_back(fmt::format("{}/{}", path == "/" ? "" : path, child));
    } else {
      despite_errors([&] { tour_dataset(file, path, turn_to); });
    }
  }
}

}  // namespace

void tour_hdf5(const Location& location, const TurnTo& turn_to) {
  const ThreadScope alone(1);
  turn_to("/");
  std::optional<Hdf5Reader> file;
  despite_errors([&] { file.emplace(location.file); });
  if (file) tour_objects(*file, location.path, turn_to);
}

}  // namespace flatland::io
