// The three register files, and the registers that have fixed jobs.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>

namespace vcop::isa {

inline constexpr int lane_count = 8;
inline constexpr int lane_bits = 40;
inline constexpr int vector_count = 16;
inline constexpr int parameter_count = 64;
inline constexpr int agen_count = 8;
/// Arrays over the loops run from I1, the outermost, to I4.
inline constexpr int loop_count = 4;

/// A register's number. The letter keeps the three register files apart.
template <char Letter>
struct Register {
  static constexpr char letter = Letter;
  std::uint8_t number = 0;

  constexpr Register() = default;
  constexpr explicit Register(int n) : number(static_cast<std::uint8_t>(n)) {}
  constexpr Register next() const { return Register(number + 1); }
  constexpr bool is_even() const { return number % 2 == 0; }
  constexpr auto operator<=>(const Register&) const = default;
};

using VReg = Register<'V'>;
using PReg = Register<'P'>;
using AReg = Register<'A'>;

/// P2 is the first parameter of a block. P2-P5 hold the trip counts of I1-I4, less one.
inline constexpr int first_block_parameter = 2;
inline constexpr int first_free_parameter = first_block_parameter + loop_count;
/// To VINIT, P65-P68 are the counters I1-I4.
inline constexpr int first_counter_parameter = 65;

/// The registers that table lookups, histograms and scatters are wired to.
inline constexpr VReg table_register{0};
inline constexpr VReg scatter_register{0};
inline constexpr VReg index_register{2};
inline constexpr VReg weight_register{4};

/// Each lane holds 40 bits, sign-extended.
using Lanes = std::array<std::int64_t, lane_count>;
/// Bit k stands for lane k.
using LaneMask = std::uint8_t;
/// Bit n stands for Vn.
using VRegSet = std::uint16_t;

constexpr VRegSet set_of(VReg v) { return static_cast<VRegSet>(1U << v.number); }
constexpr VReg lowest_in(VRegSet set) { return VReg(std::countr_zero(set)); }

}  // namespace vcop::isa
