#include "methods/pca.hpp"

#include "kernels/forces.hpp"

namespace flatland {

Matrix<float> pca_map(const Context& context, const RowSource& fitted, const RowSource& placed,
                      const Metric& metric, Index dims) {
  Matrix<float> map = Projection(context, fitted, dims, PcaEffort::kAccurate).apply(placed);
  if (metric.take_root) {
    for (float& value : map.values()) value = static_cast<float>(value * metric.unit);
  }
  return map;
}

Method pca_method() {
  return {.name = "pca",
          .title = "PCA",
          .most_dims = kernels::kMostDims,
          .needs_points = true,
          .choose_parameters = [](Parameters& /*parameters*/) {},
          .neighbors_needed = nullptr,
          .objective = nullptr};
}

}  // namespace flatland
