// Sets of bytes in frames and local memory, for finding transfers that overlap.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>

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

/// A set of bytes of the frames and the local memories. It is a sparse bitmap, so its cost follows what is
/// put in it and not the size of a frame. Copies share each page until one of them changes it.
class ByteSet {
 public:
  void insert(int space, std::int64_t offset, std::int64_t length);
  void insert(const Rows& rows);
  void insert(const ByteSet& other);
  bool intersects(int space, std::int64_t offset, std::int64_t length) const;
  bool intersects(const Rows& rows) const;
  bool intersects(const ByteSet& other) const;
  /// Calls `visit(space, offset, length)` for stretches of at most 32 KB that make up the set.
  void for_each_stretch(const std::function<void(int, std::int64_t, std::int64_t)>& visit) const;
  /// Whether the set holds every byte of [offset, offset + length).
  bool contains(int space, std::int64_t offset, std::int64_t length) const;
  /// The memory that it takes, leaving out the pages that it shares with `other`.
  std::int64_t bytes_apart_from(const ByteSet& other) const;

 private:
  static constexpr std::int64_t page_bits = 32 * 1024;
  using Page = std::array<std::uint64_t, page_bits / 64>;
  using PageId = std::pair<int, std::int64_t>;  ///< a space, and a page's number in it

  std::map<PageId, std::shared_ptr<Page>> pages_;
};

}  // namespace vcop::emu
