#include "isa/print/listing.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "isa/descriptors.hpp"
#include "isa/lifetimes.hpp"
#include "isa/print/column_fit.hpp"
#include "isa/print/disassemble.hpp"
#include "isa/print/formula_text.hpp"
#include "isa/print/parameter_text.hpp"
#include "isa/print/step_text.hpp"

namespace vcop::isa {
namespace print {
namespace {

/// Leaves out the lists that take several lines.
std::string on_one_line(std::string text) {
  for (std::size_t open = 0; (open = text.find("{\n", open)) != std::string::npos;) {
    text.replace(open + 1, text.find('}', open) - open - 1, "...");
  }
  return text;
}

std::string as_line(const std::string& line) { return line.substr(0, line.find_last_not_of(' ') + 1) + '\n'; }

bool depends_on_data(const Transfer& transfer) {
  return transfer.append_count || !transfer.late_slots.empty();
}

/// Steps are numbered as the moments of lifetimes() are, but from 1.
class StepLister {
 public:
  explicit StepLister(const Program& program) : program_(program), parameters_(program) {}

  std::string text() && {
    row("Step", "Line", "Word", "Statement");
    for (const Step& step : program_.steps) std::visit([this](const auto& one) { this->list(one); }, step);
    return std::move(text_);
  }

 private:
  void row(const std::string& step, const std::string& line, const std::string& word,
           const std::string& statement) {
    text_ += as_line(fmt::format("{:>4} {:>5}  {:<8}  {}", step, line, word, on_one_line(statement)));
  }
  /// The first row of a step carries its number.
  void row(base::Span span, const std::string& word, const std::string& statement) {
    // What comes from an included file has the line that brought it into the main one.
    while (span.file != 0 && span.expansion >= 0) span = program_.source.expansions[span.expansion].call;
    row(std::exchange(numbered_, true) ? "" : std::to_string(step_),
        span.line > 0 ? std::to_string(span.line) : "", word, statement);
  }
  void row(base::Span span, std::uint32_t word, const std::string& statement) {
    row(span, fmt::format("{:08X}", word), statement);
  }
  void remark(const std::string& text) { row(base::Span(), "", text); }
  void begin_step() {
    ++step_;
    numbered_ = false;
  }

  void list(const Command& command) {
    begin_step();
    const RepeatWord repeat{command.runs - 1};
    if (repeat.repeats > 0) row(base::Span(), encode_word(repeat), to_text(repeat));
    const LoopWord loop = loop_word(command);
    row(command.span, encode_word(loop), (command.label.empty() ? "" : command.label + ": ") + to_text(loop));
    for (const Statement& statement : command.body) {
      const std::string owner = statement.buffer ? "; " + program_[*statement.buffer].name : "";
      row(statement.span, encode_word(statement.instruction),
          fmt::format("  {:<50} {}", isa::to_text(statement.instruction), owner));
    }
    list_parameters(command);
    text_ += '\n';
  }

  void list_parameters(const Command& command) {
    const auto skips = std::ranges::count(command.skipped, true);
    remark(fmt::format(
        "  Parameters at 0x{:05X}{}:", command.block,
        skips > 0 ? fmt::format(" (skipped in {} of {} tiles)", skips, command.skipped.size()) : ""));
    const Parameters values = command.initial_parameters();
    for (const ParameterText& one : parameters_.describe(command, block_)) {
      const std::string word = one.pair ? fmt::format("{:08X}", values.pair(one.first))
                                        : fmt::format("    {:04X}", values[one.first]);
      const std::string setting = fmt::format("P{:<2} = {}", one.first.number, on_one_line(one.value));
      row(base::Span(), word,
          fmt::format("    {:<48} {}", setting, one.meaning.empty() ? "" : "; " + one.meaning));
    }
  }

  void list_descriptors(const Transfer& transfer, std::size_t tile, const std::string& indent) {
    const std::vector<Descriptor> all = descriptors(program_, transfer, tile);
    constexpr std::size_t most = 12;
    for (std::size_t n = 0; n < std::min(all.size(), most); ++n) {
      remark(indent + to_text(program_, all[n]) +
             (all[n].role == Descriptor::Role::Copy ? "" : "  ; border"));
    }
    if (all.size() > most) remark(fmt::format("{}and {} more", indent, all.size() - most));
    if (all.empty()) remark(indent + "nothing to move");
  }

  /// The first tile, one from the middle of every counter, and the last.
  std::vector<std::size_t> sample_tiles() const {
    if (block_->tile_count() == 0) return {};
    std::size_t middle = 0;
    for (const TileCounter& counter : block_->counters) {
      middle = middle * counter.count + (counter.count - 1) / 2;
    }
    std::vector<std::size_t> tiles{0, middle, block_->tile_count() - 1};
    tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    return tiles;
  }

  void list_stage(const std::vector<Transfer>& transfers) {
    begin_step();
    for (const Transfer& transfer : transfers) {
      row(transfer.span, "", to_text(program_, transfer, block_));
      if (depends_on_data(transfer)) continue;
      for (const std::size_t tile : sample_tiles()) {
        remark(fmt::format("  At {}:", block_->describe(tile)));
        list_descriptors(transfer, tile, "    ");
      }
    }
    numbered_ = true;
  }

