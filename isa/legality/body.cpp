// The rules for a command's instructions.

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/format.h>

#include "isa/issue.hpp"
#include "isa/legality.hpp"
#include "isa/legality/rules.hpp"
#include "isa/names.hpp"
#include "isa/table.hpp"

namespace vcop::isa {
namespace {

struct StageInfo {
  Stage id;
  int position;  ///< in a body
  std::string_view member;
};

constexpr auto stage_table = base::table<StageInfo>({
    {Stage::Setup, 1, "an init or a generator"},
    {Stage::Load, 2, "a load"},
    {Stage::Operate, 3, "an operation"},
    {Stage::Store, 4, "a store"},
});

/// Whether each number is one that the machine has, and the mnemonic one of the table's.
bool is_well_formed(const Instruction& instruction) {
  bool sound = true;
  const auto vector = [&](VReg v) { sound = sound && v.number < vector_count; };
  const auto parameter = [&](PReg p) { sound = sound && p.number < parameter_count; };
  const auto agen = [&](AReg a) { sound = sound && a.number < agen_count; };
  std::visit(Overloaded{
                 [&](const Init& i) { vector(i.target); },
                 [&](const Agen& i) {
                   agen(i.target);
                   std::ranges::for_each(i.increments, parameter);
                 },
                 [&](const Operation& i) {
                   std::ranges::for_each(i.operands, vector);
                   parameter(i.scale);
                 },
                 [&](const auto& i) {
                   parameter(i.base);
                   if constexpr (requires { i.agen; }) agen(i.agen);
                   if constexpr (requires { i.round_sat; }) parameter(i.round_sat);
                   if constexpr (requires { i.pattern; }) parameter(i.pattern);
                   if constexpr (requires { i.target; }) vector(i.target);
                   if constexpr (requires { i.source; }) vector(i.source);
                   if constexpr (requires { i.predicate; }) vector(i.predicate.value_or(VReg()));
                 },
             },
             instruction);
  return sound && (std::holds_alternative<Operation>(instruction) || find_form(mnemonic(instruction)));
}

class BodyCheck {
 public:
  enum class Coverage : std::uint8_t { Whole, Fragment };

  BodyCheck(std::span<const Statement> body, Coverage coverage, Findings findings)
      : body_(body), is_whole_(coverage == Coverage::Whole), findings_(findings) {}

  void run() {
    for (const Statement& statement : body_) {
      if (!is_well_formed(statement.instruction)) {
        findings_.malformed(statement.span, "an instruction has a form or a register that does not exist");
        return;
      }
      if (stage_of(statement.instruction) == Stage::Operate) {
        storable_ |= registers_written(statement.instruction);
      }
    }
    for (const Statement& statement : body_) {
      statement_ = &statement;
      check_order();
      if (const auto operand = memory_operand(statement.instruction)) check_even(operand->base, "a base");
      std::visit([&](const auto& instruction) { check(instruction); }, statement.instruction);
    }
  }

 private:
  void fail(std::string_view name, std::string_view word, std::string message,
            std::vector<base::Note> notes = {}) const {
    findings_.error(name, findings_.source.narrow(statement_->span, word), std::move(message),
                    std::move(notes));
  }

  std::string written(VReg v) const { return written_as(*statement_, v); }
  std::string shown(VReg v) const { return shown_as(*statement_, v); }
  base::Note note_at(const Statement& other, std::string message) const {
    return {std::move(message), findings_.source.place(other.span)};
  }

  void check_order() {
    const StageInfo& stage = base::row(stage_table, stage_of(statement_->instruction));
    const StageInfo& before = base::row(stage_table, std::exchange(stage_, stage.id));
    if (stage.position < before.position) {
      fail("stage-order", {}, fmt::format("{} cannot follow {}", stage.member, before.member),
           {{"a command is written in the order in which it runs: inits and generators, loads, operations, "
             "stores"}});
    }
  }

  void count(int& counter, int limit, std::string_view what) const {
    if (++counter != limit + 1) return;
    fail("too-many", {},
         fmt::format("a command has at most {} {}, and this is number {}", limit, what, counter),
         {{"split the work into two commands"}});
  }

  void check_even(PReg p, std::string_view what) const {
    if (p.is_even()) return;
    fail("odd-parameter", spelled(p),
         fmt::format("{} has 32 bits, so it needs an even parameter, not {}", what, spelled(p)));
  }

  /// Inits and loads each have their targets to themselves.
  void claim_targets() {
    for (VRegSet set = registers_written(statement_->instruction); set != 0; set &= set - 1) {
      const VReg v = lowest_in(set);
      if (const Statement* first = setters_[v.number]) {
        fail("duplicate-target", written(v),
             fmt::format("{} is already the target of an init or a load", shown(v)),
             {note_at(*first, "it is set here")});
        return;
      }
      setters_[v.number] = statement_;
    }
  }

