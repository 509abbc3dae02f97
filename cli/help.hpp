// The help and the man page, both made from the subcommands' own descriptions.
#pragma once

#include <span>
#include <string>

#include "cli/subcommands.hpp"

namespace vcop::cli {

/// The name and the version, as in "vcop 1.1.0".
std::string version();
std::string overview(std::span<const Subcommand> subcommands);
std::string help(const Subcommand& subcommand);
/// All of the above, in roff.
std::string man_page(std::span<const Subcommand> subcommands);

}  // namespace vcop::cli
