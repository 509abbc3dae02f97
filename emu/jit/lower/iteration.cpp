#include "emu/jit/lower/iteration.hpp"

#include "emu/jit/lower/instructions.hpp"

namespace vcop::emu::jit {
namespace {

/// The loops after whose steps an init or a load happens. Both also happen in the first iteration.
LoopSet triggers(const Pass& pass, const isa::Instruction& instruction) {
  if (const auto* load = std::get_if<isa::Load>(&instruction)) return pass.job.shape.moves[load->agen.number];
  return (1U << isa::first_loop_tested(std::get<isa::Init>(instruction).when)) - 1;
}

/// Calls `visit(instruction, site)` for each instruction of a kind.
template <class Kind, class Visit>
void for_each_site(const Pass& pass, Visit visit) {
  for (int site = 0; site < std::ssize(pass.job.sites); ++site) {
    const isa::Statement& statement = pass.job.command.body[pass.job.sites[site].statement];
    if (const auto* instruction = std::get_if<Kind>(&statement.instruction)) visit(*instruction, site);
  }
}

/// The inits and loads for whose triggers `happens` is true.
template <class Happens>
void lower_setup(Pass& pass, Happens happens) {
  for (const isa::Statement& statement : pass.job.command.body) {
    const auto* init = std::get_if<isa::Init>(&statement.instruction);
    if (init == nullptr || !happens(triggers(pass, *init))) continue;
    const std::optional<int> loop = init->counter();
    pass.write(init->target, loop ? pass.counter(*loop) : pass.parameter(init->source, init->type));
  }
  for_each_site<isa::Load>(pass, [&](const isa::Load& load, int site) {
    if (happens(triggers(pass, load))) lower_load(pass, load, site);
  });
}

/// All of an iteration that follows its plain loads. Whatever may leave comes before the first effect.
void lower_work(Pass& pass) {
  if (pass.job.command.kind == isa::CommandKind::Hist) {
    return for_each_site<isa::HistLoad>(
        pass, [&](const auto& load, int site) { lower_histogram(pass, load, site); });
  }
  for_each_site<isa::TableLoad>(pass, [&](const auto& load, int site) { lower_lookup(pass, load, site); });
  for_each_site<isa::ExpandLoad>(pass, [&](const auto& /*load*/, int site) { lower_expansion(pass, site); });
  for (const isa::Statement& statement : pass.job.command.body) {
    if (const auto* operation = std::get_if<isa::Operation>(&statement.instruction)) {
      lower_operation(pass, *operation);
    }
  }
  for_each_site<isa::Store>(pass, [&](const auto& store, int site) { check_store(pass, store, site); });

  for_each_site<isa::ExpandLoad>(pass, [&](const auto& /*load*/, int site) { finish_expansion(pass, site); });
  for_each_site<isa::Store>(pass, [&](const auto& store, int site) { make_store(pass, store, site); });
  for (std::size_t scope = 0; scope < pass.exits.size(); ++scope) {
    if (pass.exits[scope]) pass.build.effect(Op::Exit, {pass.exits[scope]}, 1 << scope);
  }
}

}  // namespace

void lower_head(Pass& pass, int level) {
  lower_setup(pass, [&](LoopSet loops) {
    const bool after_every_step = (loops & pass.loops()) == pass.loops();
    return !after_every_step && (level == Frame::first_level || (loops >> level & 1) != 0);
  });
  if (level != Frame::first_level) return;
  for_each_site<isa::Load>(pass, [&](const isa::Load& load, int site) {
    if (triggers(pass, load) == 0) narrow_still_load(pass, load, site);
  });
}

void lower_body(Pass& pass) {
  lower_setup(pass, [&](LoopSet loops) { return (loops & pass.loops()) == pass.loops(); });
  lower_work(pass);
  while (const std::optional<int> level = pass.step()) {
    lower_setup(pass, [&](LoopSet loops) { return (loops >> *level & 1) != 0; });
    lower_work(pass);
  }
}

}  // namespace vcop::emu::jit
