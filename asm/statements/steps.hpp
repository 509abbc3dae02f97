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
  Steps(const Layout& layout, Context& context) : context_(context), tiles_(layout, context) {}

  CommandReader& commands() { return commands_; }
  /// The open block, or null.
  const isa::TileBlock* tile_block() const { return tiles_.block(); }

  void read_label(std::string_view name, isa::Span span);
  /// Reports a label that is still waiting for its VLOOP.
  void check_no_label();
  void read_allow(const Line& line, const Head& head);
  isa::WarningSet take_allowed();

  void open_command(isa::Span span);
  void close_command();
  void read_transfer(Operands& operands, isa::Transfer::Direction direction);
  /// A step of a schedule that is written by hand.
  void add(isa::Step step, const Operands& operands);
  void open_tiles(Operands& operands);
  void end_tiles(Operands& operands);

  /// At the end of the source. Returns a draft for each command.
  std::vector<Draft> finish();

 private:
  struct Label {
    std::string name;
    Symbol* symbol = nullptr;
  };

  void check_outside_tiles(const Operands& operands) const;
  void close_tiles();
  template <class Step>
  void add_here(Step step);

  Context& context_;
  CommandReader commands_{context_};
  TileReader tiles_;
  std::vector<Draft> drafts_;
  Label label_;
  isa::WarningSet allowed_;
};

}  // namespace vcop::assembler
