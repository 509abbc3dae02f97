// The entry to the back end: executable code for a routine.
#pragma once

#include <cstddef>
#include <memory>

#include "emu/jit/call_frame.hpp"
#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit {

/// A routine in AVX2, in pages of its own that become executable only once they are no longer writable.
class Code {
 public:
  /// `marks_distance` is from each byte of memory to its mark. Throws std::runtime_error if the host refuses.
  Code(Routine&& routine, std::ptrdiff_t marks_distance);

  /// See HostSupport.
  static bool supports(Op op, int lane_bits);

  void operator()(CallFrame& frame) const { entry_(&frame); }
  std::size_t size() const { return pages_.get_deleter().size; }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(void* pages) const;
  };

  std::unique_ptr<void, Unmap> pages_;
  void (*entry_)(CallFrame*) = nullptr;
};

}  // namespace vcop::emu::jit
