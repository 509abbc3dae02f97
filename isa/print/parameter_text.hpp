// A parameter block is only numbers. What each one is comes from the instructions that name it.
#pragma once

#include <string>
#include <vector>

#include "isa/program.hpp"

namespace vcop::isa::print {

struct ParameterText {
  PReg first;
  bool pair = false;
  std::string value;    ///< an expression that holds in every repeat and tile
  std::string meaning;  ///< in the first that runs; it may be empty
};

class ParameterDescriber {
 public:
  explicit ParameterDescriber(const Program& program) : program_(program), commands_(program.commands()) {}

  /// In order, all that are used or are not 0. `block` is null outside a tile block.
  std::vector<ParameterText> describe(const Command& command, const TileBlock* block) const;

 private:
  std::string describe_base(Base base) const;

  const Program& program_;
  std::vector<const Command*> commands_;
};

/// For a command that some tiles skip: the trip count of I4, with a 0 for those.
std::string skipping_trips(const Command& command, const TileBlock* block);

}  // namespace vcop::isa::print
