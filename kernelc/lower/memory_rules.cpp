#include "kernelc/lower/memory_rules.hpp"

#include <cstddef>
#include <optional>
#include <string>

namespace vcop::kernelc {
namespace {

/// Whether two accesses start at one address in each trip of the loops from I1 to `loop`.
isa::Formula coincide(const MemoryAccess& a, const MemoryAccess& b, int loop) {
  if (a.pointer.text != b.pointer.text) return 0;
  const auto text = [](const std::optional<SpelledScalar>& stride) {
    return stride ? stride->folded_text() : "0";
  };
  for (int outer = 0; outer <= loop; ++outer) {
    if (text(a.address.strides[outer]) != text(b.address.strides[outer])) return 0;
  }
  return equal(a.pointer.offset, b.pointer.offset);
}

/// Whether some step of the loops around a load leaves its generator where it is.
isa::Formula is_skipped(const MemoryAccess& load, const Loops& loops) {
  isa::Formula skipped = 0;
  for (int loop = 0; loop <= load.loop; ++loop) {
    if (!loops[loop]) continue;
    const isa::Formula is_still = equal(increment(load.address, loops, loop).scalar.value, 0);
    skipped = either(skipped, both(is_still, greater(loops[loop]->trips.scalar.value, 1)));
  }
  return skipped;
}

}  // namespace

void compare_with_host(std::span<const MemoryAccess> accesses, const Loops& loops, CallChecks& checks) {
  constexpr int innermost = isa::loop_count - 1;
  const auto warn_if = [&](const isa::Formula& condition, base::Span span, const char* message,
                           const char* note) {
    checks.warn_if(condition, base::Warning::HostDiffers, span, Message() << message, note);
  };
  for (std::size_t n = 0; n < accesses.size(); ++n) {
    const MemoryAccess& first = accesses[n];
    for (const MemoryAccess& later : accesses.subspan(n + 1)) {
      if (first.is_store && !later.is_store) {
        warn_if(
            coincide(first, later, innermost), later.span,
            "this loads what a store above it has not written yet, but TI's host emulation sees the store",
            "the machine runs all loads before all stores; use the stored vector instead");
      } else if (first.is_store && first.is_before_inner_loop && later.loop > first.loop) {
        warn_if(
            coincide(first, later, first.loop), first.span,
            "this store overwrites what the inner loop has stored, but in TI's host emulation it comes first",
            "the machine runs a store that stands before a loop in that loop's last trip");
      } else if (!first.is_store && later.is_store && first.vector != later.vector) {
        const isa::Formula same_place = coincide(first, later, innermost);
        if (same_place.is(0)) continue;
        warn_if(both(is_skipped(first, loops), same_place), first.span,
                "this load misses what the loop stores to its address, but TI's host emulation sees it",
                "the machine loads again only when the generator moves; keep the value in a vector instead");
      }
    }
  }
}

}  // namespace vcop::kernelc
