#include "isa/print/disassemble.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "base/warning.hpp"
#include "isa/print/column_fit.hpp"
#include "isa/print/parameter_text.hpp"
#include "isa/print/step_text.hpp"

namespace vcop::isa {
namespace bytecode {
namespace {

/// One value, one table, or every element.
std::string contents_text(const Buffer& buffer) {
  const std::size_t size = size_of(buffer.type);
  std::vector<std::int64_t> values(buffer.contents.size() / size);
  for (std::size_t n = 0; n < values.size(); ++n) {
    for (std::size_t k = 0; k < size; ++k) values[n] |= std::int64_t{buffer.contents[n * size + k]} << 8 * k;
    values[n] = extend(values[n], buffer.type);
  }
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

class Disassembler {
 public:
  explicit Disassembler(const Program& program) : program_(program), parameters_(program) {}

  std::string text() && {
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

  void print(const Command& command) {
    const bool skips = !command.skipped.empty();
    std::string head = (command.label.empty() ? "" : command.label + ": ") + to_text(loop_word(command));
    if (skips) head += ", I4: " + skipping_trips(command, block_);  // `.param` has no way to say 0 trips
    if (command.runs > 1) line(to_text(RepeatWord{command.runs - 1}));
    allow(command.allowed);
    line(head, fmt::format("parameters at 0x{:05X}", command.block));

    ++depth_;
    for (const ParameterText& parameter : parameters_.describe(command, block_)) {
      if (skips && parameter.first.number == first_free_parameter - 1) continue;
      line(fmt::format(".param{} P{} = {}", parameter.pair ? "32" : "", parameter.first.number,
                       parameter.value),
           parameter.meaning);
    }
    if (needs_nopair(command)) line(".nopair");
    for (const Statement& statement : command.body) {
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
    line(to_text(block));
    block_ = &block;
    ++depth_;
    for (const Transfer& fetch : block.fetches) print(fetch);
    for (const Command& command : block.commands) print(command);
    for (const Transfer& drain : block.drains) print(drain);
    --depth_;
    block_ = nullptr;
    line(".endtiles");
  }

  void print(const auto& step) { line(to_text(step)); }

  const Program& program_;
  ParameterDescriber parameters_;
  const TileBlock* block_ = nullptr;
  std::size_t depth_ = 0;
  std::string text_;
};

}  // namespace
}  // namespace bytecode

std::string disassemble(const Program& program) { return bytecode::Disassembler(program).text(); }

}  // namespace vcop::isa
