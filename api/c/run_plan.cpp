#include "api/c/run_plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "api/c/host_window.hpp"

namespace vcop::runtime {
namespace {

/// No array on the chip is larger, so a patched base that is further from a pointer has left its array.
constexpr std::int64_t largest_memory = isa::info(isa::Region::Wbuf).size;
/// The mark of a lent byte, until a store makes it 1.
constexpr std::uint8_t not_stored = 2;

void set_base(isa::Parameters& parameters, const Accessor& accessor, isa::Address address) {
  const std::uint32_t word = isa::Base{address, accessor.circular_code}.encode();
  parameters.values[accessor.base.number] = static_cast<std::uint16_t>(word);
  parameters.values[accessor.base.next().number] = static_cast<std::uint16_t>(word >> 16);
}

}  // namespace

void BlockCursor::advance(const LoadedKernel& kernel, const BlockRecord& record) {
  block += kernel.commands[command].command.block_size();
  ++run;
  if (++repeat < record.runs[command]) return;
  repeat = 0;
  ++command;
}

base::Remark ownership_hint() {
  return "hand it over first, with VCOP_BUF_SWITCH_SET() or VCOP_BUF_SWITCH_TOGGLE()";
}

std::optional<isa::Address> find_room(const isa::RegionInfo& memory, std::int64_t bytes,
                                      std::span<const AddressRange> taken, std::int64_t alignment,
                                      std::int64_t phase) {
  for (isa::Address at = memory.start;;) {
    at += (phase - at) & (alignment - 1);
    if (at + bytes > memory.end()) return std::nullopt;
    const auto other =
        std::ranges::find_if(taken, [&](AddressRange range) { return overlap(range, {at, at + bytes}); });
    if (other == taken.end()) return at;
    at = other->end;
  }
}

void RunPlan::begin(const LoadedKernel& kernel, const BlockRegistry::Found& found, BlockCursor first,
                    AddressRange block) {
  kernel_ = &kernel;
  runs_.clear();
  targets_.clear();
  const auto patches_block = [&](const Target& target) {
    return target.array && target.accessor->is_store && overlap(target.array->reach, block);
  };

  for (BlockCursor cursor = first; cursor.command < kernel.commands.size();
       cursor.advance(kernel, found.record)) {
    const std::size_t earlier_targets = targets_.size();
    try {
      add_run(found, cursor);
    } catch (const base::Error&) {
      if (cursor.run == first.run) throw;
      // The runs before this one may yet mend its block.
      runs_.pop_back();
      targets_.resize(earlier_targets);
      break;
    }
    if (std::ranges::any_of(targets(runs_.back()), patches_block)) break;
  }
  if (std::ranges::any_of(targets_, [](const Target& target) { return target.array.has_value(); })) {
    lend(block);
  }
}

std::span<const Target> RunPlan::targets(const PlannedRun& run) const {
  return targets().subspan(run.first_target, kernel_->commands[run.cursor.command].accessors.size());
}

AddressRange RunPlan::reach(const Target& target) const {
  const PlannedRun& run = runs_[target.run];
  const isa::Command& command = kernel_->commands[run.cursor.command].command;
  if (const auto known = driver::reach_of(command, target.accessor->statement, run.parameters)) return *known;
  if (target.bounds != AddressRange()) return target.bounds;
  const isa::Address base = isa::Base::decode(run.parameters.pair(target.accessor->base)).address;
  const std::optional<isa::Region> region = isa::region_at(base);
  return {base, region ? isa::info(*region).end() : base};
}

void RunPlan::add_run(const BlockRegistry::Found& found, const BlockCursor& cursor) {
  const LoadedCommand& loaded = kernel_->commands[cursor.command];
  const isa::Parameters written = loaded.read_block(cursor.block);
  runs_.push_back({cursor, written, written, targets_.size()});
  for (const Accessor& accessor : loaded.accessors) {
    trace(targets_.emplace_back(Target{&accessor, runs_.size() - 1}), found, runs_.back());
  }
}

/// A base that k_init() wrote belongs to the pointer that it was made from, wherever it points. A patched one
/// belongs to whatever it points into.
void RunPlan::trace(Target& target, const BlockRegistry::Found& found, const PlannedRun& run) const {
  const Accessor& accessor = *target.accessor;
  const std::uint32_t base = run.written.pair(accessor.base);
  const std::uint32_t word = base - isa::Base{0, accessor.circular_code}.encode();
  const bool is_patched = base != found.record.written[run.cursor.run].pair(accessor.base);
  const auto is_source = [&](const PassedPointer* pointer) {
    return pointer != nullptr && (!is_patched || (!chip_address(pointer->address) &&
                                                  std::abs(pointer->offset_to(word)) <= largest_memory));
  };
  const PassedPointer* pointer = found.record.nearest(word, accessor.pointer);
  if (!is_source(pointer)) {
    // The chip ignores the top byte, so VCOP's own addresses do as well as the scalar core's.
    const isa::Address address = isa::Base::decode(base).address;
    if ((base & ~chip_offset) >> 24 == 0 && chip_address(chip_offset + address)) {
      return trace_to_heap(target, address);
    }
    pointer = found.record.nearest(word, std::nullopt);
  }
  if (!is_source(pointer)) {
    if (!found.is_certain) throw never_initialised(*kernel_);
    if (PassedPointer{accessor.pointer, word}.is_null()) {
      throw null_pointer(*kernel_, accessor.pointer, heap_);
    }
    throw kernel_->error("unmapped", accessor.pointer,
                         fmt::format("has the base {:#x}, which is neither in VCOP's memories nor in an "
                                     "array that {}_init() was given",
                                     base, kernel_->compiled.name),
                         {"the block has been patched or overwritten since it was initialised"});
  }
  if (pointer->is_null()) throw null_pointer(*kernel_, accessor.pointer, heap_);
  if (const auto address = chip_address(pointer->address)) return trace_to_heap(target, *address);
  trace_to_array(target, *pointer, word);
}

void RunPlan::trace_to_heap(Target& target, isa::Address pointer) const {
  const Heap::Block* block = heap_.find(pointer);
  if (block == nullptr || block->is_freed) {
    // A pointer may stand just outside its block, for the kernel's offsets to bring it back.
    const AddressRange reached = reach(target);
    const Heap::Block* other = heap_.find((reached.first + reached.end) / 2);
    if (other != nullptr && !other->is_freed && reached.first >= other->range.first) block = other;
  }
  if (block != nullptr && block->is_freed) {
    throw kernel_->error("freed-block", target.accessor->pointer, "points into a block that has been freed");
  }
  if (block != nullptr) target.bounds = block->range;
  const isa::Address inside = block != nullptr ? block->range.first : pointer;
  if (!isa::region_at(inside) || memory_.locate(inside)) return;
  const emu::Refusal refusal = memory_.refusal(inside, isa::Owner::Vcop);
  throw kernel_->error(refusal.name, target.accessor->pointer, "is out of reach: " + refusal.message,
                       {refusal.name == "not-owner" ? ownership_hint() : base::Remark(refusal.hint)});
}

void RunPlan::trace_to_array(Target& target, const PassedPointer& pointer, std::uint32_t word) const {
  const Accessor& accessor = *target.accessor;
  const PlannedRun& run = runs_[target.run];
  const auto host = static_cast<isa::Address>(pointer.address);
  const isa::Address base = host + pointer.offset_to(word);
  // A stand-in with the same low bits wraps in a ring as the array does.
  const isa::Address stand_in = base & (largest_memory - 1);
  isa::Parameters parameters = run.written;
  set_base(parameters, accessor, stand_in);
  const std::optional<AddressRange> reached =
      driver::reach_of(kernel_->commands[run.cursor.command].command, accessor.statement, parameters);
  if (!reached) {
    throw kernel_->error("needs-vcop-malloc", accessor.pointer,
                         "is an ordinary array, and how far the kernel reaches into it depends on data",
                         {"allocate it with vcop_malloc(), which gives it a place and a size"});
  }
  target.array = {host, base, {reached->first - stand_in + base, reached->end - stand_in + base}};
}

/// Targets whose bytes overlap share a loan, and so do those of one pointer, since they may share a base.
void RunPlan::lend(AddressRange block) {
  const auto offset = static_cast<isa::Address>(chip_offset);
  std::vector<AddressRange> taken{{block.first - offset, block.end - offset}};
  std::vector<Target*> arrays;
  std::map<isa::Address, AddressRange> reach_by_pointer;
  for (Target& target : targets_) {
    if (!target.array) {
      taken.insert(taken.end(), {target.bounds, reach(target)});
      continue;
    }
    arrays.push_back(&target);
    AddressRange& all =
        reach_by_pointer.try_emplace(target.array->pointer, target.array->reach).first->second;
    all = all.with(target.array->reach);
  }
  const auto whole = [&](const Target* target) { return reach_by_pointer[target->array->pointer]; };
  std::ranges::stable_sort(arrays, {}, [&](const Target* target) { return whole(target).first; });

  std::vector<std::pair<std::vector<Target*>, AddressRange>> groups;
  for (std::size_t first = 0, end = 0; first < arrays.size(); first = end) {
    AddressRange host = whole(arrays[first]);
    std::vector<Target*> group;
    for (; end < arrays.size() && whole(arrays[end]).first < host.end; ++end) {
      host = host.with(whole(arrays[end]));
      group.push_back(arrays[end]);
    }
    std::ranges::sort(group);
    groups.emplace_back(std::move(group), host);
  }
  // The largest choose first. The targets' order breaks ties, so that cycles do not depend on the host's
  // addresses.
  std::ranges::sort(groups, {}, [](const auto& group) {
    return std::pair(group.second.first - group.second.end, group.first.front());
  });
  for (const auto& [group, host] : groups) lend(group, host, taken);
}

void RunPlan::lend(std::span<Target* const> group, AddressRange host, std::vector<AddressRange>& taken) {
  const isa::Address place = find_place(group, host, taken);
  const std::int64_t size = host.end - host.first;
  const emu::PhysicalAddress physical = *memory_.locate(place);
  const auto bytes = memory_.bytes().subspan(physical, size);
  taken.push_back({place, place + size});
  loans_.push_back({host, place, {bytes.begin(), bytes.end()}});
  std::ranges::fill(memory_.marks().subspan(physical, size), not_stored);
  for (Target* target : group) {
    const Target::Array& array = *target->array;
    target->bounds = taken.back();
    set_base(runs_[target->run].parameters, *target->accessor, place + array.base - host.first);
    if (target->accessor->is_store) continue;
    std::memcpy(&bytes[array.reach.first - host.first], host_pointer(array.reach.first),
                array.reach.end - array.reach.first);
  }
  mark_as_defined(bytes.data(), bytes.size());
}

/// Each loan goes to the port that has the fewest so far, as a programmer would spread them.
isa::Address RunPlan::find_place(std::span<Target* const> group, AddressRange host,
                                 std::span<const AddressRange> taken) const {
  // The pointer lands on a line. In a ring, it keeps its place instead.
  std::int64_t alignment = isa::line_bytes;
  std::int64_t phase = host.first - group.front()->array->pointer;
  for (const Target* target : group) {
    if (target->accessor->circular_code == 0) continue;
    alignment = std::max(alignment, isa::Base{0, target->accessor->circular_code}.ring_bytes());
    phase = host.first;
  }
  std::vector<isa::RegionInfo> memories;
  for (const isa::Region region : {isa::Region::IbufLA, isa::Region::IbufLB, isa::Region::IbufHA,
                                   isa::Region::IbufHB, isa::Region::Wbuf}) {
    if (memory_.locate(isa::info(region).start)) memories.push_back(isa::info(region));
  }
  std::ranges::stable_sort(memories, {}, [&](const isa::RegionInfo& memory) {
    return std::ranges::count_if(taken.subspan(1), [&](AddressRange range) {
      const std::optional<isa::Region> region = isa::region_at(range.first);
      return region && isa::info(*region).port == memory.port;
    });
  });
  for (const isa::RegionInfo& memory : memories) {
    if (const auto place = find_room(memory, host.end - host.first, taken, alignment, phase)) return *place;
  }
  const std::uint32_t parameter = group.front()->accessor->pointer;
  if (memories.empty()) {
    throw kernel_->error("not-owner", parameter, "is an ordinary array, and VCOP owns no memory to lend it",
                         {ownership_hint()});
  }
  throw kernel_->error(
      "memory-full", parameter,
      fmt::format(
          "is an ordinary array of which it reaches {} bytes, and no memory that VCOP owns has room for them",
          host.end - host.first),
      {"an image buffer holds 16 KB, and WBUF 32 KB"});
}

void RunPlan::end() {
  for (const Loan& loan : loans_) {
    const emu::PhysicalAddress physical = *memory_.locate(loan.place);
    const auto bytes = memory_.bytes().subspan(physical, loan.displaced.size());
    const auto marks = memory_.marks().subspan(physical, loan.displaced.size());
    for (auto first = std::ranges::find(marks, 1); first != marks.end();) {
      const auto last = std::find(first, marks.end(), not_stored);
      std::memcpy(host_pointer(loan.host.first + (first - marks.begin())), &bytes[first - marks.begin()],
                  last - first);
      first = std::find(last, marks.end(), 1);
    }
    std::ranges::copy(loan.displaced, bytes.begin());
    std::ranges::fill(marks, 1);
  }
  loans_.clear();
}

}  // namespace vcop::runtime
