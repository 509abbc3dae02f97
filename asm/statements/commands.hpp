// The lines of a command: VCTRL, VLOOP, its instructions, `.param` and `.nopair`.
#pragma once

#include <optional>
#include <string>

#include "asm/statements/mnemonics.hpp"
#include "asm/statements/operands.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::assembler {

class CommandReader {
 public:
  explicit CommandReader(Context& context) : context_(context) {}

  void read_repeat(Operands& operands);
  /// Reports a VCTRL that still waits for its command.
  void check_no_repeat();

  /// Starts a command, broken until read_loop() succeeds.
  void open(base::Span span, std::string label);
  /// `block` is the one that it stands in, or null.
  void read_loop(Operands& operands, const isa::TileBlock* block, base::WarningSet allowed);
  void read_instruction(const Mnemonic& mnemonic, Operands& operands, base::WarningSet allowed);
  /// `width` is 1 for `.param`, and 2 for `.param32`.
  void read_parameter(Operands& operands, int width);
  void read_nopair(Operands& operands);
  void read_continues(Operands& operands);

  /// Counts the least room that a command's blocks need, so that a runaway source ends early.
  void reserve_blocks(const isa::Command& command);

  /// Says that the open command, if there is one, has lost a line.
  void spoil();
  /// Says that the lost line may have been meant to end the command, so what follows cannot clash with what
  /// came before.
  void end_fragment();
  /// Checks the open command, and pairs its operations. None if no command is open.
  std::optional<link::PendingCommand> close();

 private:
  link::PendingCommand& current(const Operands& operands);
  void read_trips(const Operands& operands, const Node& node, int loop, bool in_tiles);
  void check(const link::PendingCommand& written, base::Diagnostics& found) const;

  Context& context_;
  std::optional<link::PendingCommand> open_;
  std::optional<base::Span> repeat_;  ///< a VCTRL that waits for its command
  std::size_t fragment_ = 0;          ///< in a broken command, the first instruction not yet checked
  int runs_ = 1;
  std::optional<isa::Formula> late_runs_;  ///< its RUNS
  std::int64_t least_block_bytes_ = 0;     ///< of all the commands so far
};

}  // namespace vcop::assembler
