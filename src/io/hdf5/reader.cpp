#include <algorithm>
#include <deque>

#include "core/fail.hpp"
#include "io/byte_stream.hpp"
#include "io/hdf5/library.hpp"

// The reader's view of files, groups and attributes.
namespace flatland::io {
namespace {

Hdf5Guard installed_guard = [](const Location& /*location*/) {};

herr_t collect_link(hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

herr_t collect_attribute(hid_t /*object*/, const char* name, const H5A_info_t* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

Index attribute_length(hid_t attribute) {
  return H5Sget_simple_extent_npoints(Hdf5Handle(H5Aget_space(attribute)));
}

template <class T>
std::optional<Attribute> number_attribute(hid_t attribute) {
  T number{};
  if (H5Aread(attribute, native_type<T>(), &number) < 0) return std::nullopt;
  return number;
}

std::optional<Attribute> text_attribute(hid_t attribute, hid_t type) {
  if (H5Tis_variable_str(type) <= 0) {
    std::string text(H5Aget_storage_size(attribute), '\0');
    if (text.size() != H5Tget_size(type) || H5Aread(attribute, type, text.data()) < 0) return std::nullopt;
    return text.substr(0, text.find('\0'));
  }
  char* characters = nullptr;
  if (H5Aread(attribute, type, static_cast<void*>(&characters)) < 0) return std::nullopt;
  std::string text = characters != nullptr ? characters : "";
  H5free_memory(characters);
  return text;
}

std::optional<Attribute> single_attribute(hid_t attribute) {
  if (attribute_length(attribute) != 1) return std::nullopt;
  const Hdf5Handle type(H5Aget_type(attribute));
  switch (H5Tget_class(type)) {
    case H5T_INTEGER:
    case H5T_ENUM:
      return number_attribute<std::int64_t>(attribute);
    case H5T_FLOAT:
      return number_attribute<double>(attribute);
    case H5T_STRING:
      return text_attribute(attribute, type);
    default:
      return std::nullopt;
  }
}

}  // namespace

void set_hdf5_guard(Hdf5Guard guard) {
  installed_guard = guard;
}

Hdf5Reader::Hdf5Reader(const std::filesystem::path& file) : name_(file) {
  installed_guard({file});
  open_file();
}

Hdf5Reader::Hdf5Reader(const Comm& comm, const Location& location) : name_(location.file) {
  comm.together([&] {
    if (!comm.is_root()) return;
    installed_guard({location.file});
    if (!location.path.empty()) installed_guard(location);
  });
  comm.together([&] { open_file(); });
}

void Hdf5Reader::open_file() {
  require_file(name_);
  if (!is_hdf5(name_)) fail("{} is not an HDF5 file", name_.string());
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Parallel file systems often have no locks.
  H5Pset_file_locking(access, true, true);
  file_ = Hdf5Handle(hdf5_check(H5Fopen(name_.c_str(), H5F_ACC_RDONLY, access), "open", name_.string()));
}

bool Hdf5Reader::is_hdf5(const std::filesystem::path& file) {
  prepare_hdf5();
  return H5Fis_hdf5(file.c_str()) > 0;
}

std::string Hdf5Reader::place(const std::string& path) const {
  return name_.string() + ":" + path;
}

Hdf5Handle Hdf5Reader::open(const std::string& path) const {
  Hdf5Handle object(H5Oopen(file_, path.c_str(), H5P_DEFAULT));
  if (object >= 0) return object;
  if (H5Lexists(file_, path.c_str(), H5P_DEFAULT) > 0) fail("{} is damaged, or a broken link", place(path));
  fail("{} has no data set {}", name_.string(), path);
}

bool Hdf5Reader::has(const std::string& path) const {
  return H5Lexists(file_, path.c_str(), H5P_DEFAULT) > 0;
}

bool Hdf5Reader::is_group(const std::string& path) const {
  return Hdf5Handle(H5Gopen2(file_, path.c_str(), H5P_DEFAULT)) >= 0;
}

bool Hdf5Reader::is_dataset(const std::string& path) const {
  return Hdf5Handle(H5Dopen2(file_, path.c_str(), H5P_DEFAULT)) >= 0;
}

void Hdf5Reader::check_version() const {
  const Attributes root = attributes();
  const std::int64_t version = find_attribute<std::int64_t>(root, "format_version").value_or(0);
  if (find_attribute<std::string>(root, "creator") != kCreator || version <= kFormatVersion) return;
  fail("{} has format version {}, but this flatland reads only up to {}", name_.string(), version,
       kFormatVersion);
}

std::vector<std::string> Hdf5Reader::children(const std::string& group) const {
  std::vector<std::string> names;
  const Hdf5Handle object = open(group);
  hdf5_check(H5Literate(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_link, &names), "list",
             place(group));
  return names;
}

void Hdf5Reader::walk(const std::string& root, const std::function<bool(const std::string&)>& visit) const {
  // Links may form cycles.
  constexpr Index kMostObjects = 2000;
  std::deque<std::string> paths{root};
  for (Index seen = 0; seen < kMostObjects && !paths.empty(); ++seen, paths.pop_front()) {
    const std::string path = paths.front();
    if (!visit(path) || !is_group(path)) continue;
    const std::string folder = path.ends_with('/') ? path : path + "/";
    for (const std::string& child : children(path)) paths.push_back(folder + child);
  }
}

Attributes Hdf5Reader::attributes(const std::string& path) const {
  const Hdf5Handle object = open(path);
  std::vector<std::string> names;
  hdf5_check(H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_attribute, &names),
             "read the attributes of", place(path));
  Attributes found;
  for (const std::string& name : names) {
    const Hdf5Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
    if (auto value = single_attribute(attribute)) found[name] = std::move(*value);
  }
  return found;
}

std::vector<Index> Hdf5Reader::integers_attribute(const std::string& path, const std::string& name) const {
  const Hdf5Handle attribute(H5Aopen(open(path), name.c_str(), H5P_DEFAULT));
  const Index length = attribute_length(attribute);
  if (length < 1 || length > H5S_MAX_RANK) return {};
  std::vector<Index> values(length);
  if (H5Aread(attribute, native_type<Index>(), values.data()) < 0) return {};
  return values;
}

}  // namespace flatland::io
