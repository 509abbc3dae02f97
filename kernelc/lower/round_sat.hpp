// The modifiers of a stored vector or of an index: rounding, saturation and a predicate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "kernelc/lower/context.hpp"
#include "kernelc/lower/parameter_block.hpp"

namespace vcop::kernelc {

/// `subject.round(s).saturate().predicate(p)`, taken apart. A modifier that is missing is null.
struct Modifiers {
  const ast::Expression* subject = nullptr;
  const ast::Expression* rounding = nullptr;
  const ast::Expression* saturation = nullptr;
  const ast::Expression* predicate = nullptr;
};

/// Throws base::Error for a method that is unknown, repeated or out of order.
Modifiers split_modifiers(const ast::Expression& expression);

/// Throws base::Error unless a call or a method has that many arguments. `form` shows how it is written.
void expect_arguments(const ast::Expression& call, std::size_t count, std::string_view form);

/// What is rounded and saturated.
enum class Saturated : std::uint8_t { Store, LookupIndex, HistogramIndex };

/// Requests the bounds and the RND_SAT word, and returns the word's register; P0 if there is nothing to do.
/// `type` is that of the access.
isa::PReg request_round_sat(const Modifiers& modifiers, base::ElementType type, Saturated what,
                            ParameterBlock& block, KernelContext& context);

}  // namespace vcop::kernelc
