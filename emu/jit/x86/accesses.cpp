// Reads and writes of the emulated memory. Whatever could make one unsafe has been ruled out by now. A read
// may run past its last element, into the next cells or into the memory's slack.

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

int element_size(const Emission& e) { return isa::size_of(e.node.target.type); }

Mem sized(Mem memory, int bytes) {
  memory.setSize(bytes);
  return memory;
}

Gp sized(const Gp& reg, int bytes) {
  if (bytes == 1) return reg.r8();
  return bytes == 2 ? Gp(reg.r16()) : Gp(reg.r32());
}

void load_elements(const Emission& e) {
  constexpr std::array by_type{inst::kIdVpmovsxbd, inst::kIdVpmovzxbd, inst::kIdVpmovsxwd, inst::kIdVpmovzxwd,
                               inst::kIdVmovdqu};
  const Mem source = e.output.address(e.node.target).cloneAdjusted(e.node.number);
  e.as.emit(by_type[static_cast<int>(e.node.target.type)], e.result(), source);
}

void replicate(const Emission& e) {
  constexpr std::array by_size{inst::kIdVpbroadcastb, inst::kIdVpbroadcastw, inst::kIdVpbroadcastd};
  const Mem source = e.output.address(e.node.target);
  e.as.emit(by_size[element_size(e) / 2], e.result(), source);
}

void gather(const Emission& e) {
  const Ymm offsets = e.reg(0);
  const Ymm mask = e.has_input(1) ? e.vectors.loaded(e.operand(1)) : e.vectors.temporary();
  if (!e.has_input(1)) e.as.vpcmpeqd(mask, mask, mask);
  const Ymm result = e.result();
  e.as.vpxor(result, result, result);
  e.output.load_origin(e.node.target);
  const Mem source = host::ptr(host::rax, offsets);
  e.as.vpgatherdd(result, e.node.target.marks ? e.output.mark_of(source) : source, mask);
}

