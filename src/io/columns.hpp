#pragma once

#include "io/format.hpp"

namespace flatland::io {

/// Collective. A text for each row. `name` is a file or a data set, or else a column of the input `beside`.
Texts read_texts(const Context& context, std::string_view name, Index rows, std::string_view beside = {});

/// Collective. Whether any of the texts is a number.
bool holds_numbers(const Comm& comm, const Texts& texts);

/// Collective. One column, in which a missing value is NaN. Refuses any other text that is not a number.
Matrix<double> as_numbers(const Comm& comm, const Texts& texts, std::string_view name);

/// Collective. A file's label for each row of the input: by name if both name their rows, and otherwise in
/// order.
Texts read_label_file(const Context& context, std::string_view name, const Input& input);

}  // namespace flatland::io
