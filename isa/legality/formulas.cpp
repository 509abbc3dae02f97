// The rules for the formulas that a program leaves to the scalar core.

#include <algorithm>

#include "base/warning.hpp"
#include "isa/legality/rules.hpp"

namespace vcop::isa {

bool FormulaRules::accept(const Formula& formula) const {
  const Formula::Node* node = formula.node();
  if (node == nullptr) return true;
  if ((node->dependencies & ~allowed) != 0 || node->size > max_formula_size) return false;
  const auto subscripts = node->operands.size();
  const auto which = static_cast<std::size_t>(node->which);
  bool sound = true;
  if (node->source == on_tile) sound = block != nullptr && which < block->counters.size();
  if (node->source == on_memory) sound = which < base::machine_types.size() && subscripts == 1;
  if (node->source == on_frame) {
    sound = which < program.buffers.size() && !program.buffers[which].is_local() &&
            subscripts == program.buffers[which].shape.size();
  }
  return sound &&
         std::ranges::all_of(node->operands, [&](const Formula& operand) { return accept(operand); });
}

bool FormulaRules::accept(const Assertion& assertion) const {
  return assertion.text.size() == assertion.values.size() + 1 && accept(assertion.holds) &&
         (assertion.kind != Assertion::Kind::Warning || base::find_warning(assertion.name)) &&
         std::ranges::all_of(assertion.values, [&](const Formula& value) { return accept(value); });
}

}  // namespace vcop::isa
