#pragma once

// Puts commands, transfers and tile blocks into the program, each with the label and the `.allow` before it.

#include <string>
#include <string_view>
#include <vector>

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
  /// Reports a label that is still waiting for its VLOOP.
  void check_no_label();
  void read_allow(const Line& line, const Head& head);
  base::WarningSet take_allowed();

  void open_command(base::Span span);
  void close_command();
  void read_transfer(Operands& operands, isa::Transfer::Direction direction);
  /// A step of a schedule that is written by hand.
  void add(isa::Step step, const Operands& operands);
  void open_tiles(Operands& operands);
  void end_tiles(Operands& operands);

  /// At the end of the source. It also looks up the labels that were used.
  void finish();

 private:
  struct Label {
    std::string name;
    Symbol* symbol = nullptr;
  };

  void check_outside_tiles(const Operands& operands) const;
  void close_tiles();
  void resolve(link::LabelUse& use);
  template <class Step>
  void add_here(Step step);

  Context& context_;
  CommandReader commands_{context_};
  TileReader tiles_;
  Label label_;
  base::WarningSet allowed_;
};

}  // namespace vcop::assembler
