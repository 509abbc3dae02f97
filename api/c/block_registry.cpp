#include "api/c/block_registry.hpp"

#include <cstdlib>
#include <cstring>

#include "api/c/host_window.hpp"

namespace vcop::runtime {
namespace {

/// The formula converts it to its type.
std::int64_t read_host(std::uintptr_t address, std::size_t size) {
  std::int64_t bits = 0;
  std::memcpy(&bits, host_pointer(address), size);
  return base::signed_bits(bits, 8 * static_cast<int>(size));
}

/// Evaluates a kernel's formulas on the arguments of one call.
class BlockFiller {
 public:
  BlockFiller(const LoadedKernel& kernel, const vcop_argument* arguments, TripCounts trips, const Heap& heap,
              emu::Log& log)
      : kernel_(kernel), arguments_(arguments), trips_(trips), heap_(heap), log_(log) {}

  BlockRecord fill(std::uint16_t* const first) && {
    std::uint16_t* block = first;
    isa::Environment environment{.read = [this](const isa::Reference& leaf) {
      return leaf.source == isa::on_argument ? read_argument(leaf) : read_element(leaf);
    }};
    for (const LoadedCommand& loaded : kernel_.commands) {
      const isa::KernelCommand& compiled = *loaded.compiled;
      environment.repeat = 0;
      check(loaded, environment, false);
      const std::int64_t runs = compiled.runs.evaluate(environment);
      isa::check_range(runs, {1, loaded.command.runs}, "the count of this foreach", loaded.command.span);
      record_.runs.push_back(static_cast<int>(runs));
      for (; environment.repeat < runs; ++environment.repeat, block += loaded.command.block_size()) {
        check(loaded, environment, true);
        record_.bytes += std::int64_t{2} * loaded.command.block_size();
        require_mapped(kernel_, first, record_.bytes);
        for (const auto& [parameter, value] : compiled.parameters) {
          block[parameter.number - isa::first_block_parameter] =
              static_cast<std::uint16_t>(value.evaluate(environment));
        }
        record_.written.push_back(loaded.read_block(block));
      }
    }
    return std::move(record_);
  }

 private:
  void check(const LoadedCommand& loaded, const isa::Environment& environment, bool of_repeat) {
    using enum isa::Assertion::Kind;
    for (const isa::Assertion& assertion : loaded.compiled->assertions) {
      if (((assertion.dependencies() & isa::on_repeat) != 0) != of_repeat) continue;
      if (assertion.kind == TripCount && trips_ == TripCounts::MayBePatched) continue;
      if (assertion.holds.evaluate(environment) != 0) continue;
      const std::optional<base::Warning> warning = base::find_warning(assertion.name);
      if (assertion.kind != Warning || !warning) throw assertion.error(environment);
      log_.warn(loaded.command, *warning,
                assertion.error(environment).diagnostic(kernel_.program->source, base::Severity::Warning));
    }
  }

  std::int64_t read_argument(const isa::Reference& leaf) {
    const auto parameter = static_cast<std::uint32_t>(leaf.which);
    const vcop_argument& argument = arguments_[parameter];
    const bool is_pointer =
        kernel_.compiled.parameters[parameter].kind == isa::KernelParameter::Kind::Pointer;
    if (!is_pointer && leaf.subscripts.empty()) return argument.number;
    auto value = reinterpret_cast<std::uintptr_t>(argument.address);
    for (std::size_t level = 0; level < leaf.subscripts.size(); ++level) {
      const std::size_t size =
          is_pointer || level + 1 < leaf.subscripts.size() ? sizeof(void*) : argument.element_size;
      require_readable({parameter, value}, value + leaf.subscripts[level] * size, size);
      value = read_host(value + leaf.subscripts[level] * size, size);
    }
    if (!is_pointer) return static_cast<std::int64_t>(value);
    record_.pointers.insert({parameter, value});
    return static_cast<std::uint32_t>(value);
  }

  /// `*(p + k)`, whose pointer has just been read.
  std::int64_t read_element(const isa::Reference& leaf) {
    const auto word = static_cast<std::uint32_t>(leaf.subscripts[0]);
    const PassedPointer& pointer = *record_.nearest(word, std::nullopt);
    const auto type = static_cast<base::ElementType>(leaf.which);
    const std::uintptr_t address = pointer.address + pointer.offset_to(word);
    require_readable(pointer, address, size_of(type));
    record_.read_memory = true;
    return base::extend(read_host(address, size_of(type)), type);
  }

