#include "emu/jit/x86/code.hpp"

#include <stdexcept>
#include <string>

#include "emu/jit/engine.hpp"
#include "emu/jit/x86/loop_nest.hpp"

namespace vcop::emu::jit {
namespace {

void require(asmjit::Error error, const char* task) {
  if (error == asmjit::kErrorOk) return;
  throw std::runtime_error(std::string("could not ") + task + ": " +
                           asmjit::DebugUtils::errorAsString(error));
}

/// asmjit is not written to be thrown through, so this only takes note.
struct FirstError : asmjit::ErrorHandler {
  asmjit::Error error = asmjit::kErrorOk;

  void handleError(asmjit::Error found, const char* /*message*/, asmjit::BaseEmitter* /*origin*/) override {
    if (error == asmjit::kErrorOk) error = found;
  }
};

}  // namespace

std::string_view unavailable_reason() {
  return __builtin_cpu_supports("avx2") ? "" : "this processor has no AVX2";
}

Code::Code(const Routine& routine, std::ptrdiff_t marks_distance) {
  namespace pages = asmjit::VirtMem;
  FirstError errors;
  asmjit::CodeHolder holder;
  require(holder.init(asmjit::Environment::host()), "start the assembler");
  holder.setErrorHandler(&errors);
  x86::Output output(holder, routine, static_cast<std::int32_t>(marks_distance));
  const asmjit::Label entry = x86::emit_loop_nest(output);
  require(errors.error, "assemble");

  // The code refers to nothing by a relative address but itself, so it needs no relocation.
  const std::size_t size = asmjit::Support::alignUp(holder.codeSize(), pages::info().pageSize);
  void* start = nullptr;
  require(pages::alloc(&start, size, pages::MemoryFlags::kAccessRW), "get memory for code");
  pages_ = {start, Unmap{size}};
  require(holder.copyFlattenedData(start, size), "copy the code");
  require(pages::protect(start, size, pages::MemoryFlags::kAccessRX), "make the code executable");
  entry_ =
      reinterpret_cast<void (*)(CallFrame*)>(static_cast<std::uint8_t*>(start) + holder.labelOffset(entry));
}

void Code::Unmap::operator()(void* pages) const { asmjit::VirtMem::release(pages, size); }

}  // namespace vcop::emu::jit
