// Standard output, for results, and standard error, for diagnostics and progress.
#pragma once

#include <string_view>

#include "console/diagnostics.hpp"

namespace vcop::cli {

/// Writes results. A full disk throws base::Error. Pass names from users' files through base::printable()
/// first.
void print(std::string_view text);
/// Makes print() write to standard error too, since standard output carries data.
void reserve_standard_output();
/// Writes to standard error.
void print_aside(std::string_view text);

/// Renders to standard error.
void print_diagnostics(const base::Diagnostics& diagnostics);

}  // namespace vcop::cli