  void require_readable(const PassedPointer& pointer, std::uintptr_t address, std::size_t size) const {
    if (pointer.is_null()) throw null_pointer(kernel_, pointer.parameter, heap_);
    if (!chip_address(pointer.address)) return;
    const auto first = static_cast<isa::Address>(address - chip_offset);
    if (!isa::region_at(first) || !isa::region_at(first + static_cast<isa::Address>(size) - 1)) {
      throw kernel_.error("unmapped", pointer.parameter,
                          fmt::format("is read at {:#x}, where there is no memory", address));
    }
    if (const Heap::Block* block = heap_.find(first); block != nullptr && block->is_freed) {
      throw kernel_.error("freed-block", pointer.parameter, "points into a block that has been freed");
    }
  }

  const LoadedKernel& kernel_;
  const vcop_argument* arguments_;
  TripCounts trips_;
  const Heap& heap_;
  emu::Log& log_;
  BlockRecord record_;
};

bool is_as_written(const LoadedKernel& kernel, const BlockRecord& record, const std::uint16_t* block) {
  auto written = record.written.begin();
  for (std::size_t n = 0; n < kernel.commands.size(); ++n) {
    for (int run = 0; run < record.runs[n]; ++run, block += kernel.commands[n].command.block_size()) {
      if (kernel.commands[n].read_block(block) != *written++) return false;
    }
  }
  return true;
}

}  // namespace

const PassedPointer* BlockRecord::nearest(std::uint32_t word, std::optional<std::uint32_t> parameter) const {
  const PassedPointer* best = nullptr;
  for (const PassedPointer& pointer : pointers) {
    if (parameter && pointer.parameter != *parameter) continue;
    if (best == nullptr || std::abs(pointer.offset_to(word)) < std::abs(best->offset_to(word))) {
      best = &pointer;
    }
  }
  return best;
}

base::Error null_pointer(const LoadedKernel& kernel, std::uint32_t parameter, const Heap& heap) {
  return kernel.error("null-pointer", parameter, "is a null pointer", heap.null_notes());
}

void require_mapped(const LoadedKernel& kernel, const std::uint16_t* block, std::int64_t bytes) {
  const std::optional<isa::Address> first = chip_address(reinterpret_cast<std::uintptr_t>(block));
  if (!first || (isa::region_at(*first) && isa::region_at(*first) == isa::region_at(*first + bytes - 1))) {
    return;
  }
  throw kernel.block_error(
      "unmapped", fmt::format("is at {:#x}, and does not lie within one memory", chip_offset + *first));
}

base::Error never_initialised(const LoadedKernel& kernel) {
  return kernel.block_error("uninitialised-block", "was never initialised",
                            {fmt::format("call {}_init() on it first", kernel.compiled.name)});
}

const BlockRecord& BlockRegistry::fill(const LoadedKernel& kernel, const vcop_argument* arguments,
                                       std::uint16_t* block, TripCounts trips, const Heap& heap,
                                       emu::Log& log) {
  BlockRecord record = BlockFiller(kernel, arguments, trips, heap, log).fill(block);
  Records& records = records_[&kernel];
  filled_for_[block] = &kernel;
  records.latest = &records.by_block.insert_or_assign(block, std::move(record)).first->second;
  return *records.latest;
}

BlockRegistry::Found BlockRegistry::find(const LoadedKernel& kernel, const std::uint16_t* address,
                                         const std::uint16_t* words) {
  const Records& records = records_[&kernel];
  const auto filled = filled_for_.find(address);
  const LoadedKernel* filler = filled == filled_for_.end() ? nullptr : filled->second;
  const BlockRecord* own = filler == nullptr ? nullptr : &records_[filler].by_block.at(address);
  if (filler == &kernel && (records.by_block.size() == 1 || is_as_written(kernel, *own, words))) {
    return {*own, true};
  }
  for (const auto& [filled_at, original] : records.by_block) {
    if (is_as_written(kernel, original, words)) return {original, true};
  }
  if (filler == &kernel) return {*own, true};
  if (filler != nullptr && is_as_written(*filler, *own, words)) {
    throw kernel.block_error("uninitialised-block",
                             fmt::format("was initialised for the kernel '{}'", filler->compiled.name));
  }
  if (records.latest == nullptr) throw never_initialised(kernel);
  return {*records.latest, false};
}

}  // namespace vcop::runtime
