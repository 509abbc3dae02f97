// Shows the emulated memories to the bench, at their addresses on the chip.
//
// The emulator's bytes and the bench's window are two mappings of one anonymous file, so a call copies
// nothing. The aliased view only changes which part of the file a window shows.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "emu/system.hpp"
#include "io/file_descriptor.hpp"

namespace vcop::runtime {

/// The scalar core sees VCOP's addresses this much higher.
inline constexpr std::uintptr_t chip_offset = 0x4000'0000;

/// VCOP's address for one of the bench's that lies in a memory, or just beside one.
std::optional<isa::Address> chip_address(std::uintptr_t host);
void* host_pointer(std::uintptr_t host);
/// Tells valgrind that bytes have a value. It cannot follow them from one mapping to the other, and the
/// engines look at every lane, even at padding that the bench never set.
void mark_as_defined(const void* first, std::size_t bytes);

/// There is one in a process, and it is never destroyed.
class HostWindow {
 public:
  /// Throws base::Error if the addresses are taken.
  explicit HostWindow(const emu::Settings& settings);

  emu::System& system() { return *system_; }
  /// After a change of view or of owners.
  void update();
  /// After VCOP has run.
  static void mark_all_as_defined();

  /// A child process gets memories of its own, as it does of everything else.
  void before_fork();
  void after_fork(bool is_child);

 private:
  io::FileDescriptor copy_to_file() const;
  void map(void* address, std::size_t bytes, emu::PhysicalAddress from) const;
  void adopt(io::FileDescriptor file);

  std::vector<std::byte> storage_;  ///< holds the system, placed so that its memories start on a page
  emu::System* system_ = nullptr;
  io::FileDescriptor file_;
  io::FileDescriptor file_for_child_;
  std::array<emu::PhysicalAddress, isa::region_count> shown_{};
};

}  // namespace vcop::runtime
