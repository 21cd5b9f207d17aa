#pragma once

#include <string>
#include <vector>

#include "comm/context.hpp"
#include "io/input.hpp"

namespace flatland::app {

struct SyntheticOptions : RunOptions {
  Index rows = 1000;
  int dims = 50;
  int clusters = 10;
  double separation = 20;

  template <class Visitor>
  void visit(Visitor&& visitor) {
    visitor("rows", rows, "Points to make");
    visitor("dims", dims, "Their columns");
    visitor("clusters", clusters, "blobs, sheets: how many there are");
    visitor("separation", separation,
            "blobs, sheets: the least distance between two centres, in standard deviations");
    RunOptions::visit(visitor);
  }
};

std::vector<std::string> synthetic_kinds();

/// This rank's share of generated points, which do not depend on the rank or thread count.
io::Input synthesize(const Context& context, std::string_view kind, const SyntheticOptions& options);

}  // namespace flatland::app
