// A shared object that links the library, as a language binding or a simulator's plug-in would.

#include <iostream>

#include <vcop/vcop.hpp>

/// Doubles `number` on the JIT. Prints the cause, and returns -1, if it cannot.
extern "C" int double_on_the_jit(int number) try {
  const auto program = vcop::Program::assemble(R"(
.buffer x, s32, [1], WBUF, in, out
VLOOP COMP
  VAGEN A0
  VLDW_1PT x[A0], V0
  VADD V0, V0, V1
  VSTW_1PT_ALWS V1, x[A0]
)");
  const vcop::Result result = program.run({{"x", {number}}}, {.engine = vcop::RunOptions::Engine::Jit});
  return static_cast<int>(result["x"].at(0));
} catch (const vcop::Error& error) {
  std::cerr << error.what() << '\n';
  return -1;
}
