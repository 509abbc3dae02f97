#include "emu/checks/silicon.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

namespace vcop::emu {
namespace {

/// The only parameter pairs from which the chip reads the pattern of a custom load.
constexpr std::array pattern_parameters{isa::PReg(8), isa::PReg(16), isa::PReg(24)};

/// These warnings hold for every iteration, so they name none.
void warn_beyond_silicon(const Context& context, const isa::Statement& statement, std::string message,
                         std::string hint) {
  constexpr base::Warning warning = base::Warning::BeyondSilicon;
  if (!context.log.wants(statement, warning)) return;
  context.log.warn(
      statement, warning,
      context.program.source.diagnose(warning, statement.span, std::move(message), {{std::move(hint)}}));
}

}  // namespace

void check_against_silicon(const Context& context) {
  std::set<isa::PReg> patterns;
  for (const isa::Statement& statement : context.run.command->body) {
    const auto* store = std::get_if<isa::Store>(&statement.instruction);
    if (store != nullptr && store->predicate && store->distribution == isa::StoreDistribution::Intrlv) {
      warn_beyond_silicon(context, statement, "the chip cannot put a predicate on an INTRLV store",
                          "store each register by SKIP, the second one element further on");
    }
    const auto* load = std::get_if<isa::Load>(&statement.instruction);
    if (load == nullptr || load->distribution != isa::LoadDistribution::Cust) continue;
    if (patterns.insert(load->pattern).second && patterns.size() == pattern_parameters.size() + 1) {
      warn_beyond_silicon(context, statement,
                          "the chip has three CUST patterns in a command, and this is the fourth",
                          "split the work into two commands");
    }
    if (statement.pattern_is_raw && std::ranges::count(pattern_parameters, load->pattern) == 0) {
      warn_beyond_silicon(context, statement,
                          fmt::format("the chip reads a CUST pattern only from P8, P16 or P24, not from P{}",
                                      load->pattern.number),
                          "move it there, or write LANES: {...}");
    }
  }
}

}  // namespace vcop::emu
