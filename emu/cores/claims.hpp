// Races between cores.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "emu/dma/byte_set.hpp"
#include "emu/shared_vector.hpp"

namespace vcop::emu {

/// One core's use of some bytes of a frame.
struct Claim {
  enum class Use : std::uint8_t {
    Read,
    Write,
    Append,  ///< to a list's count, in a SPLIT block, where the cores take their turns
  };

  int core = 0;
  Use use = Use::Read;
  Rows rows;
  base::Span span;
  Tile tile;
};

/// The bytes of frames that each core has touched since the cores last waited for one another.
class Claims {
 public:
  Claims() = default;
  explicit Claims(const isa::Program& program);

  /// Records a claim. If another core's clashes with it, returns the `dma-race` instead.
  std::optional<base::Diagnostic> add(const isa::Program& program, const Claim& claim);
  void clear() { cores_ = {}; }

  /// For the claims that one core has made in a copy of its own, with no sight of these. Here even two
  /// appends clash.
  bool clashes_with(const Claims& other, int core) const;
  /// Takes over the claims of one core.
  void adopt(const Claims& other, int core) { cores_[core] = other.cores_[core]; }
  const ByteSet& written_by(int core) const { return cores_[core].bytes_of(Claim::Use::Write); }

  /// The memory that its lists take, leaving out what it shares with `other`.
  std::int64_t bytes_apart_from(const Claims& other) const;

 private:
  struct OfCore {
    std::array<ByteSet, 3> bytes;  ///< by Claim::Use
    SharedVector<Claim> list;

    const ByteSet& bytes_of(Claim::Use use) const { return bytes[static_cast<int>(use)]; }
  };

  /// For each frame, whether any step may write it. No other can be raced for, so its reads are not kept.
  std::shared_ptr<const std::vector<bool>> is_written_;
  std::array<OfCore, isa::max_cores> cores_;
};

}  // namespace vcop::emu
