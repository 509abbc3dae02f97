// The table of the ways to write an operation, and the search for the one that a statement follows.
#pragma once

#include <string_view>

#include "kernelc/ir.hpp"
#include "kernelc/lower/scope.hpp"

namespace vcop::kernelc {

/// The operation for `target op value`, or for `value` alone if `target` is null. A multiply's scaling has
/// been taken off. Throws base::Error, with what to write instead, if there is none.
ir::Operation match_operation(const ast::Expression* target, std::string_view op,
                              const ast::Expression& value, Scope& scope);

}  // namespace vcop::kernelc
