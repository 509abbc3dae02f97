// Stands in for x86/ in a build that has no Xbyak.

#include "emu/jit/x86/code.hpp"

#include <stdexcept>

#include "emu/jit/engine.hpp"

namespace vcop::emu::jit {

std::string_view unavailable_reason() { return "this build has no JIT, which needs Xbyak and x86-64"; }

Code::Code(Routine&& /*routine*/, std::ptrdiff_t /*marks_distance*/) {
  throw std::runtime_error("is not in this build");
}

bool Code::supports(Op /*op*/, int /*lane_bits*/) { return false; }

void Code::Unmap::operator()(void* /*pages*/) const {}

}  // namespace vcop::emu::jit
