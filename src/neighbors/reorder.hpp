#pragma once

#include "comm/comm.hpp"
#include "neighbors/row_source.hpp"

namespace flatland {

/// Collective. The rows of all ranks' sources that this rank lists, given that each is listed once. This uses
/// the source up.
Matrix<float> rows_in_order(const Comm& comm, const RowSource& source, std::span<const Row> order);

}  // namespace flatland
