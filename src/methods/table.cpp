#include "core/table.hpp"
#include "core/fail.hpp"
#include "flatland/embed.hpp"
#include "methods/method.hpp"

namespace flatland {

FLATLAND_TABLE(Method, all_methods, tsne_method, umap_method, largevis_method, trimap_method, pacmap_method,
               densmap_method, pca_method)

const Method& find_method(std::string_view name) {
  return find_named(all_methods(), name, "method");
}

Index neighbors_needed(const MethodOptions& options) {
  const auto needed = find_method(options.method).neighbors_needed;
  return needed != nullptr ? needed(options) : 0;
}

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const Method& method : all_methods()) names.emplace_back(method.name);
  return names;
}

}  // namespace flatland
