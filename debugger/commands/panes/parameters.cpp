#include <map>

#include <fmt/format.h>

#include "base/words.hpp"
#include "debugger/commands/panes/parts.hpp"

namespace vcop::debugger {
namespace {

/// Reads a command's parameters as the instructions that name them do.
class ParameterDecoder {
 public:
  struct Use {
    bool pair = false;
    std::vector<std::string> meanings;
  };

  ParameterDecoder(const isa::Program& program, const emu::CommandRun& run)
      : program_(program), parameters_(run.parameters) {
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      const std::int64_t trips = parameters_.trips(loop);
      note(isa::PReg(isa::first_block_parameter + loop),
           fmt::format("I{}: {}", loop + 1, base::counted(trips, "trip")));
    }
    for (const isa::Statement& statement : run.command->body) {
      if (const auto operand = isa::memory_operand(statement.instruction)) base(operand->base, statement);
      std::visit([&](const auto& instruction) { decode(instruction); }, statement.instruction);
    }
  }

  const std::map<int, Use>& uses() const { return uses_; }

 private:
  void note(isa::PReg p, std::string meaning, bool pair = false) {
    if (p.number < isa::first_block_parameter || p.number >= isa::parameter_count) return;
    Use& use = uses_[p.number];
    use.pair |= pair;
    if (std::ranges::find(use.meanings, meaning) == use.meanings.end()) {
      use.meanings.push_back(std::move(meaning));
    }
  }

  void base(isa::PReg p, const isa::Statement& statement) {
    const isa::Base base = isa::Base::decode(parameters_.pair(p));
    std::string text = program_.describe(base.address, statement.buffer);
    if (base.is_circular()) text += fmt::format(", in a ring of {} KB", base.ring_bytes() / 1024);
    note(p, text, true);
  }

  void round_sat(isa::PReg p, base::ElementType type) {
    const isa::RoundSat word = isa::RoundSat::decode(parameters_[p]);
    if (!word.problem().empty()) return note(p, word.problem());
    const std::string text = to_text(word, parameters_, type);
    note(p, text.empty() ? "neither rounds nor saturates" : text);
    const bool pair =
        word.saturation == isa::Saturation::Symmetric32 || word.saturation == isa::Saturation::Asymmetric32;
    for (int n = 0; n < word.bound_count(); n += pair ? 2 : 1) {
      note(isa::PReg(word.first_bound.number + n), fmt::format("a bound of P{}", p.number), pair);
    }
  }

  void decode(const isa::Init& init) {
    if (init.counter()) return;
    note(init.source, fmt::format("{} for V{}", parameters_.read(init.source, init.type), init.target.number),
         size_of(init.type) == 4);
  }
  void decode(const isa::Agen& agen) {
    for (int loop = 0; loop < isa::loop_count; ++loop) {
      const isa::PReg p = agen.increments[loop];
      note(p, fmt::format("A{} {:+} on I{}", agen.target.number, parameters_.read(p, base::ElementType::S16),
                          loop + 1));
    }
  }
  void decode(const isa::Load& load) {
    if (load.distribution != isa::LoadDistribution::Cust) return;
    std::string text = "lanes";
    for (int lane = 0; lane < isa::lane_count; ++lane) {
      text += fmt::format(" {}", parameters_.pair(load.pattern) >> 4 * lane & 15);
    }
    note(load.pattern, text, true);
  }
  void decode(const isa::Operation& operation) {
    const std::string text = to_text(isa::Scale::decode(parameters_[operation.scale]));
    note(operation.scale, text.empty() ? "does not scale" : text);
  }
  void decode(const isa::TableLoad& load) { round_sat(load.round_sat, load.type); }
  void decode(const isa::HistLoad& load) { round_sat(load.round_sat, load.type); }
  void decode(const isa::Store& store) { round_sat(store.round_sat, store.type); }
  void decode(const isa::ExpandLoad& /*load*/) {}
  void decode(const isa::HistStore& /*store*/) {}

  const isa::Program& program_;
  const isa::Parameters& parameters_;
  std::map<int, Use> uses_;
};

}  // namespace

Pane parameters_pane(const PaneContext& context, Size size) {
  const emu::CommandRun& run = context.view.run();
  if (run.command == nullptr) return empty_pane("Parameters", "No command has started.");
  const isa::Statement* statement = context.view.position().statement();
  const std::uint64_t named = statement != nullptr ? isa::parameters_named(statement->instruction) : 0;

  StyledLines rows;
  int focus = 0;
  const ParameterDecoder decoder(context.program(), run);
  for (const auto& [number, use] : decoder.uses()) {
    const bool is_named = (named >> number & 1) != 0;
    if (is_named) focus = static_cast<int>(rows.size());
    const isa::PReg p(number);
    StyledLine row(fmt::format("P{}", number), is_named ? Tone::Reading : Tone::Name);
    const std::string raw =
        use.pair ? fmt::format("{:08x}", run.parameters.pair(p)) : fmt::format("{:04x}", run.parameters[p]);
    row.pad(3).add(right_aligned(raw, 9, Tone::Faint));
    for (const std::string& meaning : use.meanings) {
      row.add(&meaning == use.meanings.data() ? " " : ", ").add(meaning);
    }
    rows.push_back(std::move(row));
  }
  Pane pane{"Parameters"};
  flow(pane, std::move(rows), size, 36, focus);
  return pane;
}

}  // namespace vcop::debugger
