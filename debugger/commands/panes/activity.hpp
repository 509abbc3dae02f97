// Which bytes the run is touching, for the panes to mark.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "debugger/commands/styled_line.hpp"
#include "debugger/core/byte_range.hpp"
#include "debugger/core/session.hpp"

namespace vcop::debugger {

/// What the present instruction or transfer does to memory, and what the ones before it did. The present one
/// is tried out on a copy of the state.
class MemoryActivity {
 public:
  /// Where an access or a transfer starts.
  struct Focus {
    isa::BufferId buffer;
    std::int64_t index;
    bool is_write;
  };

  explicit MemoryActivity(const Session& session);

  /// The access of the present instruction, if it makes one.
  const std::optional<emu::Access>& access() const { return access_; }
  /// Where the latest accesses and transfers start, the most recent first.
  const std::vector<Focus>& foci() const { return foci_; }
  std::optional<std::int64_t> focus_in(isa::BufferId buffer) const;
  /// Plain for bytes that nothing has touched lately.
  Tone tone_of(const ByteRange& bytes) const;
  /// "writes dst[0, 8] to dst[0, 15], 5 lanes"; empty if it touches no memory.
  const std::string& summary() const { return summary_; }

 private:
  struct Marks {
    emu::ByteSet read;
    emu::ByteSet written;
  };

  void add_present(const State& after, std::optional<int> marked);
  void add(const isa::Statement& statement, const emu::Access& access, Marks& marks);
  void add(const emu::Move& move, Marks& marks);
  void add_focus(isa::BufferId buffer, std::int64_t offset, bool is_write);
  std::string describe(const isa::Statement& statement, int element) const;
  std::string summarise(const isa::Statement& statement, std::optional<int> marked) const;

  StateView view_;
  std::optional<emu::Access> access_;
  std::vector<Focus> foci_;
  Marks present_;
  Marks past_;
  ByteRange marked_;
  std::string summary_;
};

}  // namespace vcop::debugger
