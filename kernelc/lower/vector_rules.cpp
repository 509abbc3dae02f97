#include "kernelc/lower/vector_rules.hpp"

#include <variant>

#include "isa/table.hpp"

namespace vcop::kernelc {

void VectorRules::follow(const ir::Statement& statement, bool is_innermost) {
  using Setter = History::Setter;
  const base::Span span = statement.span;
  is_innermost_ = is_innermost;
  std::visit(isa::Overloaded{
                 [](const isa::Agen&) {},
                 [&](const ir::Init& init) { set_early(init.target, Setter::Init, span); },
                 [&](const ir::Load& load) {
                   set_early(load.target, Setter::Load, span);
                   if (!load.second) return;
                   set_early(*load.second, Setter::Load, span);
                   pair(load.target, {0, std::nullopt, span});
                   pair(*load.second, {1, std::nullopt, span});
                 },
                 [&](const ir::Lookup& lookup) {
                   read(lookup.index, span);
                   set(lookup.result, Setter::Operation, span);
                 },
                 [&](const ir::HistogramUpdate& update) {
                   read(update.index, span);
                   read(update.weight, span);
                   set(update.result, Setter::Operation, span);
                 },
                 [&](const ir::Operation& operation) { follow(operation, span); },
                 [&](const ir::Store& store) { follow(store, span); },
             },
             statement.action);
}

void VectorRules::end_command() {
  for (const auto& [vector, history] : command_) {
    if (history.read_too_soon && history.setter == History::Setter::Operation) {
      reporter_.warn(
          base::Warning::HostDiffers, *history.read_too_soon,
          fmt::format("{} keeps its value from trip to trip, but TI's host emulation clears it on each",
                      scope_.quote(vector)),
          {{"it is declared inside the loop; declare it outside", scope_.vectors()[vector].span}});
    }
    // The next iteration reads it again, with nothing to set it first.
    const auto overwritten = overwritten_on_host_.find(vector);
    if (overwritten != overwritten_on_host_.end() && history.is_read_innermost && !history.is_set_innermost) {
      warn_overwritten(vector, overwritten->second, {});
      overwritten_on_host_.erase(overwritten);
    }
  }
  command_.clear();
}

void VectorRules::follow(const ir::Operation& operation, base::Span span) {
  const isa::OperationInfo& row = info(operation.instruction.opcode);
  const bool is_copy = operation.instruction.opcode == isa::Opcode::Cmov;
  for (int n = 0; n < row.operand_count(); ++n) {
    if (isa::reads(row.roles[n]) && !(is_copy && isa::writes(row.roles[n]))) {
      read(operation.operands[n], span);
    }
  }
  for (int n = 0; n < row.operand_count(); ++n) {
    if (operation.results[n]) overwritten_on_host_[operation.operands[n]] = span;
  }
  for (int n = 0; n < row.operand_count(); ++n) {
    if (!isa::writes(row.roles[n])) continue;
    set(operation.results[n].value_or(operation.operands[n]), History::Setter::Operation, span,
        operation.instruction.when);
  }
}

void VectorRules::follow(const ir::Store& store, base::Span span) {
  for (const std::optional<ir::VectorId>& vector :
       {std::optional(store.source), store.second, store.predicate, store.offsets}) {
    if (!vector) continue;
    read(*vector, span);
    command_[*vector].stored = span;
  }
  if (!store.second) return;
  const History& first = command_[store.source];
  const History& second = command_[*store.second];
  if (first.setter == History::Setter::Load && second.setter == History::Setter::Load &&
      !(first.pairing && second.pairing && first.set == second.set)) {
    throw base::Error("bad-register", span,
                      fmt::format("{} and {} come from two loads, so they cannot be stored as a pair",
                                  scope_.quote(store.source), scope_.quote(*store.second)),
                      {"both loads need even registers, and a pair needs neighbours; copy the second to "
                       "another vector first"});
  }
  pair(store.source, {0, store.second, span});
  pair(*store.second, {1, store.source, span});
}

void VectorRules::read(ir::VectorId vector, base::Span span) {
  History& history = command_[vector];
  if (!history.read) history.read = span;
  history.is_read_innermost = history.is_read_innermost || is_innermost_;
  if (history.declared_in && !history.is_set_each_trip && !history.read_too_soon) {
    history.read_too_soon = span;
  }
  if (const auto overwritten = overwritten_on_host_.find(vector); overwritten != overwritten_on_host_.end()) {
    warn_overwritten(vector, span, overwritten->second);
    overwritten_on_host_.erase(overwritten);
  }
}

void VectorRules::set(ir::VectorId vector, History::Setter setter, base::Span span, isa::Condition when) {
  History& history = command_[vector];
  if (history.stored) {
    throw base::Error(
        "stage-order", span, fmt::format("{} is set after a store has used it", scope_.quote(vector)),
        {{"stores all come last, so this one would see the new value; set another vector instead",
          *history.stored}});
  }
  history.setter = setter;
  history.set = span;
  history.pairing.reset();
  history.is_set_innermost = history.is_set_innermost || is_innermost_;
  if (history.declared_in && isa::first_loop_tested(when) > *history.declared_in) {
    history.is_set_each_trip = true;
  }
  overwritten_on_host_.erase(vector);
}

void VectorRules::set_early(ir::VectorId vector, History::Setter setter, base::Span span) {
  using Setter = History::Setter;
  const History before = command_[vector];
  const std::string_view what = setter == Setter::Load ? "load" : "init";
  if (before.setter != Setter::None && (before.setter != Setter::Init || setter != Setter::Load)) {
    throw base::Error(
        "stage-order", span,
        fmt::format("this {} sets {}, which the command has already set", what, scope_.quote(vector)),
        {{"inits and loads all come first, so each needs a vector of its own", before.set}});
  }
  set(vector, setter, span);
  if (!before.read) return;
  command_[vector].read_too_soon.reset();
  reporter_.warn(
      base::Warning::HostDiffers, *before.read,
      fmt::format("this reads the new value of {}, but TI's host emulation reads the old one",
                  scope_.quote(vector)),
      {{fmt::format("the machine runs this {} first; to keep the old value, copy it at the end of the loop",
                    what),
        span}});
}

void VectorRules::pair(ir::VectorId vector, const Pairing& pairing) {
  std::optional<Pairing>& known = command_[vector].pairing;
  if (known &&
      (known->side != pairing.side || (known->stored_with && known->stored_with != pairing.stored_with))) {
    throw base::Error("bad-register", pairing.span,
                      fmt::format("{} belongs to one pair, on one side", scope_.quote(vector)),
                      {{"it is already in this pair; copy it to another vector first", known->span}});
  }
  known = pairing;
}

void VectorRules::warn_overwritten(ir::VectorId vector, base::Span read, base::Span method) {
  reporter_.warn(
      base::Warning::HostDiffers, read,
      fmt::format(
          "{} is read again after '(d, e) = (a, b).method()', which overwrites it in TI's host emulation",
          scope_.quote(vector)),
      {{"the machine leaves it unchanged; give the method a copy of it", method}});
}

}  // namespace vcop::kernelc
