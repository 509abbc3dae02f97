#include "emu/jit/call.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "emu/jit/loop_strides.hpp"

namespace vcop::emu::jit {
namespace {

template <class Visit>
void for_each_in(isa::VRegSet set, Visit visit) {
  for (unsigned left = set; left != 0; left &= left - 1) visit(std::countr_zero(left));
}

void put_loops(Frame& frame, const CommandRun& run, LoopSet loops) {
  frame.counters = run.counters;
  frame.agens = run.agens;
  frame.level = last_level(run);
  frame.exit = 0;
  for (int loop = 0; loop < isa::loop_count; ++loop) frame.last[loop] = run.parameters.trips(loop) - 1;
  const int row = static_cast<int>(std::bit_width(loops)) - 1;
  for (int n = 0; n < isa::agen_count; ++n) {
    const auto& increments = run.increments[n];
    std::int64_t pass = 0;
    for (int loop = isa::loop_count - 1; loop > row; --loop) {
      pass += (pass + increments[loop]) * frame.last[loop];
    }
    frame.steps[row][n] = pass + increments[row];
    for (int loop = 0; loop < row; ++loop) frame.steps[loop][n] = increments[loop] - increments[row];
  }
}

void put_spaces(Frame& frame, const Memory& memory) {
  frame.spaces = {};
  const auto held = [](const Space& space) { return space.first != space.end; };
  for (const isa::RegionInfo& region : isa::regions) {
    const Window window = window_around(memory, region.start);
    const auto first = static_cast<std::int32_t>(window.addresses.lo);
    if (window.is_empty() || std::ranges::count(frame.spaces, first, &Space::first) != 0) continue;
    *std::ranges::find_if_not(frame.spaces, held) = {
        first, static_cast<std::int32_t>(window.addresses.hi + 1), window.cell_of(0)};
  }
}

void put_sites(Frame& frame, const Context& context, const Outline& outline, const Plan& plan) {
  const auto memory = reinterpret_cast<std::uintptr_t>(context.machine.memory.bytes().data());
  for (std::size_t n = 0; n < outline.sites.size(); ++n) {
    const auto& [base, window, touched] = plan.sites[n];
    const std::uintptr_t origin = memory + window.first_cell - window.addresses.lo;
    frame.sites[n] = {
        .origin = origin,
        .base = origin + (base.is_circular() ? base.address & -base.ring_bytes() : base.address),
        .address = base.address,
        .pointer = context.run.pointers[outline.sites[n].statement],
        .first = static_cast<std::int32_t>(window.addresses.lo),
        .end = static_cast<std::int32_t>(window.addresses.hi + 1),
        .to_cell = window.cell_of(0)};
    if (plan.shape.sites[n].roams) put_spaces(frame, context.machine.memory);
  }
}

/// Staged COLLATs touch different bytes of memory, so its size holds them all, with a vector to spare for
/// each.
void put_staging(Workspace& workspace, const Plan& plan, std::size_t sites) {
  constexpr int spare = 2 * isa::line_bytes;
  std::int64_t used = 0;
  for (std::size_t n = 0; n < sites; ++n) {
    if (!plan.shape.sites[n].staged) continue;
    workspace.staging.resize(Memory::size + isa::max_stores * spare);
    SiteFrame& site = workspace.frame.sites[n];
    site.staging = reinterpret_cast<std::uintptr_t>(&workspace.staging[used]) - site.pointer;
    used += plan.sites[n].touched.hi + 1 - plan.sites[n].touched.lo + spare;
  }
}

void take_pointers(const Workspace& workspace, const Context& context, const Outline& outline,
                   const Plan& plan) {
  for (std::size_t n = 0; n < outline.sites.size(); ++n) {
    const SiteFrame& site = workspace.frame.sites[n];
    const isa::Address before = std::exchange(context.run.pointers[outline.sites[n].statement], site.pointer);
    if (!plan.shape.sites[n].staged || site.pointer == before) continue;
    const std::size_t place =
        site.staging + before - reinterpret_cast<std::uintptr_t>(workspace.staging.data());
    context.machine.memory.write(plan.sites[n].window.cell_of(site.address + before),
                                 std::span(workspace.staging).subspan(place, site.pointer - before));
  }
}

}  // namespace

std::uint64_t call(const Kernel& kernel, const Context& context, const Outline& outline, const Plan& plan,
                   std::uint64_t budget, Workspace& workspace) {
  const Linkage& linkage = kernel.linkage();
  CommandRun& run = context.run;
  auto& vectors = context.machine.vectors;
  Frame& frame = workspace.frame;
  const auto passes = static_cast<std::int64_t>((budget - 1) / linkage.iterations_per_pass + 1);
  frame.budget = passes;
  frame.tapped_masks = workspace.tapped_masks.data();
  frame.tapped_lanes = workspace.tapped_lanes.data();
  std::copy_n(run.parameters.values.begin(), isa::parameter_count, frame.parameters.begin());
  put_loops(frame, run, linkage.loops);
  put_sites(frame, context, outline, plan);
  put_staging(workspace, plan, outline.sites.size());
  for_each_in(linkage.inputs,
              [&](int n) { frame.variables[n] = Slot::of(vectors[n], (linkage.wide_inputs >> n & 1) != 0); });

  kernel.code()(frame);

  const auto iterations = static_cast<std::uint64_t>(passes - frame.budget) * linkage.iterations_per_pass;
  if (iterations == 0) return 0;
  for_each_in(linkage.results,
              [&](int n) { vectors[n] = frame.results[n].lanes((linkage.wide_results >> n & 1) != 0); });
  take_pointers(workspace, context, outline, plan);
  if (frame.exit != 0) run.exit = static_cast<isa::ExitScope>(std::bit_width(frame.exit) - 1);
  skip_iterations(run, iterations - 1);
  run.end_iteration();
  return iterations;
}

}  // namespace vcop::emu::jit
