// Instruction selection for the statements that touch no memory: inits, copies and operations.
#pragma once

#include "kernelc/lower/command_builder.hpp"
#include "kernelc/lower/context.hpp"

namespace vcop::kernelc {

/// An assignment to a vector or a pair that is no load. Each function throws base::Error unless the statement
/// is one instruction that may stand where it does.
void lower_vector_assignment(const ast::Assignment& assignment, base::Span span, CommandBuilder& command,
                             KernelContext& context);
/// `(a, b).method();`
void lower_in_place(const ast::Expression& method, base::Span span, CommandBuilder& command,
                    KernelContext& context);
/// `if (condition) v = w;`
void lower_conditional_copy(const ast::ConditionalAssignment& copy, base::Span span, CommandBuilder& command,
                            KernelContext& context);

/// `target = source`, in the iterations where the condition holds.
ir::Operation make_copy(ir::VectorId source, ir::VectorId target, isa::Condition when);

}  // namespace vcop::kernelc
