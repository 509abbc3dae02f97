// Reads and writes of consecutive memory. Whatever could make one unsafe has been ruled out by now. A read
// may run past its last element, into the next bytes or into the memory's slack.

#include <algorithm>
#include <bit>

#include "emu/jit/x86/nodes.hpp"

namespace vcop::emu::jit::x86 {
namespace {

/// The set lanes of each mask, in order.
constexpr LaneTable compaction_table = [] {
  LaneTable table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    int next = 0;
    for (int k = 0; k < isa::lane_count; ++k) {
      if ((mask >> k & 1) != 0) table[mask][next++] = k;
    }
  }
  return table;
}();

void load_elements(const Emission& e) {
  const Address source = host::ptr[e.output.address(e.node.target) + e.node.number];
  const bool is_signed = base::is_signed(e.node.target.type);
  const Ymm result = e.result();
  switch (e.element_size()) {
    case 1: return is_signed ? e.as.vpmovsxbd(result, source) : e.as.vpmovzxbd(result, source);
    case 2: return is_signed ? e.as.vpmovsxwd(result, source) : e.as.vpmovzxwd(result, source);
    default: return e.as.vmovdqu(result, source);
  }
}

/// Each half of a register shuffles 16 bytes of its own.
constexpr int half_bytes = 16;
constexpr int half_lanes = isa::lane_count / 2;

/// The bytes that `count` lanes of a Pick read.
Range picked_bytes(isa::LanePattern pattern, int size, int first_lane, int count) {
  Range elements = Range::only(isa::element_of_lane(pattern, first_lane));
  for (int k = 1; k < count; ++k)
    elements = hull(elements, Range::only(isa::element_of_lane(pattern, first_lane + k)));
  return {elements.lo * size, (elements.hi + 1) * size - 1};
}

bool fits_half(Range bytes) { return bytes.hi - bytes.lo < half_bytes; }

/// A signed element goes to the top of its lane, and is shifted down.
void pick_elements(const Emission& e) {
  const int size = e.element_size();
  const int spare = base::is_signed(e.node.target.type) ? 4 - size : 0;
  const Range all = picked_bytes(e.node.pattern(), size, 0, isa::lane_count);
  const auto start = [&](int lane) {
    return fits_half(all) ? all.lo : picked_bytes(e.node.pattern(), size, lane & half_lanes, half_lanes).lo;
  };
  std::array<std::int8_t, 32> order{};
  order.fill(-1);
  for (int lane = 0; lane < isa::lane_count; ++lane) {
    const std::int64_t first = isa::element_of_lane(e.node.pattern(), lane) * size - start(lane);
    for (int byte = 0; byte < size; ++byte)
      order[4 * lane + spare + byte] = static_cast<std::int8_t>(first + byte);
  }
  const RegExp source = e.output.address(e.node.target);
  const Ymm result = e.result();
  if (fits_half(all)) {
    e.as.vbroadcasti128(result, host::xword[source + start(0)]);
  } else {
    e.as.vmovdqu(low_half(result), host::xword[source + start(0)]);
    e.as.vinserti128(result, result, host::xword[source + start(half_lanes)], 1);
  }
  e.as.vpshufb(result, result, e.output.constant(std::bit_cast<Dwords>(order)));
  if (spare != 0) e.as.vpsrad(result, result, static_cast<std::uint8_t>(8 * spare));
}

void load_pairs(const Emission& e) {
  // Lane k gets byte k, a zero, byte k + 1 and a zero.
  Dwords order{};
  for (std::uint32_t k = 0; k < order.size(); ++k)
    order[k] = static_cast<std::int32_t>(0x80018000 + 0x10001 * k);
  const Address source = host::xword[e.output.address(e.node.target)];
  const Ymm result = e.result();
  e.as.vbroadcasti128(result, source);
  e.as.vpshufb(result, result, e.output.constant(order));
}

void replicate(const Emission& e) {
  const Address source = host::dword[e.output.address(e.node.target)];
  e.as.vpbroadcastd(e.result(), source);
}

/// Narrows each lane to an element, clamping it, and brings the elements together.
Ymm pack(const Emission& e, const Ymm& lanes, bool is_signed) {
  const int size = e.element_size();
  if (size == 4) return lanes;
  const Ymm packed = e.registers.temporary();
  const Xmm low = low_half(packed);
  e.as.vextracti128(low, lanes, 1);
  size == 2 && !is_signed ? e.as.vpackusdw(low, low_half(lanes), low)
                          : e.as.vpackssdw(low, low_half(lanes), low);
  if (size == 1) is_signed ? e.as.vpacksswb(low, low, low) : e.as.vpackuswb(low, low, low);
  return packed;
}

/// Changes only the bytes that are set in `mask`.
void merge_bytes(const Emission& e, const RegExp& target, const VectorOperand& value, const Ymm& mask,
                 const Ymm& spare, int bytes) {
  switch (bytes) {
    case 32: e.as.vmovdqu(spare, host::ptr[target]); break;
    case 16: e.as.vmovdqu(low_half(spare), host::ptr[target]); break;
    case 8: e.as.vmovq(low_half(spare), host::ptr[target]); break;
    default: e.as.vmovd(low_half(spare), host::ptr[target]);
  }
  e.as.vpblendvb(spare, spare, value, mask);
  write_bytes(e, target, spare, bytes);
}

void store_elements(const Emission& e) {
  const int bytes = e.element_size() * e.node.target.lanes;
  const bool is_in_place =
      e.node.target.lanes == 1 && Range::of(e.node.target.type).contains(e.input(0).range);
  const Ymm value = is_in_place ? e.reg(0) : pack(e, e.reg(0), base::is_signed(e.node.target.type));
  write_elements(e, value, e.has_input(1) ? std::optional(pack(e, e.reg(1), true)) : std::nullopt, bytes);
}

void store_bits(const Emission& e) {
  e.mask_bits(0, host::ecx);
  const RegExp target = e.output.address(e.node.target) + e.node.number;
  e.as.mov(sized(target, e.element_size()), host::ecx.changeBit(8 * e.element_size()));
  set_marks(e, target, e.element_size());
}

/// The elements of the enabled lanes, side by side.
Ymm compact(const Emission& e) {
  const bool is_signed = base::is_signed(e.node.target.type);
  e.mask_bits(1, host::edx);
  const Ymm lanes = e.reg(0);
  const Ymm order = e.registers.temporary();
  if (e.element_size() > 1) {
    load_table_row(e, compaction_table, host::edx, order);
    e.as.vpermd(order, order, lanes);
    return pack(e, order, is_signed);
  }
  const Ymm bytes = pack(e, lanes, is_signed);
  e.as.mov(host::rcx, reinterpret_cast<std::uintptr_t>(compaction_table.data()));
  e.as.vmovq(low_half(order), host::qword[host::rcx + host::rdx * 8]);
  e.as.vpshufb(low_half(bytes), low_half(bytes), low_half(order));
  return bytes;
}

void append(const Emission& e) {
  const Ymm packed = compact(e);
  e.as.mov(host::rax, memory_op_field(e.node.target.memory_op, offsetof(MemoryOpFields, staging)));
  e.as.add(host::rax, e.output.pointer(e.node.target.memory_op));
  write_bytes(e, host::rax, packed, e.element_size() * isa::lane_count);
}

void advance_pointer(const Emission& e) {
  e.mask_bits(0, host::eax);
  e.as.popcnt(host::eax, host::eax);
  if (e.element_size() > 1) e.as.shl(host::eax, e.element_size() / 2);
  e.as.add(e.output.pointer(e.node.target.memory_op), host::rax);
}

}  // namespace

