#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "comm/comm.hpp"

namespace flatland::io {

/// A picture, a page or any other file that is not HDF5 says that flatland may replace it by holding this
/// text within its first or last 4096 bytes.
inline constexpr std::string_view kSignature = "Written by flatland";

/// Collective. Refuses an output that is one of the `inputs` (`file` or `file:/path`; other names are
/// ignored), that exists and was not written by flatland, or whose folder cannot be written. Makes the folder
/// if need be, and removes what a killed run left of the outputs. A file with no room for kSignature, such as
/// a CSV table, is also known by beginning with `own_start`.
void check_outputs(const Comm& comm, const std::vector<std::filesystem::path>& files,
                   const std::vector<std::string>& inputs, std::string_view own_start = {});

}  // namespace flatland::io