  void check(const Init& init) {
    count(inits_, max_inits, "inits");
    claim_targets();
    if (init.source.number < parameter_count) {
      if (size_of(init.type) == 4) check_even(init.source, "the value");
    } else if (init.counter().value_or(loop_count) >= loop_count) {
      fail("bad-register", spelled(init.source),
           fmt::format("{} does not exist; an init reads P0 to P63, or a counter as P65 to P68",
                       spelled(init.source)));
    }
  }

  void check(const Agen& agen) {
    if (const Statement* first = std::exchange(agens_[agen.target.number], statement_)) {
      fail("duplicate-agen", spelled(agen.target), fmt::format("{} is set twice", spelled(agen.target)),
           {note_at(*first, "it is first set here")});
    }
  }

  void check(const Load& load) {
    count(loads_, max_loads, "loads");
    if (load.distribution == LoadDistribution::Cust) check_even(load.pattern, "a lane pattern");
    if (load.target.is_even()) {
      claim_targets();
    } else {
      fail("bad-register", written(load.target),
           fmt::format("a load needs an even register, not {}", shown(load.target)));
    }
  }

  void check(const Operation& operation) {
    count(operations_, max_operations, "operations");
    const auto results = std::ranges::count_if(info(operation.opcode).roles, writes);
    const VRegSet targets = registers_written(operation);
    if (std::popcount(targets) != results) {
      fail("duplicate-target", {}, fmt::format("both results go to {}", shown(lowest_in(targets))));
    }
    if (operation.paired && is_whole_) check_pair(operation);
  }

  void check_pair(const Operation& second) const {
    const auto* first =
        statement_ == body_.data() ? nullptr : std::get_if<Operation>(&(statement_ - 1)->instruction);
    if (first == nullptr) {
      fail("bad-pair", {}, "'||' needs an operation before it");
    } else if (first->paired) {
      fail("bad-pair", {}, "only two operations issue together, and the one before is already in a pair");
    } else if (!can_pair(*first, second)) {
      const VRegSet both = registers_written(*first) & registers_written(second);
      const VReg v = lowest_in(both != 0 ? both : registers_written(*first) & registers_read(second));
      fail("bad-pair", written(v),
           fmt::format("this operation {} {}, which the other of the pair writes",
                       both != 0 ? "writes" : "reads", shown(v)),
           {{"remove the '||', or pair two operations that do not depend on each other"}});
    }
  }

  void check(const Store& store) {
    count(stores_, max_stores, "stores");
    if (store.predicate && (store.predicate->number < 1 || store.predicate->number > 3)) {
      fail("bad-register", written(*store.predicate),
           fmt::format("a predicate is V1, V2 or V3, not {}", shown(*store.predicate)));
    }
    const bool interleaves = info(store.distribution).registers == 2;
    if (interleaves && !store.source.is_even()) {
      fail("bad-register", written(store.source),
           fmt::format("INTRLV stores an even register and the next, so it cannot start at {}",
                       shown(store.source)));
      return;
    }
    const VRegSet sources = set_of(store.source) | (interleaves ? set_of(store.source.next()) : 0);
    if (const VRegSet missing = sources & ~storable_; missing != 0 && is_whole_) {
      fail("bad-register", written(store.source),
           fmt::format("{} cannot be stored, because no operation of this command writes it",
                       shown(lowest_in(missing))),
           {{"a store reads V0 to V3, or the result of an operation; VMOV makes one"}});
    }
  }

  void check(const HistStore& /*store*/) const {}
  /// The loads that are wired to V0.
  void check(const auto& /*load*/) { claim_targets(); }

  std::span<const Statement> body_;
  bool is_whole_;
  Findings findings_;
  const Statement* statement_ = nullptr;
  Stage stage_ = Stage::Setup;
  VRegSet storable_ = 0b1111;
  std::array<const Statement*, vector_count> setters_{};
  std::array<const Statement*, agen_count> agens_{};
  int inits_ = 0;
  int loads_ = 0;
  int operations_ = 0;
  int stores_ = 0;
};

}  // namespace

void check_body(const Command& command, const base::Source& source, base::Diagnostics& found) {
  base::Diagnostics errors;
  BodyCheck(command.body, BodyCheck::Coverage::Whole, {source, errors}).run();
  if (errors.empty()) check_kind(command, {source, errors});
  found.insert(found.end(), errors.begin(), errors.end());
}

void check_fragment(std::span<const Statement> statements, const base::Source& source,
                    base::Diagnostics& found) {
  BodyCheck(statements, BodyCheck::Coverage::Fragment, {source, found}).run();
}

}  // namespace vcop::isa
