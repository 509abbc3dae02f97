#include "isa/bytecode/word.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>
#include <variant>

#include "isa/table.hpp"

namespace vcop::isa {
namespace {

/// Bits high:low of a word.
struct Bits {
  int high;
  int low;

  constexpr std::uint32_t mask() const { return (~0U >> (31 - high)) & (~0U << low); }
};

// Operands that are not stored as their own number.

/// An even register, as half its number.
template <class Reg>
struct EvenRegister {
  Reg& reg;
};
/// 1, 2, 4 or 8, as its logarithm.
struct PowerOfTwo {
  std::uint8_t& count;
};
/// V1-V3, or 0 for none.
struct Predicate {
  std::optional<VReg>& reg;
};

template <class T>
constexpr int to_code(const T& value) {
  return static_cast<int>(value);
}
template <char Letter>
constexpr int to_code(const Register<Letter>& reg) {
  return reg.number;
}
template <class Reg>
constexpr int to_code(const EvenRegister<Reg>& even) {
  return even.reg.number / 2;
}
constexpr int to_code(const PowerOfTwo& power) { return std::countr_zero(power.count); }
constexpr int to_code(const Predicate& predicate) { return predicate.reg.value_or(VReg()).number; }

template <class T>
void from_code(T& value, int code) {
  value = static_cast<T>(code);
}
template <class Reg>
void from_code(EvenRegister<Reg>& even, int code) {
  even.reg = Reg(2 * code);
}
void from_code(PowerOfTwo& power, int code) { power.count = static_cast<std::uint8_t>(1 << code); }
void from_code(Predicate& predicate, int code) {
  if (code != 0) predicate.reg = VReg(code);
}

// The layouts. Each serves to encode, to decode and to prove that its fields are apart.
// They are part of the file format, and never change. Bits that no field names are 0.

/// The fields of every access.
constexpr void lay_out_access(auto& word, base::ElementType& type, PReg& base) {
  word.field({2, 0}, type);
  word.field({7, 3}, EvenRegister<PReg>{base});
}

constexpr void lay_out(auto& word, Operation& op) {
  word.prefix(2, 0b00);
  word.field({29, 29}, op.paired);
  word.field({28, 22}, op.opcode);
  word.field({21, 21}, op.scope);
  word.field({20, 18}, op.when);
  word.field({17, 12}, op.scale);
  word.field({11, 8}, op.operands[0]);
  word.field({7, 4}, op.operands[1]);
  word.field({3, 0}, op.operands[2]);
}

constexpr void lay_out(auto& word, Store& store) {
  word.prefix(2, 0b01);
  word.field({29, 26}, store.distribution);
  word.field({25, 23}, store.when);
  word.field({22, 21}, Predicate{store.predicate});
  word.field({20, 17}, store.source);
  word.field({16, 11}, store.round_sat);
  word.field({10, 8}, store.agen);
  lay_out_access(word, store.type, store.base);
}

constexpr void lay_out(auto& word, Agen& agen) {
  word.prefix(4, 0x8);
  word.field({26, 24}, agen.target);
  for (int loop = 0; loop < loop_count; ++loop) {
    word.field({23 - 6 * loop, 18 - 6 * loop}, agen.increments[loop]);
  }
}

constexpr void lay_out(auto& word, Init& init) {
  word.prefix(8, 0x90);
  word.field({18, 16}, init.when);
  word.field({15, 12}, init.target);
  word.field({10, 4}, init.source);
  word.field({2, 0}, init.type);
}

constexpr void lay_out(auto& word, Load& load) {
  word.prefix(8, 0xA0);
  word.field({22, 20}, load.distribution);
  word.field({19, 16}, load.target);
  word.field({15, 11}, EvenRegister<PReg>{load.pattern});
  word.field({10, 8}, load.agen);
  lay_out_access(word, load.type, load.base);
}

constexpr void lay_out(auto& word, TableLoad& load) {
  word.prefix(8, 0xA1);
  word.field({23, 22}, PowerOfTwo{load.points});
  word.field({21, 20}, PowerOfTwo{load.tables});
  word.field({16, 11}, load.round_sat);
  word.field({10, 8}, load.agen);
  lay_out_access(word, load.type, load.base);
}

constexpr void lay_out(auto& word, ExpandLoad& load) {
  word.prefix(8, 0xA2);
  lay_out_access(word, load.type, load.base);
}

constexpr void lay_out(auto& word, HistLoad& load) {
  word.prefix(8, 0xA3);
  word.field({21, 20}, PowerOfTwo{load.tables});
  word.field({16, 11}, load.round_sat);
  word.field({10, 8}, load.agen);
  lay_out_access(word, load.type, load.base);
}

constexpr void lay_out(auto& word, HistStore& store) {
  word.prefix(8, 0xB0);
  word.field({21, 20}, PowerOfTwo{store.tables});
  word.field({10, 8}, store.agen);
  lay_out_access(word, store.type, store.base);
}

constexpr void lay_out(auto& word, LoopWord& loop) {
  word.prefix(8, 0xC0);
  word.field({17, 16}, loop.kind);
  word.field({14, 8}, loop.length);
  word.field({4, 0}, loop.block_words);
}

constexpr void lay_out(auto& word, RepeatWord& repeat) {
  word.prefix(8, 0xC1);
  word.field({11, 0}, repeat.repeats);
}

/// What a layout occupies.
struct BitUsage {
  std::uint32_t prefix_mask = 0;
  std::uint32_t prefix_bits = 0;
  std::uint32_t used = 0;
  bool overlaps = false;

