// Diagnostics as a compiler prints them.
#pragma once

#include <string>

#include "base/diagnostic.hpp"
#include "console/style.hpp"

namespace vcop::console {

/// With its source line, caret and notes. Every line ends in a newline.
std::string render(const base::Diagnostic& diagnostic, Style style);
std::string render(const base::Diagnostics& diagnostics, Style style);

/// A note's message, with its remedy spelled as the options that bring it about.
std::string wording(const base::Note& note);

}  // namespace vcop::console
