// The instruction table: how everything is spelled, which operands it has, and what it means.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "isa/instruction.hpp"

namespace vcop::isa {

/// What an operation does with a register operand.
enum class Role : std::uint8_t {
  None,
  Read,
  Write,
  Update,      ///< read, and then written, perhaps in some lanes only
  Accumulate,  ///< the same, but written `d, d`; a delay does not hold up a chain of these
};

constexpr bool reads(Role role) { return role != Role::None && role != Role::Write; }
constexpr bool writes(Role role) { return role != Role::None && role != Role::Read; }

struct OperationInfo {
  Opcode id;
  std::string_view mnemonic;
  std::string_view syntax;  ///< "a, b, d"
  std::array<Role, 3> roles;
  int delay;
  std::string_view meaning;  ///< † marks our own choice

  constexpr int operand_count() const {
    return static_cast<int>(roles[0] != Role::None) + static_cast<int>(roles[1] != Role::None) +
           static_cast<int>(roles[2] != Role::None);
  }
  constexpr bool accumulates() const { return roles[2] == Role::Accumulate; }
  /// Whether it takes `RND:`.
  constexpr bool multiplies() const { return id == Opcode::Mpy || id == Opcode::Madd || id == Opcode::Msub; }
};

std::span<const OperationInfo> operations();
const OperationInfo& info(Opcode opcode);

/// "VLDBU_NPT". A custom load is "VLDBU_CUST", without its parameter.
std::string mnemonic(const Instruction& instruction);

/// A mnemonic, and the instruction that it stands for with every operand zero.
struct Form {
  std::string mnemonic;
  Instruction instruction;
};

/// Every mnemonic of a body, in alphabetical order.
std::span<const Form> forms();
/// `mnemonic` is in upper case.
std::optional<Instruction> find_form(std::string_view mnemonic);

/// The operands as the manual writes them: "base[A], Vd".
std::string syntax(const Instruction& instruction);
/// What the instruction does, in a sentence or two.
std::string meaning(const Instruction& instruction);

}  // namespace vcop::isa
