// Candidates for scatters: rows that spread the lanes over the banks, and PDDA for SDDA.

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/arithmetic.hpp"
#include "base/words.hpp"
#include "profile/advice/candidates.hpp"
#include "profile/advice/rebuild.hpp"
#include "profile/advice/source_line.hpp"

namespace vcop::profile {
namespace {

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
  std::vector<std::int64_t> offsets = table.initial_values();
  for (std::int64_t& offset : offsets) offset += offset / pitch * (wider - pitch);
  line.set_code(fmt::format("{}= {{{}}}", line.code().substr(0, contents), fmt::join(offsets, ", ")));
  return line.edit();
}

/// An odd number of words in a row puts the same column of 8 rows in 8 banks.
std::int64_t odd_pitch(std::int64_t pitch) {
  return (base::ceil_div(pitch, isa::bank_bytes) | 1) * isa::bank_bytes;
}

/// A change of pitch, still without its edits.
Change repitching(const isa::Buffer& buffer, std::int64_t columns, std::int64_t new_columns) {
  return {.actions = {describe_padding(buffer, columns, new_columns)},
          .paddings = {{buffer.name, columns, new_columns}},
          .resizes = true};
}

/// A program may know its pitch by `pitch()`, by a constant or by a table of offsets, so there is a change
/// for each. Rows that already have a margin may do with a smaller one.
std::vector<Change> odd_pitches(const isa::Program& program, const isa::Command& command,
                                const isa::Buffer& buffer) {
  const SourceLine declaration(program.source, buffer.span);
  const std::string_view width = declaration.last_dimension();
  if (odd_pitch(buffer.pitch()) == buffer.pitch() || width.empty()) return {};
  const std::int64_t margin = split_margin(width).second;
  const std::int64_t size = base::size_of(buffer.type);
  const std::int64_t columns = buffer.shape.back();
  const std::int64_t wider = odd_pitch(buffer.pitch()) / size;
  const std::int64_t least = odd_pitch((columns - margin) * size) / size;

  std::vector<Change> changes;
  for (const std::int64_t new_columns : std::set{std::min(least, wider), wider}) {
    SourceLine line = declaration;
    line.set_columns(columns, new_columns);
    Change change = repitching(buffer, columns, new_columns);
    change.edits = {line.edit()};
    changes.push_back(change);
    const isa::Buffer* table = offset_table(program, command);
    if (const auto edit =
            table ? respace(program.source, *table, buffer.pitch(), new_columns * size) : std::nullopt) {
      change.edits.push_back(*edit);
      changes.push_back(change);
    }
  }
  if (Change change = repitching(buffer, columns, wider); set_constant(program, width, wider, change)) {
    changes.insert(changes.begin() + 1, change);
  }
  return changes;
}

/// A flat buffer has no pitch of its own, but a constant in its length may be one.
std::vector<Change> odd_flat_pitches(const isa::Program& program, const isa::Buffer& buffer) {
  const std::int64_t size = base::size_of(buffer.type);
  const SourceLine line(program.source, buffer.span);
  std::vector<Change> changes;
  for (const isa::Constant& constant : program.constants) {
    if (constant.value < 1 || buffer.shape[0] % constant.value != 0 || !line.mentions(constant.name)) {
      continue;
    }
    const std::int64_t wider = odd_pitch(constant.value * size) / size;
    Change change = repitching(buffer, constant.value, wider);
    if (wider != constant.value && set_constant(program, constant.name, wider, change)) {
      changes.push_back(change);
    }
  }
  return changes;
}

/// Turns a sequential scatter into a parallel one. Returns nothing if its line does not spell the kind.
std::optional<Change> in_parallel(const base::Source& source, const isa::Command& command, base::Span span) {
  LineEdit edit{span.file, span.line, source.place(span).text};
  if (command.origin) {
    const std::size_t at = edit.text.find("s_scatter", std::max(span.column, 1) - 1);
    if (at == std::string::npos) return std::nullopt;
    edit.text[at] = 'p';
  } else {
    SourceLine line(source, span);
    if (!line.replace_part("_SDDA", "_PDDA")) return std::nullopt;
    edit = line.edit();
  }
  return Change{{fmt::format("scatter with {} at line {}, if its lanes never share a bank, as on this input",
                             command.origin ? "p_scatter" : "PDDA", span.line)},
                {edit}};
}

}  // namespace

void suggest_scatters(const isa::Program& program, const Statistics& statistics, Candidates& candidates) {
  for (const emu::CommandStats& stats : statistics) {
    for (const isa::Statement& statement : stats.command->body) {
      const auto* store = std::get_if<isa::Store>(&statement.instruction);
      if (store == nullptr || !isa::is_scatter(store->distribution)) continue;
      const isa::Buffer* buffer = statement.buffer ? &program[*statement.buffer] : nullptr;
      std::vector<Change> pitches;
      if (buffer != nullptr && !is_direct_run(program)) {
        pitches = buffer->shape.size() == 1 ? odd_flat_pitches(program, *buffer)
                                            : odd_pitches(program, *stats.command, *buffer);
      }
      if (store->distribution == isa::StoreDistribution::Pdda) {
        for (const Change& pitch : pitches) {
          candidates.push_back({pitch, "pitch of " + buffer->name, stats.beats.bank_cycles});
        }
      } else if (const auto parallel = in_parallel(program.source, *stats.command, statement.span)) {
        const Candidate alone{*parallel,
                              fmt::format("scatter {}:{}", statement.span.file, statement.span.line),
                              stats.beats.cycles - stats.beats[emu::Cause::Ops]};
        candidates.push_back(alone);
        for (const Change& pitch : pitches) {
          if (const auto both = combine(*parallel, pitch)) {
            candidates.push_back({*both, alone.subject, alone.potential_gain});
          }
        }
      }
    }
  }
}

}  // namespace vcop::profile
