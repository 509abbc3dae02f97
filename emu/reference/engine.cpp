#include "emu/reference/engine.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "emu/reference/addressing.hpp"
#include "emu/reference/memory_access.hpp"
#include "emu/reference/operations.hpp"
#include "emu/timing/access_timer.hpp"
#include "isa/table.hpp"

namespace vcop::emu::reference {
namespace {

/// The lanes that are not 0.
isa::LaneMask true_lanes(const isa::Lanes& lanes) {
  unsigned mask = 0;
  for (int k = 0; k < isa::lane_count; ++k) mask |= (lanes[k] != 0 ? 1U : 0U) << k;
  return static_cast<isa::LaneMask>(mask);
}

void set_lanes(isa::Lanes& lanes, const std::int64_t* values) {
#pragma GCC unroll 8
  for (int k = 0; k < isa::lane_count; ++k) lanes[k] = values[k];
}

/// Executes one instruction. Whatever can fault comes before the first change.
class Execution {
 public:
  Execution(const Context& context, const isa::Statement& statement)
      : context_(context), statement_(statement), machine_(context.machine), run_(context.run) {}

  void operator()(const isa::Agen& /*agen*/) const {}

  void operator()(const isa::Init& init) const {
    const std::optional<int> loop = init.counter();
    machine_[init.target].fill(loop ? run_.counters[*loop] : run_.parameters.read(init.source, init.type));
  }

  void operator()(const isa::Load& load) const {
    if (!check_base(load.base)) return;
    const Cursor from = cursor(load.base, run_.agens[load.agen.number]);
    MemoryAccess memory(context_, statement_, load.type, false);
    address_load(memory.access, from, load, run_.parameters);
    if (!memory.admit_consecutive(from.base)) return;

    memory.read();
    auto& values = memory.access.values;
    if (load.distribution == isa::LoadDistribution::Nbits) {
      for (int k = 0; k < isa::lane_count; ++k) {
        values[k] = (values[k] >> k & 1) * (is_signed(load.type) ? -1 : 1);
      }
    }
    memory.announce();
    set_lanes(machine_[load.target], values.data());
    if (info(load.distribution).registers == 2) {
      set_lanes(machine_[load.target.next()], &values[isa::lane_count]);
    }
  }

  void operator()(const isa::TableLoad& load) const {
    MemoryAccess memory(context_, statement_, load.type, false);
    if (reach_tables(memory, load, load.points, load.tables > 1)) gather(memory);
  }

  void operator()(const isa::ExpandLoad& load) const {
    if (!check_base(load.base)) return;
    const Cursor from = cursor(load.base, pointer());
    MemoryAccess memory(context_, statement_, load.type, false);
    address_stream(memory.access, from, true_lanes(machine_[isa::index_register]));
    if (!memory.admit_elements(from.base)) return;
    gather(memory);
    pointer() += memory.access.span;
  }

  void operator()(const isa::HistLoad& load) const {
    MemoryAccess memory(context_, statement_, load.type, false);
    if (!reach_tables(memory, load, 1, true)) return;
    memory.warn_of_unset_bins();
    gather(memory);
  }

  void operator()(const isa::Operation& operation) const {
    const isa::Scale scale = isa::Scale::decode(run_.parameters[operation.scale]);
    if (scale.mode != isa::Rounding::None && info(operation.opcode).multiplies() &&
        !accept("RND", operation.scale, scale.multiply_problem())) {
      return;
    }
    if (operation.opcode == isa::Opcode::ExitNz && machine_[operation.operands[0]][0] != 0) {
      if (run_.exit != isa::ExitScope::Repeat) run_.exit = operation.scope;
    }
    if (operation.opcode != isa::Opcode::Cmov || run_.holds(operation.when)) {
      operate(operation, scale, machine_.vectors);
    }
  }

  void operator()(const isa::Store& store) const {
    const isa::StoreDistributionInfo& row = info(store.distribution);
    const bool collates = row.layout == isa::Layout::Packed;
    if (!check_base(store.base)) return;
    const Cursor to = cursor(store.base, collates ? pointer() : run_.agens[store.agen.number]);
    MemoryAccess memory(context_, statement_, store.type, true);
    const std::span values(memory.access.values.data(), row.registers * isa::lane_count);
    std::memcpy(values.data(), &machine_[store.source], sizeof(isa::Lanes));
    if (row.registers == 2) {
      std::memcpy(&values[isa::lane_count], &machine_[store.source.next()], sizeof(isa::Lanes));
    }
    if (!round_and_saturate(values, store.round_sat, store.type)) return;

    const isa::LaneMask mask = store.predicate ? true_lanes(machine_[*store.predicate]) : 0xFF;
    address_store(memory.access, to, store.distribution, run_.command->stored_lanes(), mask,
                  machine_[isa::scatter_register]);
    const bool one_by_one = row.layout != isa::Layout::Consecutive;
    if (!(one_by_one ? memory.admit_elements(to.base) : memory.admit_consecutive(to.base))) return;
    if (store.distribution == isa::StoreDistribution::Pdda) memory.warn_of_bank_conflict();
    memory.announce();
    memory.write();
    if (collates) pointer() += memory.access.span;
  }

