// The errors for a kernel whose vectors do not fit the machine. Each says which vectors, and where.
#pragma once

#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "kernelc/codegen/interference.hpp"
#include "kernelc/codegen/selection.hpp"

namespace vcop::kernelc {

/// `where` goes into a sentence: "after this nest".
base::Error too_many_live(const ir::Kernel& kernel, const std::vector<ir::VectorId>& live, base::Span span,
                          std::string_view where);

/// Throws if more values are live at once than there are registers, or more predicates than the machine has.
void check_pressure(const ValueGraph& graph, const Block& block, const Interference& interference);

/// For a command that has registers enough, but not of the kinds that its instructions need.
base::Error no_placement(const ValueGraph& graph, const Block& block, const Interference& interference);

base::Error too_many_copies(const ValueGraph& graph, const Block& block, const Selection& selection);

}  // namespace vcop::kernelc
