#include "emu/jit/x86/code.hpp"

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

#include "emu/jit/engine.hpp"
#include "emu/jit/ir/verifier.hpp"
#include "emu/jit/x86/instruction_selection.hpp"
#include "emu/jit/x86/loop_nest.hpp"

namespace vcop::emu::jit {

std::string_view unavailable_reason() {
  // Every extension that the back end emits is tested here.
  if (!__builtin_cpu_supports("avx") || !__builtin_cpu_supports("avx2")) return "this processor has no AVX2";
  return __builtin_cpu_supports("popcnt") ? "" : "this processor has no POPCNT";
}

Code::Code(Routine&& routine, std::ptrdiff_t marks_distance) try {
  x86::select_instructions(routine);
  verify(routine);
  x86::Output output(routine, static_cast<std::int32_t>(marks_distance));
  const std::size_t entry = x86::emit_loop_nest(output);
  output.as.ready();

  // The code refers to nothing by a relative address but itself, so it needs no relocation.
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  const std::size_t size = (output.as.getSize() + page - 1) / page * page;
  void* start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "could not get memory for code");
  pages_ = {start, Unmap{size}};
  std::memcpy(start, output.as.getCode(), output.as.getSize());
  if (::mprotect(start, size, PROT_READ | PROT_EXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "could not make the code executable");
  }
  entry_ = reinterpret_cast<void (*)(CallFrame*)>(static_cast<std::uint8_t*>(start) + entry);
} catch (const Xbyak::Error& error) {
  throw std::runtime_error(std::string("could not assemble: ") + error.what());
}

void Code::Unmap::operator()(void* pages) const { ::munmap(pages, size); }

}  // namespace vcop::emu::jit
