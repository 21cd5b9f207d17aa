#pragma once

#include "core/parallel.hpp"
#include "io/attributes.hpp"
#include "kernels/targets.hpp"

namespace flatland::app {

/// Adds the options, with the threads and the instruction set that are really in use.
template <class Options>
void record_options(io::Attributes& attributes, const Options& options) {
  io::store_options(attributes, options);
  attributes["threads"] = std::int64_t{thread_count()};
  attributes["instruction_set"] = kernels::instruction_set_name(kernels::instruction_sets().front());
}

}  // namespace flatland::app
