// A command's parameter block: which register each value takes, and what the block then holds.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/reporter.hpp"
#include "link/formula_table.hpp"
#include "link/unlinked_command.hpp"

namespace vcop::link {

class ParameterAllocator {
 public:
  ParameterAllocator(isa::Command& command, UnlinkedCommand& unlinked, const FormulaTable& table,
                     base::Reporter& reporter)
      : command_(command), unlinked_(unlinked), table_(table), reporter_(reporter) {}

  /// Sets the instructions' parameter registers, and PL#. It needs the address of every buffer.
  void allocate();
  /// Sets the parameters and the columns. It needs the address of every label too.
  void fill();

 private:
  /// Values for consecutive parameters.
  struct Request {
    std::vector<isa::Formula> bits;
    const ParameterUse* use;
    std::optional<isa::Saturation> bounds_of{};  ///< if these are the bounds of the use, and not its value
  };

  /// A constant that has its registers, for equal ones to share.
  struct Shared {
    std::vector<std::int32_t> bits;
    int first;
    std::optional<isa::BufferId> buffer;  ///< of the bases that use it
  };

  void reserve(ParameterUse& use);
  void request(const ParameterUse& use, std::vector<Request>& requests) const;
  int grant(Request request);
  int take_free(int width, base::Span span);
  void set_size();

  isa::Command& command_;
  UnlinkedCommand& unlinked_;
  const FormulaTable& table_;
  base::Reporter& reporter_;
  ParameterSet taken_;
  bool exhausted_ = false;
  std::map<int, isa::Formula> values_;  ///< by parameter; each is 0 to 65535
  std::vector<Shared> shared_;
};

}  // namespace vcop::link
