// Sets of bytes in frames and local memory, for finding transfers that overlap.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "emu/observer.hpp"

namespace vcop::emu {

/// The bytes at one end of a move.
struct Rows {
  static constexpr int local = -1;

  int space = local;  ///< a frame's BufferId; or `local`, where offsets are physical addresses
  isa::Endpoint end;
  std::int64_t length = 0;
  std::array<std::int64_t, 2> counts{};

  static Rows source_of(const isa::Program& program, const Move& move);
  static Rows target_of(const isa::Program& program, const Move& move);

  /// Calls `visit` with the offset of each row, for as long as it returns true.
  template <class Visit>
  bool all_of(Visit visit) const {
    for (std::int64_t j = 0; length != 0 && counts[0] != 0 && j < counts[1]; ++j) {
      for (std::int64_t i = 0; i < counts[0]; ++i) {
        if (!visit(end.row(i, j))) return false;
      }
    }
    return true;
  }
};

/// A set of bytes of the frames and the local memories.
class ByteSet {
 public:
  void insert(int space, std::int64_t offset, std::int64_t length);
  void insert(const Rows& rows);
  bool intersects(int space, std::int64_t offset, std::int64_t length) const;
  bool intersects(const Rows& rows) const;

 private:
  std::map<int, std::vector<std::uint64_t>> bits_;
};

}  // namespace vcop::emu
