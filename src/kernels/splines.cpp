#include "kernels/splines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/splines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatland::kernels::HWY_NAMESPACE {

/// A value for each of the four nodes that a point touches along one axis.
constexpr int kNodes = 4;
using NodeTag = hn::FixedTag<float, kNodes>;
using Nodes = hn::Vec<NodeTag>;

HWY_INLINE Nodes nodes(float first, float second, float third, float fourth) {
  const std::array values{first, second, third, fourth};
  return hn::LoadU(NodeTag(), values.data());
}

HWY_INLINE Nodes spline_weights(float fraction) {
  const Nodes t = hn::Set(NodeTag(), fraction);
  Nodes sum = hn::MulAdd(t, nodes(-1 / 6.0F, 0.5F, -0.5F, 1 / 6.0F), nodes(0.5F, -1, 0.5F, 0));
  sum = hn::MulAdd(t, sum, nodes(-0.5F, 0, 0.5F, 0));
  return hn::MulAdd(t, sum, nodes(1 / 6.0F, 2 / 3.0F, 1 / 6.0F, 0));
}

HWY_INLINE Nodes spline_slopes(float fraction) {
  const Nodes t = hn::Set(NodeTag(), fraction);
  const Nodes sum = hn::MulAdd(t, nodes(-0.5F, 1.5F, -1.5F, 0.5F), nodes(1, -2, 1, 0));
  return hn::MulAdd(t, sum, nodes(-0.5F, 0, 0.5F, 0));
}

/// Calls visitor(node, weight in every lane) for the four nodes.
template <class Visitor>
HWY_INLINE void for_nodes(Nodes weights, Visitor visitor) {
  visitor(0, hn::Broadcast<0>(weights));
  visitor(1, hn::Broadcast<1>(weights));
  visitor(2, hn::Broadcast<2>(weights));
  visitor(3, hn::Broadcast<3>(weights));
}

template <int kDims>
struct Cell {
  Index first_node = 0;
  std::array<float, kDims> fractions;

  HWY_INLINE Cell(const GridFrame& frame, MatrixView<const float> points, const Index* first_nodes,
                  Index point) {
    for (int dim = 0; dim < kDims; ++dim) {
      const float place = frame.place(&points(point, 0), dim);
      const auto node = static_cast<std::int32_t>(place);
      fractions[dim] = place - static_cast<float>(node);
      first_node += node * frame.strides[dim];
    }
    if (first_nodes != nullptr) first_node = first_nodes[point];
  }
};

HWY_INLINE void add_snapped(Nodes shares, FixedPoint snap, double* masses) {
  const hn::CappedTag<double, kNodes> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  std::array<float, kNodes> values;
  hn::StoreU(shares, NodeTag(), values.data());
  const auto offset = hn::Set(wide, snap.offset());
  for (std::size_t node = 0; node < kNodes; node += hn::MaxLanes(wide)) {
    const auto share = (hn::PromoteTo(wide, hn::LoadU(narrow, &values[node])) + offset) - offset;
    hn::StoreU(hn::LoadU(wide, masses + node) + share, wide, masses + node);
  }
}

/// Spreads `shares`, which lie along the first axis, over the axes up to kAxis.
template <int kAxis>
HWY_INLINE void spread(const GridFrame& frame, const float* fractions, Nodes shares, FixedPoint snap,
                       double* masses) {
  if constexpr (kAxis == 0) {
    add_snapped(shares, snap, masses);
  } else {
    for_nodes(spline_weights(fractions[kAxis]), [&](int node, Nodes weight) HWY_ATTR {
      spread<kAxis - 1>(frame, fractions, shares * weight, snap, masses + node * frame.strides[kAxis]);
    });
  }
}

template <int kDims>
HWY_FLATTEN void deposit(const GridFrame frame, MatrixView<const float> points, const Index* first_nodes,
                         FixedPoint snap, double* masses) {
  for (Index point = 0; point < points.rows(); ++point) {
    const Cell<kDims> cell(frame, points, first_nodes, point);
    spread<kDims - 1>(frame, cell.fractions.data(), spline_weights(cell.fractions[0]), snap,
                      masses + cell.first_node);
  }
}

void deposit_masses(const GridFrame& frame, MatrixView<const float> points, const Index* first_nodes,
                    FixedPoint snap, double* masses) {
  static constexpr std::array kByDims{deposit<1>, deposit<2>, deposit<3>};
  kByDims[points.cols() - 1](frame, points, first_nodes, snap, masses);
}

