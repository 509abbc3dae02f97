// What the names in an expression mean to the assembler. binder.hpp does the rest.
#pragma once

#include <optional>
#include <string_view>

#include "asm/context.hpp"
#include "asm/syntax.hpp"

namespace vcop::assembler {

/// What an expression may name where it stands.
struct Scope {
  isa::Dependencies allowed = isa::on_nothing;
  bool frames = false;         ///< only a DMA can reach them
  std::string_view element{};  ///< the index of `each`
  /// Whether CORE stays a formula even with one core, so that a `.const` is refused in the same places for
  /// any number of them.
  bool keeps_core = false;
};

/// The value of CORE or CORES. None for another name, or where the program has given it a meaning of its own.
std::optional<isa::Formula> predefined(std::string_view name, Context& context);

/// Throws base::Error for a wrong name or form. Faults of arithmetic wait until the value is evaluated.
isa::Formula bind(const Node& node, const Scope& scope, const Line& line, Context& context);

/// bind(), for a count or an index. A bare buffer's name there is the warning `address-as-number`.
isa::Formula bind_count(const Node& node, const Scope& scope, const Line& line, Context& context);

/// The buffer, frame or view that a node names.
isa::BufferId bind_buffer(const Node& node, const Line& line, Context& context);

}  // namespace vcop::assembler