/// Narrows each lane to an element, clamping it, and brings the elements together.
Ymm pack(const Emission& e, const Ymm& lanes, bool is_signed) {
  const int size = element_size(e);
  if (size == 4) return lanes;
  const Ymm packed = e.vectors.temporary();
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

void set_marks(const Emission& e, const Mem& target, int bytes) {
  if (!e.node.target.marks) return;
  const Mem marks = e.output.mark_of(target);
  if (bytes <= 4) {
    e.as.mov(sized(marks, bytes), four_marks >> (32 - 8 * bytes));
  } else {
    write_bytes(e, marks, e.vectors.loaded(e.output.constant(four_marks)), bytes);
  }
}

void store_elements(const Emission& e) {
  const int bytes = element_size(e) * e.node.target.lanes;
  const Ymm value = pack(e, e.reg(0), isa::is_signed(e.node.target.type));
  const Mem target = e.output.address(e.node.target).cloneAdjusted(e.node.number);
  if (!e.has_input(1)) {
    write_bytes(e, target, value, bytes);
    return set_marks(e, target, bytes);
  }
  const Ymm mask = pack(e, e.reg(1), true);
  const Ymm spare = e.vectors.temporary();
  merge_bytes(e, target, value, mask, spare, bytes);
  if (!e.node.target.marks) return;
  merge_bytes(e, e.output.mark_of(target), e.output.constant(four_marks), mask, spare, bytes);
}

/// An input whose lanes the general registers take one at a time.
class ScalarLanes {
 public:
  /// `half` is its share of Frame::scratch.
  ScalarLanes(const Emission& e, int input, int half)
      : e_(e), node_(e.input(input)), copy_(slot_field(offsetof(Frame, scratch), 0, half)) {
    if (!is_known()) e.as.vmovdqa(copy_, e.reg(input));
  }

  /// The element at lane k's offset from rax. It may use rcx.
  Mem as_offset(int k) const {
    if (is_known()) return host::ptr(host::rax, known(k), element_size(e_));
    e_.as.movsxd(host::rcx, sized(copy_.cloneAdjusted(4 * k), 4));
    return host::ptr(host::rax, host::rcx, 0, 0, element_size(e_));
  }
  /// Lane k, cut to an element. It may use rdx.
  Operand as_element(int k) const {
    if (is_known()) return asmjit::Imm(isa::signed_bits(known(k), 8 * element_size(e_)));
    e_.as.mov(host::edx, copy_.cloneAdjusted(4 * k));
    return sized(host::edx, element_size(e_));
  }

 private:
  bool is_known() const { return node_.op == Op::Constant || node_.op == Op::Literal; }
  std::int32_t known(int k) const {
    return static_cast<std::int32_t>(node_.op == Op::Literal ? e_.graph.literals[node_.number][k]
                                                             : node_.number);
  }

  const Emission& e_;
  const Node& node_;
  Mem copy_;
};

void scatter(const Emission& e) {
  const ScalarLanes offsets(e, 0, 0);
  const ScalarLanes values(e, 1, 1);
  if (e.has_input(2)) e.mask_bits(2, host::esi);
  e.output.load_origin(e.node.target);
  for (int k = 0; k < e.node.target.lanes; ++k) {
    const Label next = e.as.newLabel();
    if (e.has_input(2)) {
      e.as.test(host::esi, 1 << k);
      e.as.short_().jz(next);
    }
    const Mem target = offsets.as_offset(k);
    e.as.emit(inst::kIdMov, target, values.as_element(k));
    set_marks(e, target, element_size(e));
    e.as.bind(next);
  }
}

void increment(const Emission& e) {
  const isa::Type type = e.node.target.type;
  const auto full = static_cast<std::int32_t>(isa::signed_bits(isa::max_of(type), 8 * element_size(e)));
  const ScalarLanes offsets(e, 0, 0);
  const ScalarLanes weights(e, 1, 1);
  e.output.load_origin(e.node.target);
  for (int k = 0; k < e.node.target.lanes; ++k) {
    const Detour saturate{e.as.newLabel(), e.as.newLabel(), offsets.as_offset(k), full};
    e.as.emit(inst::kIdAdd, saturate.target, weights.as_element(k));
    e.as.emit(isa::is_signed(type) ? inst::kIdJo : inst::kIdJc, saturate.from);
    e.as.bind(saturate.back);
    set_marks(e, saturate.target, element_size(e));
    e.output.detours.push_back(saturate);
  }
}

void append(const Emission& e) {
  e.mask_bits(1, host::edx);
  const Operand lanes = e.operand(0);
  const Ymm together = e.vectors.temporary();
  load_table_row(e, compaction_table, host::edx, together);
  e.as.emit(inst::kIdVpermd, together, together, lanes);
  const Ymm packed = pack(e, together, isa::is_signed(e.node.target.type));
  e.as.mov(host::rax, site_field(e.node.target.site, offsetof(SiteFrame, staging)));
  e.as.add(host::rax, site_field(e.node.target.site, offsetof(SiteFrame, pointer)));
  write_bytes(e, host::ptr(host::rax), packed, element_size(e) * isa::lane_count);
}

void advance_pointer(const Emission& e) {
  e.mask_bits(0, host::eax);
  e.as.popcnt(host::eax, host::eax);
  if (element_size(e) > 1) e.as.shl(host::eax, element_size(e) / 2);
  e.as.add(site_field(e.node.target.site, offsetof(SiteFrame, pointer)), host::rax);
}

}  // namespace

void emit_access(const Emission& e) {
  switch (e.node.op) {
    case Op::Load: return load_elements(e);
    case Op::Replicate: return replicate(e);
    case Op::Gather: return gather(e);
    case Op::Store: return store_elements(e);
    case Op::Scatter: return scatter(e);
    case Op::Increment: return increment(e);
    case Op::Append: return append(e);
    default: return advance_pointer(e);
  }
}

}  // namespace vcop::emu::jit::x86