/// Sums the field over the axes from 1 to kAxis. Entry 0 is its value, and entry a its slope along axis a.
template <int kAxis>
HWY_INLINE std::array<Nodes, kAxis + 1> collapse(const GridFrame& frame, const float* fractions,
                                                 const float* field) {
  if constexpr (kAxis == 0) {
    return {hn::LoadU(NodeTag(), field)};
  } else {
    std::array<std::array<Nodes, kAxis>, kNodes> layers;
    std::array<Nodes, kAxis + 1> sums;
    sums.fill(hn::Zero(NodeTag()));
    for_nodes(spline_weights(fractions[kAxis]), [&](int node, Nodes weight) HWY_ATTR {
      layers[node] = collapse<kAxis - 1>(frame, fractions, field + node * frame.strides[kAxis]);
      for (int entry = 0; entry < kAxis; ++entry)
        sums[entry] = hn::MulAdd(layers[node][entry], weight, sums[entry]);
    });
    for_nodes(spline_slopes(fractions[kAxis]), [&](int node, Nodes slope) HWY_ATTR {
      sums[kAxis] = hn::MulAdd(layers[node][0], slope, sums[kAxis]);
    });
    return sums;
  }
}

template <int kDims>
HWY_FLATTEN void gradients_of(const GridFrame frame, const float* field, MatrixView<const float> points,
                              const Index* first_nodes, float factor, MatrixView<float> gradients) {
  for (Index point = 0; point < points.rows(); ++point) {
    const Cell<kDims> cell(frame, points, first_nodes, point);
    const auto sums = collapse<kDims - 1>(frame, cell.fractions.data(), field + cell.first_node);
    for (int dim = 0; dim < kDims; ++dim) {
      const Nodes across = dim == 0 ? spline_slopes(cell.fractions[0]) : spline_weights(cell.fractions[0]);
      gradients(point, dim) += factor * hn::GetLane(hn::SumOfLanes(NodeTag(), sums[dim] * across));
    }
  }
}

void add_spline_gradients(const GridFrame& frame, const float* field, MatrixView<const float> points,
                          const Index* first_nodes, float factor, MatrixView<float> gradients) {
  static constexpr std::array kByDims{gradients_of<1>, gradients_of<2>, gradients_of<3>};
  kByDims[points.cols() - 1](frame, field, points, first_nodes, factor * frame.nodes_per_unit, gradients);
}

void apply_stencil(const Stencil& given, const float* values, Index count, float* filtered) {
  const Stencil stencil = given;
  constexpr Index kAtOnce = 32;
  for (Index first = 0; first < count; first += kAtOnce) {
    std::array<Floats, kAtOnce / kLanes> sums;
    for (std::size_t part = 0; part < sums.size(); ++part) {
      const Index at = first + part * kLanes;
      sums[part] = hn::MulAdd(splat(stencil.taps[0]), load(values + at),
                              stencil.adds ? load(filtered + at) : splat(0));
    }
    for (Index tap = 1; tap < std::ssize(stencil.taps); ++tap) {
      for (std::size_t part = 0; part < sums.size(); ++part) {
        const float* middle = values + first + part * kLanes;
        const Floats both = load(middle - tap * stencil.stride) + load(middle + tap * stencil.stride);
        sums[part] = hn::MulAdd(splat(stencil.taps[tap]), both, sums[part]);
      }
    }
    for (std::size_t part = 0; part < sums.size(); ++part)
      store(sums[part], filtered + first + part * kLanes);
  }
}

}  // namespace flatland::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatland::kernels {

HWY_EXPORT(deposit_masses);
HWY_EXPORT(add_spline_gradients);
HWY_EXPORT(apply_stencil);

void deposit_masses(const GridFrame& frame, MatrixView<const float> points, const Index* first_nodes,
                    FixedPoint snap, double* masses) {
  HWY_DYNAMIC_DISPATCH(deposit_masses)(frame, points, first_nodes, snap, masses);
}

void add_spline_gradients(const GridFrame& frame, const float* field, MatrixView<const float> points,
                          const Index* first_nodes, float factor, MatrixView<float> gradients) {
  HWY_DYNAMIC_DISPATCH(add_spline_gradients)(frame, field, points, first_nodes, factor, gradients);
}

void apply_stencil(const Stencil& stencil, const float* values, Index count, float* filtered) {
  HWY_DYNAMIC_DISPATCH(apply_stencil)(stencil, values, count, filtered);
}

}  // namespace flatland::kernels
#endif
