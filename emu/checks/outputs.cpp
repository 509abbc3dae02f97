#include "emu/checks/outputs.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>

#include "base/words.hpp"

namespace vcop::emu {
namespace {

/// The elements of an output that nothing has set.
struct Unwritten {
  std::int64_t count = 0;
  std::int64_t first = 0;

  void add(std::int64_t index) {
    if (count++ == 0) first = index;
  }
};

/// The elements that are saved: all, or as many as the buffer's count says.
std::int64_t saved_elements(const System& system, const isa::Buffer& buffer) {
  if (!buffer.length) return buffer.element_count();
  const std::int64_t row = buffer.length_in_rows ? buffer.element_count() / buffer.shape[0] : 1;
  return std::clamp<std::int64_t>(system.machine.element(*system.program, *buffer.length, 0) * row, 0,
                                  buffer.element_count());
}

Unwritten unwritten_in_memory(const Machine& machine, const isa::Buffer& buffer, std::int64_t elements) {
  Unwritten found;
  const auto marks = machine.marks(buffer);
  for (std::int64_t index = 0; index < elements; ++index) {
    if (std::ranges::count(marks.subspan(buffer.offset_of(index), size_of(buffer.type)), 0) != 0) {
      found.add(index);
    }
  }
  return found;
}

Unwritten unwritten_in_frame(const ByteSet& drained, isa::BufferId frame, int size, std::int64_t elements) {
  // Most of a frame is usually whole, so look at elements only in the stretches that are not.
  constexpr std::int64_t stretch = 1024;
  const auto is_set = [&](std::int64_t first, std::int64_t count) {
    return drained.contains(static_cast<int>(frame), first * size, count * size);
  };
  Unwritten found;
  for (std::int64_t first = 0; first < elements; first += stretch) {
    const std::int64_t end = std::min(first + stretch, elements);
    if (is_set(first, end - first)) continue;
    for (std::int64_t index = first; index < end; ++index) {
      if (!is_set(index, 1)) found.add(index);
    }
  }
  return found;
}

}  // namespace

void check_outputs(System& system, const ByteSet& drained, std::span<const isa::BufferId> supplied) {
  const isa::Program& program = *system.program;
  for (std::size_t n = 0; n < program.buffers.size(); ++n) {
    const isa::Buffer& buffer = program.buffers[n];
    if (!buffer.output) continue;
    const isa::BufferId storage = program.storage_of(static_cast<isa::BufferId>(n));
    const auto shows_it = [&](isa::BufferId id) { return program.storage_of(id) == storage; };
    if (!buffer.is_local() &&
        (!program[storage].contents.empty() || std::ranges::any_of(supplied, shows_it))) {
      continue;
    }

    const std::int64_t elements = saved_elements(system, buffer);
    const Unwritten found = buffer.is_local()
                                ? unwritten_in_memory(system.machine, buffer, elements)
                                : unwritten_in_frame(drained, storage, size_of(buffer.type), elements);
    if (found.count == 0) continue;
    constexpr base::Warning warning = base::Warning::UnwrittenOutput;
    system.log.warn(warning,
                    program.source.diagnose(
                        warning, buffer.span,
                        fmt::format("nothing has set {} of the {} of '{}'; the first is {}{}", found.count,
                                    base::counted(elements, "element"), buffer.name, buffer.name,
                                    base::format_position(buffer.saved_shape(), found.first)),
                        {{"on silicon they could be anything: check the strides and the trip counts, or give "
                          "it contents"}}));
  }
}

}  // namespace vcop::emu