bool can_pick(isa::LanePattern pattern, int size) {
  return fits_half(picked_bytes(pattern, size, 0, half_lanes)) &&
         fits_half(picked_bytes(pattern, size, half_lanes, half_lanes));
}

void write_bytes(const Emission& e, const RegExp& address, const Ymm& value, int bytes) {
  const Address target = sized(address, bytes);
  switch (bytes) {
    case 1: e.as.vpextrb(target, low_half(value), 0); break;
    case 2: e.as.vpextrw(target, low_half(value), 0); break;
    case 4: e.as.vmovd(target, low_half(value)); break;
    case 8: e.as.vmovq(target, low_half(value)); break;
    case 16: e.as.vmovdqu(target, low_half(value)); break;
    default: e.as.vmovdqu(target, value);
  }
}

void write_elements(const Emission& e, const Ymm& elements, const std::optional<Ymm>& mask, int bytes) {
  const RegExp target = e.output.address(e.node.target) + e.node.number;
  if (!mask) {
    write_bytes(e, target, elements, bytes);
    return set_marks(e, target, bytes);
  }
  const Ymm spare = e.registers.temporary();
  merge_bytes(e, target, elements, *mask, spare, bytes);
  if (!e.node.target.marks) return;
  merge_bytes(e, e.output.mark_of(target), e.output.constant(four_marks), *mask, spare, bytes);
}

void set_marks(const Emission& e, const RegExp& target, int bytes) {
  if (!e.node.target.marks) return;
  const RegExp marks = e.output.mark_of(target);
  if (bytes <= 4) {
    e.as.mov(sized(marks, bytes), four_marks >> (32 - 8 * bytes));
  } else {
    write_bytes(e, marks, e.registers.loaded(e.output.constant(four_marks)), bytes);
  }
}

void emit_access(const Emission& e) {
  switch (e.node.op) {
    case Op::Load: return load_elements(e);
    case Op::Pick: return pick_elements(e);
    case Op::Pairs: return load_pairs(e);
    case Op::Replicate: return replicate(e);
    case Op::Store: return store_elements(e);
    case Op::StoreBits: return store_bits(e);
    case Op::Append: return append(e);
    case Op::Advance: return advance_pointer(e);
    default: return emit_elements(e);
  }
}

}  // namespace vcop::emu::jit::x86
