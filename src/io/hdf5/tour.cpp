#include <algorithm>

#include "core/parallel.hpp"
#include "io/hdf5.hpp"
#include "io/hdf5/tour.hpp"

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

void tour_object(const Hdf5Reader& file, const std::string& path, const TurnTo& turn_to) {
  turn_to(path);
  const bool is_dataset = file.is_dataset(path);
  // After failing at these, HDF5 frees memory that it never set. That the tour survives it proves nothing.
  if (is_dataset || file.is_group(path)) file.attributes(path);
  if (is_dataset) despite_errors([&] { tour_dataset(file, path, turn_to); });
}

}  // namespace

void tour_hdf5(const Location& location, const TurnTo& turn_to) {
  const ThreadScope alone(1);
  turn_to("/");
  std::optional<Hdf5Reader> file;
  despite_errors([&] { file.emplace(location.file); });
  if (!file) return;
  file->walk(location.path.empty() ? "/" : location.path, [&](const std::string& path) {
    tour_object(*file, path, turn_to);
    return true;
  });
}

}  // namespace flatland::io
