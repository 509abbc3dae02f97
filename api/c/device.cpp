#include "api/c/device.hpp"

#include <array>

#include <fmt/format.h>

#include "isa/bytecode/file.hpp"

namespace vcop::runtime {
namespace {

/// From the lowest nibble of the word up.
constexpr std::array owner_nibbles{isa::Region::IbufLA, isa::Region::IbufHA, isa::Region::IbufLB,
                                   isa::Region::IbufHB, isa::Region::Wbuf};

}  // namespace

Device::Device(const emu::Settings& settings)
    : window_(settings), core_(*system().program, settings), plan_(system().machine.memory, heap_) {}

LoadedKernel& Device::load(vcop_kernel& kernel) {
  if (kernel.loaded == nullptr) {
    isa::KernelLibrary library = isa::decode_kernels({kernel.bytecode, kernel.size});
    LoadedKernel& loaded =
        kernels_.emplace_back(std::move(library.kernels.at(kernel.index)), std::move(library.source));
    for (LoadedCommand& each : loaded.commands) each.number = core_.add(each.command);
    kernel.loaded = &loaded;
  }
  return *static_cast<LoadedKernel*>(kernel.loaded);
}

void Device::require_block(const LoadedKernel& kernel, const std::uint16_t* block) const {
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  if (PassedPointer{0, address}.is_null()) {
    throw kernel.block_error("null-pointer", "is a null pointer", heap_.null_notes());
  }
  const std::optional<isa::Address> on_chip = chip_address(address);
  if (!on_chip) return;
  require_mapped(kernel, block, 1);
  if (const Heap::Block* own = heap_.find(*on_chip); own != nullptr && own->is_freed) {
    throw kernel.block_error("freed-block", "lies in a block that has been freed");
  }
}

void Device::init(const LoadedKernel& kernel, const vcop_argument* arguments, std::uint16_t* block,
                  TripCounts trips) {
  require_block(kernel, block);
  const BlockRecord& record = blocks_.fill(kernel, arguments, block, trips, heap_, system().log);
  if (record.read_memory) system().schedule.borrow_memory();

  const std::optional<isa::Address> start = chip_address(reinterpret_cast<std::uintptr_t>(block));
  const Heap::Block* own = start ? heap_.find(*start) : nullptr;
  if (own == nullptr || *start + record.bytes <= own->range.end) return;
  const std::string message =
      fmt::format("the parameters of the kernel '{}' take {} bytes, but 'pblock' has room for {}",
                  kernel.compiled.name, record.bytes, own->range.end - *start);
  system().log.warn(kernel.commands.back().command, base::Warning::OverWrite,
                    kernel.program->source.diagnose(
                        base::Warning::OverWrite, kernel.compiled.span, message,
                        {{fmt::format("PARAM_SIZE_{} counts halfwords, not bytes", kernel.compiled.name)}}));
}

void Device::run(LoadedKernel& kernel, const std::uint16_t* block, emu::Observers observers,
                 Listener& listener) {
  emu::System& state = system();
  require_block(kernel, block);
  const auto host = reinterpret_cast<isa::Address>(block);
  const std::uint16_t* words = block;
  if (const std::optional<isa::Address> address = chip_address(host)) {
    const emu::Memory& memory = state.machine.memory;
    if (!memory.locate(*address)) {
      const emu::Refusal refusal = memory.refusal(*address, isa::Owner::Vcop);
      throw kernel.block_error(refusal.name, "is out of reach: " + refusal.message, {ownership_hint()});
    }
    // In the aliased view, VCOP's copy is not the one that the bench sees.
    words = reinterpret_cast<const std::uint16_t*>(&memory.bytes()[*memory.locate(*address)]);
  }
  const BlockRegistry::Found found = blocks_.find(kernel, block, words);
  require_mapped(kernel, block, found.record.bytes);
  state.program = kernel.program;
  state.allowance = state.settings.max_iterations;
  ++kernel.calls;

  for (BlockCursor next{.block = words}; next.command < kernel.commands.size() && !state.log.faulted();) {
    plan_.begin(kernel, found, next, {host, host + found.record.bytes});
    listener.starting(plan_);
    for (const PlannedRun& run : plan_.runs()) {
      if (run.cursor.run < next.run) continue;
      const LoadedCommand& loaded = kernel.commands[next.command];
      if (&run != plan_.runs().data() && loaded.read_block(next.block) != run.written) break;
      bind(kernel, run);
      core_.start(state, loaded.number, next.repeat, run.parameters, observers);
      while (core_.busy() && !state.log.faulted()) core_.advance(state, observers);
      if (state.log.faulted()) break;
      do {
        next.advance(kernel, found.record);
      } while (core_.run().exit == isa::ExitScope::Repeat && next.repeat != 0);
    }
    plan_.end();
    listener.ended(plan_);
  }
  HostWindow::mark_all_as_defined();
}

/// Gives each statement the bounds of this run.
void Device::bind(LoadedKernel& kernel, const PlannedRun& run) {
  LoadedCommand& loaded = kernel.commands[run.cursor.command];
  bool has_changed = false;
  for (const Target& target : plan_.targets(run)) {
    const Accessor& accessor = *target.accessor;
    isa::Buffer& buffer = kernel.program->buffers[static_cast<std::size_t>(accessor.buffer)];
    const std::int64_t size = target.bounds.end - target.bounds.first;
    if (buffer.address == target.bounds.first && buffer.shape[0] == size) continue;
    loaded.command.body[accessor.statement].buffer = size > 0 ? std::optional(accessor.buffer) : std::nullopt;
    buffer.address = target.bounds.first;
    buffer.shape[0] = size;
    has_changed = true;
  }
  if (has_changed) core_.rebind(*kernel.program, loaded.number);
}

void Device::wait() {
  system().schedule.wait_for_vcop();
  core_.drain();
}

std::uint32_t Device::owners() {
  std::uint32_t word = 0;
  for (std::size_t n = 0; n < owner_nibbles.size(); ++n) {
    if (system().machine.memory.owner(owner_nibbles[n]) == isa::Owner::Vcop) word |= 1U << 4 * n;
  }
  return word;
}

void Device::set_owners(std::uint32_t word) {
  emu::Memory::Owners owners{};
  for (std::size_t n = 0; n < owner_nibbles.size(); ++n) {
    owners[static_cast<int>(owner_nibbles[n])] =
        (word >> 4 * n & 1) != 0 ? isa::Owner::Vcop : isa::Owner::System;
  }
  system().machine.memory.set_owners(owners);
  window_.update();
}

void Device::set_view(isa::View view) {
  system().machine.memory.set_view(view);
  window_.update();
}

profile::Profile Device::profile() {
  profile::Profile all;
  all.settings = system().settings;
  all.totals = system().schedule.totals();
  for (const LoadedKernel& kernel : kernels_) {
    for (const LoadedCommand& loaded : kernel.commands) {
      all.commands.push_back({core_.stats()[loaded.number], kernel.program});
    }
  }
  return all;
}

}  // namespace vcop::runtime
