#include "link/warnings.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "isa/names.hpp"

namespace vcop::link {
namespace {

class Warner {
 public:
  Warner(const isa::Command& command, const UnlinkedCommand& unlinked, const FormulaTable& table,
         base::Reporter& reporter)
      : command_(command), unlinked_(unlinked), table_(table), reporter_(reporter) {}

  void check_parameters(const ParameterUse& use) const {
    const isa::Statement& statement = command_.body[use.statement];
    if (const int loop = use.named ? use.named->number - isa::first_block_parameter : -1;
        loop >= 0 && loop < isa::loop_count) {
      warn(statement, base::Warning::LoopEndOperand, use.span,
           fmt::format("P{} is the trip count of {}, less one, and is used here as an operand",
                       use.named->number, loop_names[loop]),
           {{"P0 is always 0, and P6 to P63 are free"}});
    }
    for (int p = isa::first_free_parameter; p < isa::parameter_count && use.reads.any(); ++p) {
      if (!use.reads[p] || unlinked_.is_set(p)) continue;
      const bool is_bound = !use.named || !span_of_parameters(use.named->number, use.width)[p];
      warn(statement, base::Warning::UnsetParam, use.span,
           fmt::format("P{}{} is never set, so it reads 0", p,
                       is_bound ? ", a bound of this saturation," : ""),
           {{use.width == 2 ? fmt::format("set the pair with .param32 P{} = ...", use.named->number)
                            : fmt::format("set it with .param P{} = ...", p)}});
      return;
    }
  }

  void check_generator(const isa::Statement& statement) const {
    const auto operand = isa::memory_operand(statement.instruction);
    const bool is_plain = std::holds_alternative<isa::Load>(statement.instruction) ||
                          std::holds_alternative<isa::Store>(statement.instruction);
    if (!is_plain || !operand->agen || unlinked_.increment(command_, *operand->agen, 0) != nullptr) return;
    const std::string name = fmt::format("A{}", operand->agen->number);
    warn(statement, base::Warning::UnsetAgen, reporter_.source().narrow(statement.span, name),
         fmt::format("{} has no VAGEN, so it stands still", name),
         {{fmt::format("if that is meant, write VAGEN {}", name)}});
  }

  void check_registers(const isa::Statement& statement, isa::VRegSet written) const {
    const isa::VRegSet unset = isa::registers_read(statement.instruction) & ~written;
    if (unset == 0) return;
    const isa::VReg v = isa::lowest_in(unset);
    warn(statement, base::Warning::UnsetRegister, at(statement, v),
         fmt::format("{} is read, but no instruction of this or an earlier command writes it",
                     shown_as(statement, v)),
         {});
  }

  /// Kernel-C's V0 to V15 last from kernel to kernel, so only the whole program shows that nothing set one.
  /// `written` has the registers that are set before the statement. A conditional copy may read nothing in
  /// the first iteration, so it is not checked.
  void check_named_vectors(const isa::Statement& statement, isa::VRegSet& written) const {
    const auto* operation = std::get_if<isa::Operation>(&statement.instruction);
    if (operation != nullptr && operation->opcode == isa::Opcode::Cmov) return;
    for (const isa::RegisterName& vector : statement.names) {
      const bool reads_named = !vector.is_result && vector.name == isa::spelled(vector.target);
      if (!reads_named || (written & set_of(vector.target)) != 0) continue;
      written |= set_of(vector.target);  // one warning is enough
      warn(statement, base::Warning::HostDiffers, reporter_.source().narrow(statement.span, vector.name),
           fmt::format("'{}' is read before anything sets it", vector.name),
           {{"it holds whatever its register held, where TI's host emulation has 0"}});
    }
  }

  void check_load(const isa::Statement& statement, const isa::Load& load) {
    const isa::VRegSet loaded = isa::registers_written(load);
    for (const isa::Statement& other : command_.body) {
      const isa::VRegSet changed = isa::registers_written(other.instruction) & loaded;
      if (!std::holds_alternative<isa::Operation>(other.instruction) || changed == 0 ||
          other.allowed.contains(base::Warning::LoadClobbered)) {
        continue;
      }
      const isa::VRegSet replaced = changed & ~isa::registers_read(other.instruction);
      const isa::VReg v = isa::lowest_in(replaced != 0 ? replaced : changed);
      const auto [known, is_new] = missed_reloads_.try_emplace({load.agen.number, replaced == 0});
      if (is_new) known->second = missed_reload(load.agen, replaced == 0);
      const std::string& cause = known->second;
      if (cause.empty()) continue;
      warn(statement, base::Warning::LoadClobbered, at(statement, v),
           fmt::format("{} is not loaded again {}, so it keeps an operation's result", shown_as(statement, v),
                       cause),
           {{replaced != 0 ? "this overwrites it" : "this adds to it", at(other, v)},
            {"a load is repeated only when its generator moves"}});
      return;
    }
  }

 private:
  /// When and why a load is not repeated; empty if it always is. An accumulator is meant to miss loads, so
  /// for one, only a miss that the strides do not ask for counts.
  std::string missed_reload(isa::AReg agen, bool accumulates) const {
    isa::Formula strided;  // whether this loop, or one inside it, has a stride
    for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
      const ParameterUse* use = unlinked_.increment(command_, agen, loop);
      if (use != nullptr && use->stride) strided = either(strided, *use->stride);
      const isa::Formula steps = unlinked_.patches[loop] ? 1 : greater(unlinked_.trips(loop), 1);
      const isa::Formula misses = both(steps, equal(use != nullptr ? unlinked_.value_of(*use) : 0, 0));
      if (!table_.any(both(accumulates ? strided : 1, misses))) continue;
      return fmt::format("when {} steps, because the increment of A{} {} 0", loop_names[loop], agen.number,
                         table_.any(strided) ? "happens to be" : "is");
    }
    return {};
  }

  base::Span at(const isa::Statement& statement, isa::VReg v) const {
    return reporter_.source().narrow(statement.span, written_as(statement, v));
  }

  void warn(const isa::Statement& statement, base::Warning warning, base::Span span, std::string message,
            const std::vector<base::Remark>& notes) const {
    if (!statement.allowed.contains(warning)) reporter_.warn(warning, span, std::move(message), notes);
  }

  const isa::Command& command_;
  const UnlinkedCommand& unlinked_;
  const FormulaTable& table_;
  base::Reporter& reporter_;
  /// What missed_reload() has given, since it looks at every tile.
  std::map<std::pair<int, bool>, std::string> missed_reloads_;
};

}  // namespace

void warn_about(const isa::Command& command, const UnlinkedCommand& unlinked, const FormulaTable& table,
                isa::VRegSet& written, base::Reporter& reporter) {
  Warner warner(command, unlinked, table, reporter);
  for (const isa::Statement& statement : command.body) {
    if (command.origin) warner.check_named_vectors(statement, written);
    written |= isa::registers_written(statement.instruction);
  }
  if (command.origin) return;  // the compiler gives the other warnings
  for (const ParameterUse& use : unlinked.uses) warner.check_parameters(use);
  for (const isa::Statement& statement : command.body) {
    warner.check_generator(statement);
    warner.check_registers(statement, written);
    if (const auto* load = std::get_if<isa::Load>(&statement.instruction)) {
      warner.check_load(statement, *load);
    }
  }
}

}  // namespace vcop::link
