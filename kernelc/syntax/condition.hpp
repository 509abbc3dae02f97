// The value of the condition of an `#if` or an `#elif`.
//
// Wave has an evaluator, but a deep expression overflows its stack, and the least number divided by -1 kills
// the process. So Kernel-C's own parser reads the condition, and C's rules for 64 bits work it out.
#pragma once

#include <vector>

#include "base/source.hpp"
#include "kernelc/syntax/token.hpp"

namespace vcop::kernelc {

/// Macros and `defined` have been replaced in `tokens`, and any other name is 0. Throws base::Error at
/// `directive`.
bool evaluate_condition(std::vector<Token> tokens, base::Span directive, const base::Source& source);

}  // namespace vcop::kernelc
