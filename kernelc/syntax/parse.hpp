// The parser: tokens to a syntax tree for each kernel.
#pragma once

#include <functional>
#include <span>

#include "base/reporter.hpp"
#include "kernelc/syntax/ast.hpp"
#include "kernelc/syntax/token.hpp"

namespace vcop::kernelc {

/// Hands each kernel to `consume` as soon as it is read. It reports a syntax error and goes on: a faulty
/// statement becomes ast::Invalid, and a kernel with a faulty head is left out.
void parse(std::span<const Token> tokens, base::Reporter& reporter,
           const std::function<void(const ast::Kernel&)>& consume);

}  // namespace vcop::kernelc