  void list(const TileBlock& block) {
    block_ = &block;
    row(block.span, "", to_text(program_, block));
    for (const Assertion& assertion : block.assertions) {
      row(assertion.span, "", to_text(assertion, program_, &block));
    }
    list_stage(block.fetches);
    text_ += '\n';
    for (const Command& command : block.commands) list(command);
    list_stage(block.drains);
    remark(".endtiles");
    text_ += '\n';
    block_ = nullptr;
  }

  void list(const Transfer& transfer) {
    begin_step();
    row(transfer.span, "", to_text(program_, transfer, nullptr));
    if (!depends_on_data(transfer)) list_descriptors(transfer, 0, "  ");
  }

  void list(const Assertion& assertion) {
    begin_step();
    row(assertion.span, "", to_text(assertion, program_, nullptr));
  }

  void list(const Dma& dma) {
    begin_step();
    row(dma.span, "", to_text(program_, dma.descriptor));
  }

  void list(const auto& step) {
    begin_step();
    row(step.span, "", to_text(step));
  }

  const Program& program_;
  ParameterDescriber parameters_;
  const TileBlock* block_ = nullptr;
  int step_ = 0;
  bool numbered_ = true;
  std::string text_;
};

/// A stretch of a local memory.
struct Occupant {
  Address start = 0;
  Address end = 0;
  std::string name;
  std::string details;
};

/// In the order of their addresses, and then the largest first.
std::vector<Occupant> occupants_of(const Program& program) {
  std::vector<Occupant> occupants;
  const std::vector<std::optional<Lifetime>> lives = lifetimes(program);
  for (std::size_t n = 0; n < program.buffers.size(); ++n) {
    const Buffer& buffer = program.buffers[n];
    if (!buffer.is_local()) continue;
    std::string details = joined({type_and_shape(buffer), attributes(program, buffer)});
    if (buffer.scratch) {
      details += lives[n] ? fmt::format(", live in steps {}-{}", lives[n]->first + 1, lives[n]->last + 1)
                          : ", never used";
    }
    occupants.push_back({buffer.address, buffer.end(), buffer.name, details});
  }
  const std::size_t buffers = occupants.size();
  for (const Command* command : program.commands()) {
    if (occupants.size() == buffers || occupants.back().end != command->block) {
      occupants.push_back({command->block, 0, "(parameters)", ""});
    }
    occupants.back().end = command->block_address(command->runs);
  }
  std::ranges::sort(occupants, {},
                    [](const Occupant& one) { return std::tuple(one.start, -one.end, one.name); });
  return occupants;
}

std::string memory_text(const RegionInfo& memory, const std::vector<Occupant>& occupants) {
  std::string rows;
  std::int64_t peak = 0;
  std::int64_t unshared = 0;
  Address covered = memory.start;
  for (const Occupant& occupant : occupants) {
    if (region_at(occupant.start) != memory.region) continue;
    const std::int64_t bytes = occupant.end - occupant.start;
    rows += as_line(fmt::format("  0x{:05X}-0x{:05X} {:>10}  {:<14} {}", occupant.start, occupant.end - 1,
                                bytes, occupant.name, occupant.details));
    unshared += bytes;
    peak += std::max(occupant.end, covered) - std::max(occupant.start, covered);
    covered = std::max(occupant.end, covered);
  }
  if (rows.empty()) return fmt::format("{}: unused\n", memory.name);
  const std::string saving = unshared > peak ? fmt::format("; sharing saves {}", unshared - peak) : "";
  return fmt::format("{}: peak use {} of {} bytes ({}%){}\n{}", memory.name, peak, memory.size,
                     (100 * peak + memory.size / 2) / memory.size, saving, rows);
}

std::string frames_text(const Program& program) {
  std::string rows;
  std::int64_t total = 0;
  for (const Buffer& frame : program.buffers) {
    if (frame.is_local()) continue;
    const bool view = frame.kind == Buffer::Kind::View;
    const std::string details = joined({type_and_shape(frame), attributes(program, frame),
                                        view ? "a view of " + program[frame.frame].name : ""});
    rows +=
        fmt::format("{:>28}  {:<14} {}\n", view ? "" : std::to_string(frame.bytes()), frame.name, details);
    if (!view) total += frame.bytes();
  }
  return rows.empty() ? "" : fmt::format("DDR: {} bytes\n{}", total, rows);
}

}  // namespace
}  // namespace print

std::string listing(const Program& program) {
  std::string text = print::StepLister(program).text();
  if (!text.ends_with("\n\n")) text += '\n';
  text += "Memory map\n";
  const std::vector<print::Occupant> occupants = print::occupants_of(program);
  for (const RegionInfo& memory : regions) text += print::memory_text(memory, occupants);
  return text + print::frames_text(program);
}

}  // namespace vcop::isa
