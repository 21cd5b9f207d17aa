#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flatland::io {

std::string lowercase(std::string_view text);

/// As UTF-8. Empty if the bytes are not in that encoding.
std::optional<std::string> decoded(std::string_view bytes, const char* encoding);

/// Text that is not UTF-8 is taken for Windows-1252, as spreadsheets save it.
std::string as_utf8(std::string_view bytes);

/// The start of a text, in quotes and on one line, for a message.
std::string excerpt(std::string_view text);

/// The first few of the texts, for a message.
std::string listed(const std::vector<std::string>& texts);

}  // namespace flatland::io
