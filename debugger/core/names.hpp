// What the source calls registers and loops: names from `.reg`, and Kernel-C's vectors and counters.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "emu/machine.hpp"

namespace vcop::debugger {

/// A command's label, or else the name of its kernel. It may be empty.
std::string_view command_name(const isa::Command& command);
/// "I3", or the name of that loop's counter in a kernel. `loop` is 0 for I1.
std::string counter_name(const isa::Command& command, int loop);
/// "I0", or the name of the counter of a kernel's `foreach`.
std::string repeat_name(const isa::Command& command);

/// The loop that a kernel's counter counts: 0 for I1, and -1 for the repeat. None if the command has no such
/// counter, or is null.
std::optional<int> find_counter(const isa::Command* command, std::string_view name);

/// What a statement calls a register that it writes. Empty if it uses no name.
std::string_view result_name(const isa::Statement& statement, isa::VReg v);

/// Where each vector of the latest kernel is. The compiler gives a register to one vector after another, so a
/// vector that has lost its register keeps its last value here, and is never "optimised out".
class KernelVectors {
 public:
  struct Vector {
    std::string_view name;
    isa::VReg target;
    std::optional<std::int64_t> evicted_at{};  ///< the time of the step that took its register
    isa::Lanes last_value{};

    bool operator==(const Vector&) const = default;
  };

  /// Call it just before a statement is executed.
  void note(const isa::Statement& statement, bool is_kernels, const emu::Machine& machine, std::int64_t time);
  bool empty() const { return vectors_.empty(); }
  void clear() { vectors_.clear(); }

  /// Null if no statement has used the vector yet.
  const Vector* find(std::string_view name) const;
  /// The vector that a register holds; empty if it holds none.
  std::string_view name_in(isa::VReg v) const;

  bool operator==(const KernelVectors&) const = default;

 private:
  void place(const isa::RegisterName& named);

  std::vector<Vector> vectors_;
};

}  // namespace vcop::debugger
