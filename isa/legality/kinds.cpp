// What each kind of command may hold. TLU and HIST commands have a fixed shape.

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/words.hpp"
#include "isa/legality/rules.hpp"
#include "isa/table.hpp"

namespace vcop::isa {
namespace {

/// Whether two bases are the same parameters, or hold the same value in every run and tile.
bool same_base(const Command& command, PReg a, PReg b) {
  if (a == b) return true;
  const std::size_t size = command.block_size();
  if (size == 0 || command.parameters.size() != size * command.runs) return false;
  const std::size_t tiles = command.columns.empty() ? 1 : command.columns.front().values.size();
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    for (int run = 0; run < command.runs; ++run) {
      const Parameters parameters = command.initial_parameters(run, tile);
      if (parameters.pair(a) != parameters.pair(b)) return false;
    }
  }
  return true;
}

/// The names of the distributions that table commands may use, as "NPT or SKIP".
std::string for_table_commands(const auto& distributions, std::string_view suffix = {}) {
  std::vector<std::string> names;
  for (const auto& row : distributions) {
    if (row.in_table_commands) names.push_back(fmt::format("{}{}", row.name, suffix));
  }
  return base::listed(names, "or");
}

/// Reads a body from its first load on, and stops at the first thing that is out of place.
class KindCheck {
 public:
  KindCheck(const Command& command, Findings findings) : command_(command), findings_(findings) {
    while (next_ < command.body.size() && stage_of(command.body[next_].instruction) == Stage::Setup) ++next_;
  }

  void compute() const {
    for (const Statement& statement : command_.body) {
      const Instruction& i = statement.instruction;
      const bool lookup = std::holds_alternative<TableLoad>(i) || std::holds_alternative<ExpandLoad>(i);
      const bool histogram = std::holds_alternative<HistLoad>(i) || std::holds_alternative<HistStore>(i);
      if (!lookup && !histogram) continue;
      findings_.error("wrong-kind", statement.span,
                      fmt::format("{} needs a VLOOP {}, and this command is a VLOOP COMP", mnemonic(i),
                                  lookup ? "TLU" : "HIST"));
    }
  }

  bool lookup() {
    const auto* indices = take<Load>();
    if (indices == nullptr) return expected("a load of the indices into V2");
    if (indices->target != index_register) return wrong("a TLU command loads its indices into V2");
    if (!check_distribution(*indices)) return false;
    if (take<ExpandLoad>() == nullptr && take<TableLoad>() == nullptr) return expected("a VTLD or a VLD_EXP");
    const auto* store = take<Store>();
    if (store == nullptr) return expected("a store of V0");
    if (store->source != table_register) return wrong("a TLU command stores V0");
    if (!info(store->distribution).in_table_commands || store->when != Condition::Always) {
      return wrong(
          fmt::format("a TLU command stores by {}", for_table_commands(store_distributions(), "_ALWS")));
    }
    if (store->predicate && store->predicate != index_register) {
      return wrong("the store of a TLU command may have only V2, the indices, as its predicate");
    }
    return ends();
  }

  bool histogram() {
    VRegSet set = 0;
    const Statement* weight = nullptr;
    while (const auto* load = take<Load>()) {
      if (load->target != index_register && load->target != weight_register) {
        return wrong("a HIST command loads only V2, the data, and V4, the weight");
      }
      if (!check_distribution(*load)) return false;
      if (load->target == weight_register) weight = &last();
      set |= set_of(load->target);
    }
    if ((set & set_of(index_register)) == 0) return expected("a load of the data into V2");
    if (weight == nullptr && !initialises(weight_register)) {
      return expected("a VINIT or a load of the weight into V4");
    }

    const auto* bins = take<HistLoad>();
    if (bins == nullptr) return expected("a VHLD");
    if (weight != nullptr && !check_weight(*weight, bins->type)) return false;
    const auto* add = take<Operation>();
    if (add == nullptr) return expected("VADD V0, V4, V0");
    if (add->opcode != Opcode::Add ||
        add->operands != std::array{table_register, weight_register, table_register}) {
      return wrong("the one operation of a HIST command is VADD V0, V4, V0");
    }
    const auto* store = take<HistStore>();
    if (store == nullptr) return expected("a VHST");
    return check_agreement(*bins, *store) && ends();
  }

 private:
  template <class Kind>
  const Kind* take() {
    const Kind* found =
        next_ < command_.body.size() ? std::get_if<Kind>(&command_.body[next_].instruction) : nullptr;
    if (found != nullptr) ++next_;
    return found;
  }
  const Statement& last() const { return command_.body[next_ - 1]; }

  bool fail(base::Span span, std::string message) const {
    if (command_.kind == CommandKind::Tlu) {
      return findings_.error(
          "bad-lookup", span, std::move(message),
          {{"a TLU command is a load into V2, a VTLD or VLD_EXP into V0, and a store of V0"}});
    }
    return findings_.error("bad-histogram", span, std::move(message),
                           {{"a HIST command sets V2 and V4, and then has VHLD, VADD V0, V4, V0 and VHST"}});
  }
  bool wrong(std::string message) const { return fail(last().span, std::move(message)); }
  bool expected(std::string_view what) const {
    if (next_ == command_.body.size()) {
      return fail(command_.span, fmt::format("this {} command lacks {}", name(command_.kind), what));
    }
    const Statement& found = command_.body[next_];
    return fail(found.span, fmt::format("expected {}, not {}", what, mnemonic(found.instruction)));
  }
  bool ends() const { return next_ == command_.body.size() || expected("the end of the command"); }

  bool initialises(VReg v) const {
    return std::ranges::any_of(command_.body, [&](const Statement& statement) {
      const auto* init = std::get_if<Init>(&statement.instruction);
      return init != nullptr && init->target == v;
    });
  }

  bool check_distribution(const Load& load) const {
    const LoadDistributionInfo& row = info(load.distribution);
    return row.in_table_commands ||
           wrong(fmt::format("a {} command loads by {}, not by {}", name(command_.kind),
                             for_table_commands(load_distributions()), row.name));
  }

  bool check_weight(const Statement& load, base::ElementType bins) const {
    const base::ElementType weight = std::get<Load>(load.instruction).type;
    return (is_signed(weight) == is_signed(bins) && size_of(weight) <= size_of(bins)) ||
           fail(load.span,
                fmt::format("a weight must have the signedness of its bins and be no wider, but this is {} "
                            "and they are {}",
                            name(weight), name(bins)));
  }

  bool check_agreement(const HistLoad& load, const HistStore& store) const {
    const auto differ = [&](std::string_view what) {
      return wrong(fmt::format("VHST and VHLD differ in {}", what));
    };
    if (size_of(load.type) != size_of(store.type)) return differ("the size of a bin");
    if (load.tables != store.tables) return differ("the number of histograms");
    if (load.agen != store.agen) return differ("their generator");
    return same_base(command_, load.base, store.base) || differ("their base");
  }

  const Command& command_;
  Findings findings_;
  std::size_t next_ = 0;
};

}  // namespace

void check_kind(const Command& command, Findings findings) {
  KindCheck check(command, findings);
  if (command.kind == CommandKind::Comp) check.compute();
  if (command.kind == CommandKind::Tlu) check.lookup();
  if (command.kind == CommandKind::Hist) check.histogram();
}

}  // namespace vcop::isa