  constexpr void prefix(int width, std::uint32_t code) {
    used = prefix_mask = Bits{31, 32 - width}.mask();
    prefix_bits = code << (32 - width);
  }
  constexpr void field(Bits bits, const auto& /*value*/) {
    overlaps |= (used & bits.mask()) != 0;
    used |= bits.mask();
  }
  constexpr bool admits(std::uint32_t word) const {
    return (word & ~used) == 0 && (word & prefix_mask) == prefix_bits;
  }
  constexpr bool shares_words_with(const BitUsage& other) const {
    return ((prefix_bits ^ other.prefix_bits) & prefix_mask & other.prefix_mask) == 0;
  }
};

template <class Kind>
constexpr BitUsage bit_usage = [] {
  BitUsage result;
  Kind blank;
  lay_out(result, blank);
  return result;
}();

template <class... Kinds>
constexpr bool layouts_are_apart(const std::variant<Kinds...>& /*instruction*/) {
  const std::array all{bit_usage<Kinds>..., bit_usage<LoopWord>, bit_usage<RepeatWord>};
  return std::ranges::all_of(all, [&](const BitUsage& one) {
    return !one.overlaps && std::ranges::count_if(all, [&](const BitUsage& other) {
                              return one.shares_words_with(other);
                            }) == 1;
  });
}
static_assert(layouts_are_apart(Instruction()), "two fields of a word overlap, or one prefix starts another");

struct WordWriter {
  std::uint32_t word = 0;

  void prefix(int width, std::uint32_t code) { word = code << (32 - width); }
  void field(Bits bits, const auto& value) {
    word |= static_cast<std::uint32_t>(to_code(value)) << bits.low & bits.mask();
  }
};

struct WordReader {
  std::uint32_t word = 0;

  void prefix(int /*width*/, std::uint32_t /*code*/) {}
  void field(Bits bits, auto&& value) const {
    from_code(value, static_cast<int>((word & bits.mask()) >> bits.low));
  }
};

template <class Kind>
std::uint32_t pack(Kind fields) {
  WordWriter writer;
  lay_out(writer, fields);
  return writer.word;
}

template <class Kind>
std::optional<Kind> unpack(std::uint32_t word) {
  if (!bit_usage<Kind>.admits(word)) return std::nullopt;
  Kind fields;
  WordReader reader{word};
  lay_out(reader, fields);
  return fields;
}

template <class... Kinds>
std::optional<Instruction> unpack_any(std::uint32_t word, const std::variant<Kinds...>& /*instruction*/) {
  std::optional<Instruction> result;
  static_cast<void>((... || (result = unpack<Kinds>(word))));
  return result;
}

/// Whether the table has the operation, and the fields that its row leaves out are 0.
bool is_in_table(const Operation& op) {
  if (static_cast<std::size_t>(op.opcode) >= operations().size()) return false;
  const OperationInfo& row = info(op.opcode);
  Operation plain{.opcode = op.opcode, .paired = op.paired};
  std::copy_n(op.operands.begin(), row.operand_count(), plain.operands.begin());
  if (row.multiplies()) plain.scale = op.scale;
  if (op.opcode == Opcode::Cmov) plain.when = op.when;
  if (op.opcode == Opcode::ExitNz) plain.scope = op.scope;
  return op == plain;
}

bool is_in_table(const Load& load) {
  return load.distribution == LoadDistribution::Cust || load.pattern == PReg();
}

bool is_in_table(const Store& store) {
  return static_cast<std::size_t>(store.distribution) < store_distributions().size() &&
         (store.distribution != StoreDistribution::Collat || store.agen == AReg());
}

bool is_in_table(const auto& /*instruction*/) { return true; }

}  // namespace

LoopWord loop_word(const Command& command) {
  return {command.kind, static_cast<int>(command.body.size()) + 1, command.block_words};
}

std::uint32_t encode_word(const Instruction& instruction) {
  return std::visit([](const auto& fields) { return pack(fields); }, instruction);
}
std::uint32_t encode_word(const RepeatWord& repeat) { return pack(repeat); }
std::uint32_t encode_word(const LoopWord& loop) { return pack(loop); }

std::optional<Instruction> decode_instruction(std::uint32_t word) {
  const auto is_known = [](const auto& fields) {
    if constexpr (requires { fields.type; }) {
      if (fields.type > base::machine_types.back()) return false;
    }
    return is_in_table(fields);
  };
  const std::optional<Instruction> instruction = unpack_any(word, Instruction());
  return instruction && std::visit(is_known, *instruction) ? instruction : std::nullopt;
}

std::optional<RepeatWord> decode_repeat(std::uint32_t word) {
  const std::optional<RepeatWord> repeat = unpack<RepeatWord>(word);
  return repeat && repeat->repeats > 0 ? repeat : std::nullopt;
}

std::optional<LoopWord> decode_loop(std::uint32_t word) {
  const std::optional<LoopWord> loop = unpack<LoopWord>(word);
  return loop && loop->kind <= CommandKind::Hist && loop->length > 0 ? loop : std::nullopt;
}

}  // namespace vcop::isa
