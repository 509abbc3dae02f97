// Reads and writes of consecutive memory. Whatever could make one unsafe has been ruled out by now. A read
// may run past its last element, into the next bytes or into the memory's slack.

#include <bit>

#include "emu/jit/x86/nodes.hpp"

namespace vcop::emu::jit::x86 {
namespace {

constexpr std::int32_t four_marks = 0x01010101;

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
  constexpr std::array by_type{inst::kIdVpmovsxbd, inst::kIdVpmovzxbd, inst::kIdVpmovsxwd, inst::kIdVpmovzxwd,
                               inst::kIdVmovdqu};
  const Mem source = e.output.address(e.node.target).cloneAdjusted(e.node.number);
  e.as.emit(by_type[static_cast<int>(e.node.target.type)], e.result(), source);
}

void replicate(const Emission& e) {
  const Mem source = e.output.address(e.node.target);
  e.as.vpbroadcastd(e.result(), source);
}

/// Narrows each lane to an element, clamping it, and brings the elements together.
Ymm pack(const Emission& e, const Ymm& lanes, bool is_signed) {
  const int size = e.element_size();
  if (size == 4) return lanes;
  const Ymm packed = e.registers.temporary();
  const host::Xmm low = packed.xmm();
  e.as.vextracti128(low, lanes, 1);
  e.as.emit(size == 2 && !is_signed ? inst::kIdVpackusdw : inst::kIdVpackssdw, low, lanes.xmm(), low);
  if (size == 1) e.as.emit(is_signed ? inst::kIdVpacksswb : inst::kIdVpackuswb, low, low, low);
  return packed;
}

void write_bytes(const Emission& e, const Mem& target, const Ymm& value, int bytes) {
  switch (bytes) {
    case 1: e.as.vpextrb(target, value.xmm(), 0); break;
    case 2: e.as.vpextrw(target, value.xmm(), 0); break;
    case 4: e.as.vmovd(target, value.xmm()); break;
    case 8: e.as.vmovq(target, value.xmm()); break;
    case 16: e.as.vmovdqu(target, value.xmm()); break;
    default: e.as.vmovdqu(target, value);
  }
}

/// Changes only the bytes that are set in `mask`.
void merge_bytes(const Emission& e, const Mem& target, const Operand& value, const Ymm& mask,
                 const Ymm& spare, int bytes) {
  if (bytes <= 8) {
    e.as.emit(bytes == 8 ? inst::kIdVmovq : inst::kIdVmovd, spare.xmm(), target);
  } else {
    e.as.vmovdqu(bytes == 16 ? host::Vec(spare.xmm()) : host::Vec(spare), target);
  }
  e.as.emit(inst::kIdVpblendvb, spare, spare, value, mask);
  write_bytes(e, target, spare, bytes);
}

void store_elements(const Emission& e) {
  const int bytes = e.element_size() * e.node.target.lanes;
  const Ymm value = pack(e, e.reg(0), base::is_signed(e.node.target.type));
  const Mem target = e.output.address(e.node.target).cloneAdjusted(e.node.number);
  if (!e.has_input(1)) {
    write_bytes(e, target, value, bytes);
    return set_marks(e, target, bytes);
  }
  const Ymm mask = pack(e, e.reg(1), true);
  const Ymm spare = e.registers.temporary();
  merge_bytes(e, target, value, mask, spare, bytes);
  if (!e.node.target.marks) return;
  merge_bytes(e, e.output.mark_of(target), e.output.constant(four_marks), mask, spare, bytes);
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
  e.as.vmovq(order.xmm(), host::ptr(host::rcx, host::rdx, 3));
  e.as.vpshufb(bytes.xmm(), bytes.xmm(), order.xmm());
  return bytes;
}

void append(const Emission& e) {
  const Ymm packed = compact(e);
  e.as.mov(host::rax, memory_op_field(e.node.target.memory_op, offsetof(MemoryOpFields, staging)));
  e.as.emit(inst::kIdAdd, host::rax, e.output.pointer(e.node.target.memory_op));
  write_bytes(e, host::ptr(host::rax), packed, e.element_size() * isa::lane_count);
}

void advance_pointer(const Emission& e) {
  e.mask_bits(0, host::eax);
  e.as.popcnt(host::eax, host::eax);
  if (e.element_size() > 1) e.as.shl(host::eax, e.element_size() / 2);
  e.as.emit(inst::kIdAdd, e.output.pointer(e.node.target.memory_op), host::rax);
}

}  // namespace

void set_marks(const Emission& e, const Mem& target, int bytes) {
  if (!e.node.target.marks) return;
  const Mem marks = e.output.mark_of(target);
  if (bytes <= 4) {
    e.as.mov(sized(marks, bytes), four_marks >> (32 - 8 * bytes));
  } else {
    write_bytes(e, marks, e.registers.loaded(e.output.constant(four_marks)), bytes);
  }
}

void emit_access(const Emission& e) {
  switch (e.node.op) {
    case Op::Load: return load_elements(e);
    case Op::Replicate: return replicate(e);
    case Op::Store: return store_elements(e);
    case Op::Append: return append(e);
    case Op::Advance: return advance_pointer(e);
    default: return emit_elements(e);
  }
}

}  // namespace vcop::emu::jit::x86
