#include "api/c/host_window.hpp"

#include <algorithm>
#include <cerrno>
#include <new>
#include <system_error>
#include <utility>

#include <sys/mman.h>
#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#endif

#include "base/error.hpp"

namespace vcop::runtime {
namespace {

constexpr std::uintptr_t page = emu::Memory::page_bytes;
constexpr isa::Address window_first = isa::info(isa::Region::Wbuf).start;
constexpr isa::Address window_end = isa::info(isa::Region::IbufHB).end();

[[noreturn]] void cannot_map(const std::string& cause) {
  throw base::Error(
      "cannot-map", {},
      fmt::format("VCOP's memories cannot be mapped at their addresses on the chip, {:#x} to {:#x}: {}",
                  chip_offset + window_first, chip_offset + window_end, cause),
      {"link the bench as a position-independent executable, and map nothing else there"});
}

}  // namespace

std::optional<isa::Address> chip_address(std::uintptr_t host) {
  constexpr isa::Address margin = isa::info(isa::Region::Wbuf).size;
  const auto address = static_cast<isa::Address>(host - chip_offset);
  return address >= window_first - margin && address < window_end + margin ? std::optional(address)
                                                                           : std::nullopt;
}

void* host_pointer(std::uintptr_t host) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): blocks hold addresses as numbers
  return reinterpret_cast<void*>(host);
}

void mark_as_defined([[maybe_unused]] const void* first, [[maybe_unused]] std::size_t bytes) {
#ifdef VALGRIND_MAKE_MEM_DEFINED
  VALGRIND_MAKE_MEM_DEFINED(first, bytes);
#endif
}

HostWindow::HostWindow(const emu::Settings& settings) : storage_(sizeof(emu::System) + page) {
  const auto no_program = std::make_shared<const isa::Program>();
  const auto probe = std::make_unique<emu::System>(no_program, settings);
  const auto number = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  const std::uintptr_t inset = number(probe->machine.memory.bytes().data()) - number(probe.get());
  system_ = new (&storage_[-(number(storage_.data()) + inset) % page]) emu::System(no_program, settings);
  // Nothing tells what the bench has written, so every byte counts as set.
  std::ranges::fill(system_->machine.memory.marks(), 1);

  // Without MAP_FIXED the address is only a hint, so nothing that is there already is lost.
  void* const wanted = host_pointer(chip_offset + window_first);
  const void* const got =
      ::mmap(wanted, window_end - window_first, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (got == MAP_FAILED) cannot_map(std::generic_category().message(errno));
  if (got != wanted) cannot_map("something else is there");
  adopt(copy_to_file());
}

io::FileDescriptor HostWindow::copy_to_file() const {
  io::FileDescriptor file(::memfd_create("vcop", MFD_CLOEXEC));
  if (!file ||
      ::write(file.get(), system_->machine.memory.bytes().data(), emu::Memory::size) != emu::Memory::size) {
    cannot_map(std::generic_category().message(errno));
  }
  return file;
}

void HostWindow::map(void* address, std::size_t bytes, emu::PhysicalAddress from) const {
  if (::mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file_.get(), from) ==
      MAP_FAILED) {
    cannot_map(std::generic_category().message(errno));
  }
}

void HostWindow::adopt(io::FileDescriptor file) {
  file_ = std::move(file);
  map(system_->machine.memory.bytes().data(), emu::Memory::size, 0);
  shown_.fill(-1);
  update();
}

void HostWindow::update() {
  for (const isa::RegionInfo& memory : isa::regions) {
    const emu::PhysicalAddress from = system_->machine.memory.locate(memory.start, isa::Owner::System)
                                          .value_or(emu::Memory::physical_start(memory.region));
    if (std::exchange(shown_[static_cast<int>(memory.region)], from) == from) continue;
    map(host_pointer(chip_offset + memory.start), memory.size, from);
  }
}

void HostWindow::mark_all_as_defined() {
  for (const isa::RegionInfo& memory : isa::regions) {
    mark_as_defined(host_pointer(chip_offset + memory.start), memory.size);
  }
}

void HostWindow::before_fork() { file_for_child_ = copy_to_file(); }

void HostWindow::after_fork(bool is_child) {
  io::FileDescriptor file = std::move(file_for_child_);
  if (is_child) adopt(std::move(file));
}

}  // namespace vcop::runtime
