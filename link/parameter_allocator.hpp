#pragma once

// A command's parameter block: which register each value takes, and what the block then holds.

#include <map>
#include <optional>
#include <vector>

#include "asm/context.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::assembler {

class Block {
 public:
  Block(isa::Command& command, Draft& draft, const Table& table, Context& context)
      : command_(command), draft_(draft), table_(table), context_(context) {}

  /// Sets the instructions' parameter registers, and PL#. It needs the address of every buffer.
  void allocate();
  /// Sets the parameters and the columns. It needs the address of every label too.
  void fill();

 private:
  /// Values for consecutive parameters.
  struct Request {
    std::vector<Value> bits;
    const Use* use;
    std::optional<isa::Saturation> bounds_of{};  ///< if these are the bounds of the use, and not its value
  };

  /// A constant that has its registers, for equal ones to share.
  struct Shared {
    std::vector<std::int32_t> bits;
    int first;
    std::optional<isa::BufferId> buffer;  ///< of the bases that use it
  };

  void reserve(Use& use);
  void request(const Use& use, std::vector<Request>& requests) const;
  int grant(Request request);
  int take_free(int width, isa::Span span);
  void set_size();

  isa::Command& command_;
  Draft& draft_;
  const Table& table_;
  Context& context_;
  ParameterSet taken_;
  bool exhausted_ = false;
  std::map<int, Value> values_;  ///< by parameter; each is 0 to 65535
  std::vector<Shared> shared_;
};

}  // namespace vcop::assembler
