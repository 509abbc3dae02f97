// Puts commands, transfers and tile blocks into the program, each with the label and the `.allow` before it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "asm/statements/calls.hpp"
#include "asm/statements/commands.hpp"
#include "asm/statements/tiles.hpp"

namespace vcop::assembler {

class Steps {
 public:
  Steps(const link::MemoryLayout& layout, Context& context) : context_(context), tiles_(layout, context) {}

  CommandReader& commands() { return commands_; }
  /// The open block, or null.
  const isa::TileBlock* tile_block() const { return tiles_.block(); }

  void read_label(std::string_view name, base::Span span);
  /// Reports a label that is still waiting for its command.
  void check_no_label();
  void read_allow(const Line& line, const Head& head);
  base::WarningSet take_allowed();

  void open_command(base::Span span);
  void close_command();
  void read_loop(Operands& operands);
  void read_call(Operands& operands, Kernels& kernels);
  void read_assertion(Operands& operands);
  void add(isa::Transfer transfer);
  /// A step of a schedule that is written by hand.
  void add(isa::Step step, const Operands& operands);
  void open_tiles(Operands& operands);
  void end_tiles(Operands& operands);

  /// At the end of the source. It also looks up the labels that were used.
  void finish();

 private:
  struct Label {
    std::string name;
    base::Span span;
  };

  void check_outside_tiles(const Operands& operands) const;
  std::string take_label();
  void close_tiles();
  void resolve(std::size_t number, link::LabelUse& use);
  template <class Step>
  void add_here(Step step);

  Context& context_;
  CommandReader commands_{context_};
  TileReader tiles_;
  std::optional<Label> label_;  ///< one that waits for its command
};

}  // namespace vcop::assembler
