#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "profile/advice/candidates.hpp"
#include "profile/advice/source_line.hpp"

namespace vcop::profile {
namespace {

constexpr std::size_t shape_field = 2;

/// The buffer that a command loads its scatters' offsets from, if it has one.
const isa::Buffer* offset_table(const isa::Program& program, const isa::Command& command) {
  for (const isa::Statement& statement : command.body) {
    const auto* load = std::get_if<isa::Load>(&statement.instruction);
    if (load != nullptr && load->target == isa::scatter_register && statement.buffer) {
      return &program[*statement.buffer];
    }
  }
  return nullptr;
}

/// The line of a short table of offsets, rewritten for rows of `wider` bytes.
std::optional<LineEdit> respace(const base::Source& source, const isa::Buffer& table, std::int64_t pitch,
                                std::int64_t wider) {
  constexpr std::int64_t longest_list = 32;
  const std::int64_t size = base::size_of(table.type);
  SourceLine line(source, table.span);
  const std::size_t contents = line.code().find('=');
  if (table.element_count() > longest_list || contents == std::string::npos ||
      std::ssize(table.contents) != table.element_count() * size) {
    return std::nullopt;
  }
  std::vector<std::int64_t> offsets(table.element_count());
  for (std::int64_t byte = 0; byte < std::ssize(table.contents); ++byte) {
    offsets[byte / size] |= std::int64_t{table.contents[byte]} << (8 * (byte % size));
  }
  for (std::int64_t& offset : offsets) {
    offset = base::extend(offset, table.type);
    offset += offset / pitch * (wider - pitch);
  }
  line.set_code(fmt::format("{}= {{{}}}", line.code().substr(0, contents), fmt::join(offsets, ", ")));
  return line.edit();
}

/// An odd number of words in a row puts the same column of 8 rows in 8 banks.
std::int64_t odd_pitch(std::int64_t pitch) {
  return ((pitch + isa::bank_bytes - 1) / isa::bank_bytes | 1) * isa::bank_bytes;
}

std::string padding_title(const isa::Buffer& buffer, std::int64_t pitch) {
  return fmt::format("pad the rows of {} from a pitch of {} bytes to {}", buffer.name, pitch,
                     odd_pitch(pitch));
}

/// A program may know its pitch by `pitch()`, by a constant or by a table of offsets, so each is a candidate.
void suggest_pitches(const isa::Program& program, const isa::Command& command, const isa::Buffer& buffer,
                     std::int64_t potential_gain, Candidates& candidates) {
  const std::int64_t wider = odd_pitch(buffer.pitch());
  if (wider == buffer.pitch()) return;
  const std::int64_t columns = wider / base::size_of(buffer.type);
  const std::string title = padding_title(buffer, buffer.pitch());
  const auto offer = [&](Change change) {
    change.padding = {buffer.name, buffer.shape.back(), columns};
    candidates.push_back({std::move(change), "scatter " + buffer.name, potential_gain});
  };

  SourceLine line(program.source, buffer.span);
  const std::string shape(line.field(shape_field));
  const std::size_t last = shape.find_first_not_of(" \t", shape.rfind(',') + 1);
  if (!shape.ends_with(']') || last == std::string::npos) return;
  const std::string width = shape.substr(last, shape.find_last_not_of(" \t]") + 1 - last);

  line.set_field(shape_field, fmt::format("{}{}]", shape.substr(0, last), columns));
  offer({{title}, {line.edit()}});
  if (Change change{{title}}; set_constant(program, width, columns, change)) offer(change);
  if (const isa::Buffer* table = offset_table(program, command)) {
    if (const auto edit = respace(program.source, *table, buffer.pitch(), wider)) {
      offer({{title}, {line.edit(), *edit}});
    }
  }
}

/// A flat buffer has no pitch of its own, but a constant in its length may be one.
void suggest_flat_pitches(const isa::Program& program, const isa::Buffer& buffer, std::int64_t potential_gain,
                          Candidates& candidates) {
  const std::int64_t size = base::size_of(buffer.type);
  const SourceLine line(program.source, buffer.span);
  for (const isa::Constant& constant : program.constants) {
    if (constant.value < 1 || buffer.shape[0] % constant.value != 0 || !line.mentions(constant.name)) {
      continue;
    }
    const std::int64_t pitch = constant.value * size;
    Change change{{padding_title(buffer, pitch)}};
    if (odd_pitch(pitch) == pitch || !set_constant(program, constant.name, odd_pitch(pitch) / size, change)) {
      continue;
    }
    change.padding = {buffer.name, constant.value, odd_pitch(pitch) / size};
    candidates.push_back({change, "scatter " + buffer.name, potential_gain});
  }
}

}  // namespace

void suggest_scatters(const isa::Program& program, const Statistics& statistics, Candidates& candidates) {
  for (const emu::CommandStats& stats : statistics) {
    for (const isa::Statement& statement : stats.command->body) {
      const auto* store = std::get_if<isa::Store>(&statement.instruction);
      if (store == nullptr) continue;
      if (store->distribution == isa::StoreDistribution::Pdda && statement.buffer) {
        const isa::Buffer& buffer = program[*statement.buffer];
        if (buffer.shape.size() == 1) {
          suggest_flat_pitches(program, buffer, stats.beats.bank_cycles, candidates);
        } else {
          suggest_pitches(program, *stats.command, buffer, stats.beats.bank_cycles, candidates);
        }
      }
      SourceLine line(program.source, statement.span);
      if (store->distribution == isa::StoreDistribution::Sdda && line.replace_part("_SDDA", "_PDDA")) {
        const std::string subject = fmt::format("scatter with PDDA at line {}", statement.span.line);
        candidates.push_back(
            {{{subject + ", if its lanes never share a bank, as on this input"}, {line.edit()}},
             subject,
             stats.beats.cycles - stats.beats[emu::Cause::Ops]});
      }
    }
  }
}

}  // namespace vcop::profile
