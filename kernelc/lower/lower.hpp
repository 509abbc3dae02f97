// Lowering: checks a kernel's syntax tree against the rules of the language, and turns it into commands.
#pragma once

#include <optional>

#include "base/reporter.hpp"
#include "kernelc/ir.hpp"
#include "kernelc/syntax/ast.hpp"

namespace vcop::kernelc {

/// Reports each faulty statement, and goes on. Gives none if there was one.
std::optional<ir::Kernel> lower(const ast::Kernel& kernel, base::Reporter& reporter);

}  // namespace vcop::kernelc
