// Candidates that move a buffer to another port.

#include <map>
#include <set>

#include <fmt/format.h>

#include "profile/advice/candidates.hpp"
#include "profile/advice/rebuild.hpp"
#include "profile/advice/source_line.hpp"

namespace vcop::profile {
namespace {

/// The cycles that a command has spent waiting for a port.
std::int64_t cycles_behind(const emu::Beats& beats, int port) {
  return beats[emu::port_cause(port, true, false)] + beats[emu::port_cause(port, false, true)] +
         beats[emu::port_cause(port, true, true)];
}

std::set<isa::BufferId> buffers_on(const isa::Program& program, const isa::Command& command, int port) {
  std::set<isa::BufferId> used;
  for (const isa::Statement& statement : command.body) {
    if (statement.buffer && emu::port_at(program[*statement.buffer].address) == port) {
      used.insert(*statement.buffer);
    }
  }
  return used;
}

std::vector<Change> moves_of(const isa::Program& program, const isa::Buffer& buffer) {
  constexpr std::size_t region_field = 3;
  std::vector<Change> moves;
  // WBUF comes last, and so loses a tie: no tile can be moved through it.
  for (const isa::Port port : {isa::Port::IbufH, isa::Port::IbufL, isa::Port::Wbuf}) {
    if (port == info(buffer.region()).port) continue;
    Change move{{fmt::format("move {} to {}", buffer.name, name(port))}};
    if (is_direct_run(program)) {
      move.places[buffer.name] = port;
    } else if (SourceLine line(program.source, buffer.span); line.set_field(region_field, name(port))) {
      move.edits.push_back(line.edit());
    } else {
      continue;
    }
    moves.push_back(std::move(move));
  }
  return moves;
}

}  // namespace

std::vector<Change> moves_off(const isa::Program& program, const isa::Command& command, int port) {
  std::vector<Change> moves;
  for (const isa::BufferId id : buffers_on(program, command, port)) {
    for (Change& move : moves_of(program, program[id])) moves.push_back(std::move(move));
  }
  return moves;
}

void suggest_placements(const isa::Program& program, const Statistics& statistics, Candidates& candidates) {
  std::map<isa::BufferId, std::int64_t> potential_gains;
  for (const emu::CommandStats& stats : statistics) {
    for (int port = 0; port < isa::port_count; ++port) {
      for (const isa::BufferId id : buffers_on(program, *stats.command, port)) {
        potential_gains[id] += cycles_behind(stats.beats, port);
      }
    }
  }
  for (const auto& [id, potential_gain] : potential_gains) {
    for (const Change& move : moves_of(program, program[id])) {
      candidates.push_back({move, "place " + program[id].name, potential_gain});
    }
  }
}

}  // namespace vcop::profile
