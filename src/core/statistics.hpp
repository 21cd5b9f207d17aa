#pragma once

#include <algorithm>
#include <iterator>
#include <span>
#include <vector>

namespace flatland {

/// The value that the share `share` of the others lies below. Needs at least one value.
template <class T>
T quantile(std::vector<T> values, double share) {
  const auto nth = values.begin() + std::min<std::ptrdiff_t>(share * values.size(), std::ssize(values) - 1);
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

/// The squared Euclidean distance, in double precision.
template <class A, class B>
double squared_gap(std::span<A> a, std::span<B> b) {
  double sum = 0;
  for (std::size_t col = 0; col < a.size(); ++col) {
    const double gap = static_cast<double>(a[col]) - b[col];
    sum += gap * gap;
  }
  return sum;
}

}  // namespace flatland
