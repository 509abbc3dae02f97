#include <map>
#include <set>

#include <fmt/core.h>

#include "api/advice/ideas.hpp"
#include "api/advice/source_line.hpp"

namespace vcop::api {
namespace {

/// The cycles that a command has spent waiting for a port.
std::int64_t cycles_behind(const emu::Beats& beats, isa::Port port) {
  const auto number = static_cast<int>(port);
  return beats[emu::port_cause(number, true, false)] + beats[emu::port_cause(number, false, true)] +
         beats[emu::port_cause(number, true, true)];
}

}  // namespace

void suggest_placements(const isa::Program& program, const Statistics& statistics, Ideas& ideas) {
  std::map<isa::BufferId, std::int64_t> stakes;
  for (const emu::CommandStats& stats : statistics) {
    std::set<isa::BufferId> used;
    for (const isa::Statement& statement : stats.command->body) {
      if (statement.buffer) used.insert(*statement.buffer);
    }
    for (const isa::BufferId id : used)
      stakes[id] += cycles_behind(stats.beats, info(program[id].region()).port);
  }

  constexpr std::size_t region_field = 3;
  for (const auto& [id, stake] : stakes) {
    const isa::Buffer& buffer = program[id];
    // WBUF comes last, and so loses a tie: no tile can be moved through it.
    for (const isa::Port port : {isa::Port::IbufH, isa::Port::IbufL, isa::Port::Wbuf}) {
      SourceLine line(program.source, buffer.span);
      if (port == info(buffer.region()).port || !line.set_field(region_field, name(port))) continue;
      ideas.push_back({{fmt::format("move {} to {}", buffer.name, name(port)), {line.edit()}},
                       "place " + buffer.name,
                       stake});
    }
  }
}

}  // namespace vcop::api
