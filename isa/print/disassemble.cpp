#include "isa/print/disassemble.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/warning.hpp"
#include "base/words.hpp"
#include "isa/cores.hpp"
#include "isa/print/column_fit.hpp"
#include "isa/print/formula_text.hpp"
#include "isa/print/parameter_text.hpp"
#include "isa/print/step_text.hpp"
#include "isa/register_word.hpp"

namespace vcop::isa {
namespace print {
namespace {

/// One value, one table, or every element.
std::string contents_text(const Buffer& buffer) {
  const std::vector<std::int64_t> values = buffer.initial_values();
  return values.size() == 1 ? std::to_string(values[0]) : braced(values);
}

std::string declaration(const Program& program, const Buffer& buffer) {
  std::vector<std::string> parts{buffer.name, type_and_shape(buffer)};
  std::string_view directive = ".frame";
  if (buffer.is_local()) {
    directive = ".buffer";
    const RegionInfo& memory = info(buffer.region());
    parts.push_back(fmt::format("{}, at: {}", memory.name, buffer.address - memory.start));
  } else if (buffer.kind == Buffer::Kind::View) {
    directive = ".view";
    parts.insert(parts.begin() + 1, program[buffer.frame].name);
  }
  parts.push_back(attributes(program, buffer));
  const std::string contents = buffer.contents.empty() ? "" : " = " + contents_text(buffer);
  return fmt::format("{} {}{}", directive, joined(parts), contents);
}

/// Whether the assembler, left to itself, might make pairs that the command does not have.
bool needs_nopair(const Command& command) {
  int operations = 0;
  for (const Statement& statement : command.body) {
    const auto* operation = std::get_if<Operation>(&statement.instruction);
    if (operation != nullptr && operation->paired) return false;
    if (operation != nullptr) ++operations;
  }
  return operations > 1;
}

/// Gives a program names that assembly allows. Kernel-C may call a pointer V1, and a label in a macro may
/// recur. Each command of a kernel gets a label, for the bases that must be marked as patched.
Program with_assembly_names(Program program) {
  std::set<std::string> taken;
  if (reads_core(program)) taken.insert("CORE");
  const auto claim = [&](std::string& name) {
    const std::string wanted = name;
    for (int n = 2; is_register_name(name) || !taken.insert(name).second; ++n) {
      name = fmt::format("{}_{}", wanted, n);
    }
  };
  for (Buffer& buffer : program.buffers) claim(buffer.name);
  for (const Step& step : program.steps) {
    if (const auto* block = std::get_if<TileBlock>(&step)) {
      for (const TileCounter& counter : block->counters) taken.insert(counter.name);
    }
  }
  for_each_command(program, [&](Command& command, const TileBlock* /*block*/) {
    if (command.label.empty() && command.origin) command.label = command.origin->kernel;
    if (!command.label.empty()) claim(command.label);
  });
  return program;
}

class Disassembler {
 public:
  explicit Disassembler(const Program& program) : program_(program), parameters_(program) {}

  std::string text() && {
    if (program_.cores > 1) {
      line(fmt::format(R"(.assert CORES == {0}, "this program is for {0} cores")", program_.cores));
    }
    for (const Buffer& buffer : program_.buffers) line(declaration(program_, buffer));
    bool after_group = true;
    for (const Step& step : program_.steps) {
      const bool group = std::holds_alternative<Command>(step) || std::holds_alternative<TileBlock>(step);
      if ((std::exchange(after_group, group) || group) && !text_.empty()) text_ += '\n';
      std::visit([this](const auto& one) { this->print(one); }, step);
    }
    return std::move(text_);
  }

 private:
  void line(const std::string& statement, const std::string& comment = {}) {
    const std::string indented = std::string(2 * depth_, ' ') + statement;
    text_ += comment.empty() ? indented + '\n' : fmt::format("{:<40} ; {}\n", indented, comment);
  }

  void allow(base::WarningSet allowed) {
    for (const base::WarningInfo& warning : base::warnings()) {
      if (allowed.contains(warning.id)) line(fmt::format(".allow {}", warning.name));
    }
  }

  /// The line of Kernel-C that something came from, unless it was the last to be shown.
  void quote_source(const Command& command, base::Span span) {
    const base::Place place = program_.source.place(span);
    if (!command.origin || place.line == 0 ||
        std::exchange(quoted_, std::pair(span.file, span.line)) == std::pair(span.file, span.line)) {
      return;
    }
    std::string text(base::trimmed(place.text));
    std::ranges::replace(text, '\t', ' ');
    line(base::printable(fmt::format("; {}:{}: {}", base::file_name(place.file), place.line, text)));
  }

  void print(const Command& command) {
    const bool skips = !command.skipped.empty();
    std::string head = (command.label.empty() ? "" : command.label + ": ") + to_text(loop_word(command));
    if (skips) head += ", I4: " + skipping_trips(command, block_);  // `.param` has no way to say 0 trips
    const std::string repeat = to_text(RepeatWord{command.runs - 1});
    if (command.late_runs) {
      line(repeat + ", RUNS: " + expression_text(*command.late_runs, program_, block_));
    } else if (command.runs > 1) {
      line(repeat);
    }
    quote_source(command, command.span);
    allow(command.allowed);
    line(head, fmt::format("parameters at 0x{:05X}", command.block));

    ++depth_;
    if (command.continues_call) line(".continues");
    for (const ParameterText& parameter : parameters_.describe(command, block_)) {
      if (skips && parameter.first.number == first_free_parameter - 1) continue;
      line(fmt::format(".param{} P{} = {}", parameter.pair ? "32" : "", parameter.first.number,
                       parameter.value),
           parameter.meaning);
    }
    if (needs_nopair(command)) line(".nopair");
    for (const Statement& statement : command.body) {
      quote_source(command, statement.span);
      allow(statement.allowed);
      line(isa::to_text(statement.instruction));
    }
    --depth_;
  }

  void print(const Transfer& transfer) {
    allow(transfer.allowed);
    line(to_text(program_, transfer, block_));
  }

  void print(const Dma& dma) {
    allow(dma.allowed);
    line(to_text(program_, dma.descriptor));
  }

  void print(const TileBlock& block) {
    line(to_text(program_, block));
    block_ = &block;
    ++depth_;
    for (const Assertion& assertion : block.assertions) print(assertion);
    for (const Transfer& fetch : block.fetches) print(fetch);
    for (const Command& command : block.commands) print(command);
    for (const Transfer& drain : block.drains) print(drain);
    --depth_;
    block_ = nullptr;
    line(".endtiles");
  }

  void print(const SelectCores& select) {
    depth_ = 0;
    line(to_text(select));
    if (select.only) ++depth_;
  }

  void print(const Assertion& assertion) { line(to_text(assertion, program_, block_)); }

  void print(const auto& step) { line(to_text(step)); }

  const Program& program_;
  ParameterDescriber parameters_;
  const TileBlock* block_ = nullptr;
  std::size_t depth_ = 0;
  std::pair<int, int> quoted_;  ///< a file and a line
  std::string text_;
};

}  // namespace
}  // namespace print

std::string disassemble(const Program& program) {
  const Program renamed = print::with_assembly_names(program);
  return print::Disassembler(renamed).text();
}

}  // namespace vcop::isa
