// Table commands: their markers, and the fixed shapes of their bodies.
#pragma once

#include <optional>

#include "kernelc/lower/command_builder.hpp"
#include "kernelc/lower/context.hpp"

namespace vcop::kernelc {

/// None unless the call is `_LOOKUP`, `_EXPAND` or `_HISTOGRAM`. Throws base::Error if its arguments are
/// wrong.
std::optional<Marker> lower_marker(const ast::Expression& call, KernelContext& context);

/// The marker that a table access needs. Throws base::Error if there is none, or if the access is misplaced.
const Marker& expect_marker(Marker::Kind kind, const ast::Expression& access, const CommandBuilder& command);

/// Throws base::Error unless the body is what the command's marker asks for.
void check_table_body(const CommandBuilder& command, const Scope& scope);

/// Warns if the host would store another number of lanes. `is_table_store` is for `table_npt` and
/// `table_skip`.
void compare_lanes_with_host(const Marker& marker, bool is_table_store, base::Span store,
                             base::Reporter& reporter);

}  // namespace vcop::kernelc
