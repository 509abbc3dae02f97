// The functions of <vcop/vcop.h> and <vcop/kernel.h>. No exception leaves them.

#include <array>
#include <bit>
#include <cstdlib>
#include <mutex>

#include <pthread.h>
#include <vcop/kernel.h>

#include "api/c/bench.hpp"

namespace vcop::runtime {
namespace {

constexpr std::uint32_t all_to_system = 0x00000;
constexpr std::uint32_t all_to_vcop = 0x11111;
constexpr std::uint32_t a_copies_to_vcop = 0x10011;
constexpr std::uint32_t b_copies_to_vcop = 0x11100;
/// In the order of their numbers in <vcop/vcop.h>.
constexpr std::array heaps{isa::Region::IbufLA, isa::Region::IbufHA, isa::Region::IbufLB, isa::Region::IbufHB,
                           isa::Region::Wbuf};

/// There is one VCOP, so threads take turns. A call that exits comes back in, to finish.
std::recursive_mutex turn;
/// Made by the first call, and never destroyed, since the bench's own destructors may still call.
Bench* the_bench = nullptr;
bool heaps_are_aliased = false;
std::int64_t timer_start = 0;

void start_bench();

template <class Work>
auto with_bench(const Work& work) noexcept {
  const std::scoped_lock lock(turn);
  if (the_bench == nullptr) start_bench();
  try {
    return work(*the_bench);
  } catch (const base::Error& error) {
    the_bench->abort(error.diagnostic());
  } catch (const std::bad_alloc&) {
    the_bench->abort({.name = "out-of-memory", .message = "there is not enough memory"});
  }
}

void start_bench() try {
  const char* const options = std::getenv("VCOP_OPTIONS");
  the_bench = new Bench(Bench::parse_options(options != nullptr ? options : ""));
  std::atexit([] { with_bench([](Bench& bench) { bench.finish(); }); });
  ::pthread_atfork([] { with_bench([](Bench& bench) { bench.device().window().before_fork(); }); },
                   [] { with_bench([](Bench& bench) { bench.device().window().after_fork(false); }); },
                   [] {
                     with_bench([](Bench& bench) {
                       bench.device().window().after_fork(true);
                       bench.skip_finish();
                     });
                   });
} catch (const base::Error& error) {
  print_diagnostic(error.diagnostic());
  std::exit(2);
}

std::int64_t cycles_so_far(Bench& bench) { return bench.device().system().schedule.totals().cycles; }

}  // namespace
}  // namespace vcop::runtime

using namespace vcop;
using namespace vcop::runtime;

void* vcop_malloc(int heap, size_t bytes) { return vcop_memalign(heap, isa::line_bytes, bytes); }

void* vcop_memalign(int heap, size_t alignment, size_t bytes) {
  return with_bench([&](Bench& bench) {
    if (heap < 0 || heap >= std::ssize(heaps)) {
      throw base::Error("bad-argument", {}, fmt::format("there is no heap {}", heap),
                        {"the heaps are VCOP_IBUFLA, VCOP_IBUFHA, VCOP_IBUFLB, VCOP_IBUFHB and VCOP_WMEM"});
    }
    if (std::popcount(alignment) > 1) {
      base::fail("bad-argument", {}, "an alignment is a power of two, and {} is none", alignment);
    }
    const bool is_aliased =
        heaps_are_aliased || bench.device().system().machine.memory.view() == isa::View::Aliased;
    const std::optional<isa::Address> address =
        bench.device().heap().allocate(heaps[heap], alignment, bytes, is_aliased);
    return address ? host_pointer(chip_offset + *address) : nullptr;
  });
}

void vcop_free(void* block) {
  if (block == nullptr) return;
  with_bench([&](Bench& bench) {
    bench.device().heap().release(
        static_cast<isa::Address>(reinterpret_cast<std::uintptr_t>(block) - chip_offset));
  });
}

void vcop_minit() {
  with_bench([](Bench& bench) { bench.device().heap().release_all(); });
}

void vcop_setview(int view) {
  with_bench([&](Bench& /*bench*/) {
    if (view != VCOP_MEMFLAT && view != VCOP_MEMALIASED) {
      base::fail("bad-argument", {}, "vcop_setview() takes VCOP_MEMFLAT or VCOP_MEMALIASED, not {}", view);
    }
    heaps_are_aliased = view == VCOP_MEMALIASED;
  });
}

uint32_t vcop_read_owners() {
  return with_bench([](Bench& bench) { return bench.device().owners(); });
}

void vcop_write_owners(uint32_t word) {
  with_bench([&](Bench& bench) { bench.device().set_owners(word); });
}

uint32_t vcop_toggle_owners(uint32_t flag) {
  vcop_write_owners(flag == BUF_PONG ? b_copies_to_vcop : a_copies_to_vcop);
  return flag == BUF_PONG ? BUF_PING : BUF_PONG;
}

void vcop_set_memory_view(uint32_t view) {
  with_bench([&](Bench& bench) {
    if (view != FLAT_MEM_VIEW && view != ALIAS_128K_VIEW) {
      base::fail("bad-argument", {}, "VCOP_SET_MEM_VIEW() takes FLAT_MEM_VIEW or ALIAS_128K_VIEW, not {:#x}",
                 view);
    }
    bench.device().set_view(view == FLAT_MEM_VIEW ? isa::View::Flat : isa::View::Aliased);
  });
}

void _vcop_vloop_done() {
  with_bench([](Bench& bench) { bench.device().wait(); });
}

// A run is over by the time that its call returns, so VCOP can always take another.
void _vcop_vloop_ready() {}

void _tsc_start() {
  with_bench([](Bench& bench) { timer_start = cycles_so_far(bench); });
}

unsigned long long _tsc_gettime() {
  return with_bench([](Bench& bench) { return cycles_so_far(bench) - timer_start; });
}

void vcop_kernel_init(vcop_kernel* kernel, const vcop_argument* arguments, unsigned short* block) {
  with_bench([&](Bench& bench) { bench.init(*kernel, arguments, block, TripCounts::MayBePatched); });
}

void vcop_kernel_run(vcop_kernel* kernel, const unsigned short* block) {
  with_bench([&](Bench& bench) { bench.run(*kernel, block); });
}

void vcop_kernel_call(vcop_kernel* kernel, const vcop_argument* arguments, unsigned short* block) {
  with_bench([&](Bench& bench) {
    bench.device().set_owners(all_to_system);
    bench.init(*kernel, arguments, block, TripCounts::Final);
    bench.device().set_owners(all_to_vcop);
    bench.run(*kernel, block);
    bench.device().wait();
    bench.device().set_owners(all_to_system);
  });
}