  void operator()(const isa::HistStore& /*store*/) const {
    const isa::HistLoad& bins = *run_.command->find<isa::HistLoad>();
    MemoryAccess memory(context_, statement_, bins.type, true);
    if (!reach_tables(memory, bins, 1, true)) return;
    const std::span sums(memory.access.values.data(), isa::lane_count);
    std::ranges::copy(machine_[isa::table_register], sums.begin());
    memory.announce();
    for (std::int64_t& sum : sums) sum = std::clamp(sum, min_of(bins.type), max_of(bins.type));
    memory.write();
  }

 private:
  /// The pointer of this COLLAT or EXP.
  isa::Address& pointer() const { return run_.pointers[run_.next]; }

  /// Faults unless `problem` is empty.
  bool accept(std::string_view field, isa::PReg p, const std::string& problem) const {
    if (problem.empty()) return true;
    context_.fault(
        statement_, "bad-parameter", problem,
        {.hint = fmt::format("{} is P{}, which holds {:#06x}", field, p.number, run_.parameters[p])});
    return false;
  }

  Cursor cursor(isa::PReg base, std::int64_t offset) const {
    return {isa::Base::decode(run_.parameters.pair(base)), offset};
  }

  bool check_base(isa::PReg p) const {
    const int code = isa::Base::decode(run_.parameters.pair(p)).circular_code;
    return code <= isa::Base::max_circular_code || reject_base(p, code);
  }

  [[gnu::cold]] bool reject_base(isa::PReg p, int code) const {
    return accept("the base's high half", p.next(),
                  fmt::format("circular-buffer code {} does not exist; the codes are 0 to 6", code));
  }

  bool round_and_saturate(std::span<std::int64_t> values, isa::PReg p, base::ElementType type) const {
    if (run_.parameters[p] == 0) return true;
    const isa::RoundSat word = isa::RoundSat::decode(run_.parameters[p]);
    if (!accept("RND_SAT", p, word.problem())) return false;
    for (std::int64_t& value : values) value = scaled(value, word.scale);
    if (word.saturation == isa::Saturation::None) return true;
    const isa::Bounds bounds = word.bounds(run_.parameters, type);
    for (std::int64_t& value : values) value = saturated(value, bounds);
    return true;
  }

  /// Addresses and admits the entries that V2 picks. `load` is a VTLD or a VHLD.
  bool reach_tables(MemoryAccess& memory, const auto& load, int points, bool must_align) const {
    const Cursor table = cursor(load.base, run_.agens[load.agen.number]);
    isa::Lanes indices = machine_[isa::index_register];
    if (!check_base(load.base) || !round_and_saturate(indices, load.round_sat, load.type)) return false;
    if (const isa::Address past = table.at() & (isa::line_bytes - 1); must_align && past != 0) {
      context_.fault(
          statement_, "misaligned",
          fmt::format("{} must start on a multiple of 32 bytes, and these start {} past one",
                      run_.command->kind == isa::CommandKind::Hist ? "bins" : "parallel tables", past),
          {.address = table.at()});
      return false;
    }
    address_tables(memory.access, table, load.tables, points, indices);
    return memory.admit_table(table.base, load.tables, points, indices);
  }

  /// Loads the enabled lanes of V0, and clears the others.
  void gather(MemoryAccess& memory) const {
    memory.read();
    memory.announce();
    for (int k = 0; k < isa::lane_count; ++k) {
      machine_[isa::table_register][k] = memory.access.is_enabled(k) ? memory.access.values[k] : 0;
    }
  }

  const Context& context_;
  const isa::Statement& statement_;
  Machine& machine_;
  CommandRun& run_;
};

/// `statement` is the one that the run stands before. False after a fault.
bool execute(const Context& context, const isa::Statement& statement) {
  for (Observer* observer : context.observers) observer->executing(context, statement);
  std::visit(Execution(context, statement), statement.instruction);
  if (context.log.faulted()) return false;
  for (Observer* observer : context.observers) observer->executed(context, statement);
  return true;
}

std::span<const isa::Statement> rest_of_body(const CommandRun& run) {
  return std::span(run.command->body).subspan(run.next);
}

void end_iteration(const Context& context) {
  if (context.timer != nullptr) context.timer->end_iteration();
  for (Observer* observer : context.observers) observer->iteration_ended(context);
  context.run.end_iteration();
  if (!context.run.done && context.run.iterations >= context.run.allowance) context.fault_iteration_limit();
}

bool is_running(const Context& context) { return !context.run.done && !context.log.faulted(); }

}  // namespace

void settle(const Context& context) {
  while (is_running(context)) {
    for (const isa::Statement& statement : rest_of_body(context.run)) {
      if (context.run.happens(statement.instruction)) return;
      ++context.run.next;
    }
    end_iteration(context);
  }
}

void step(const Context& context) {
  settle(context);
  if (!is_running(context) || !execute(context, rest_of_body(context.run).front())) return;
  ++context.run.next;
  settle(context);
}

void run(const Context& context, std::uint64_t iterations) {
  for (; iterations != 0 && is_running(context); --iterations) {
    for (const isa::Statement& statement : rest_of_body(context.run)) {
      if (context.run.happens(statement.instruction) && !execute(context, statement)) return;
      ++context.run.next;
    }
    end_iteration(context);
  }
}

}  // namespace vcop::emu::reference
