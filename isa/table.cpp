#include "isa/table.hpp"

#include "base/table.hpp"

namespace vcop::isa {
namespace operation_table {

using enum Opcode;
using Roles = std::array<Role, 3>;

constexpr Roles nothing{};
constexpr Roles unary{Role::Read, Role::Write};
constexpr Roles binary{Role::Read, Role::Read, Role::Write};
constexpr Roles accumulating{Role::Read, Role::Read, Role::Accumulate};
constexpr Roles in_place{Role::Update, Role::Update};
constexpr Roles splitting{Role::Read, Role::Write, Role::Write};
constexpr Roles flagging{Role::Read, Role::Update, Role::Write};

// clang-format off
constexpr auto rows = base::table<OperationInfo>({
  {Nop,      "VNOP",      "",                   nothing,      0, "nothing"},
  {Add,      "VADD",      "a, b, d",            binary,       0, "d = a + b"},
  {Sub,      "VSUB",      "a, b, d",            binary,       0, "d = a - b"},
  {Abs,      "VABS",      "a, d",               unary,        0, "d = abs(a)"},
  {AbsDif,   "VABSDIF",   "a, b, d",            binary,       0, "d = abs(s40(a - b))"},
  {AddH,     "VADDH",     "a, b, d",            binary,       0, "d = a + (b >> 32)"},
  {AddSub,   "VADDSUB",   "a, b",               in_place,     0, "a = a + b and b = a - b, both at once"},
  {Sign,     "VSIGN",     "a, b, d",            binary,       0, "d = b times the sign of a, which is -1, 0 or 1"},
  {Mpy,      "VMPY",      "a, b, d, RND: p",    binary,       1, "d = scale(s17(a) * s17(b))"},
  {Madd,     "VMADD",     "a, b, d, d, RND: p", accumulating, 1, "d += scale(s17(a) * s17(b))"},
  {Msub,     "VMSUB",     "a, b, d, d, RND: p", accumulating, 1, "d -= scale(s17(a) * s17(b))"},
  {Add3,     "VADD3",     "a, b, d, d",         accumulating, 1, "d += a + b"},
  {Adif3,    "VADIF3",    "a, b, d, d",         accumulating, 1, "d += a - b"},
  {Sad,      "VSAD",      "a, b, d, d",         accumulating, 1, "d += abs(s40(a - b))"},
  {And,      "VAND",      "a, b, d",            binary,       0, "d = a and b, bit by bit"},
  {Or,       "VOR",       "a, b, d",            binary,       0, "d = a or b, bit by bit"},
  {Xor,      "VXOR",      "a, b, d",            binary,       0, "d = a xor b, bit by bit"},
  {AndN,     "VANDN",     "a, b, d",            binary,       0, "d = a and not b, bit by bit"},
  {Not,      "VNOT",      "a, d",               unary,        0, "d = not a, bit by bit"},
  {And3,     "VAND3",     "a, b, d, d",         accumulating, 1, "d = a and b and d"},
  {Or3,      "VOR3",      "a, b, d, d",         accumulating, 1, "d = a or b or d"},
  {Xor3,     "VXOR3",     "a, b, d, d",         accumulating, 1, "d = a xor b xor d"},
  {Shf,      "VSHF",      "a, b, d",            binary,       0, "d = a shifted left by s6(b); a negative count shifts right"},
  {ShfOr,    "VSHFOR",    "a, b, d, d",         accumulating, 1, "d = d or (a shifted as by VSHF)"},
  {Rnd,      "VRND",      "a, b, d",            binary,       1, "d = a shifted right by u5(b), with halves rounded up"},
  {Shf16,    "VSHF16",    "a, d, e",            splitting,    0, "d = u16(a) << 16 and e = s33(a) >> 16"},
  {CmpEq,    "VCMPEQ",    "a, b, d",            binary,       0, "d = 1 where a == b, else 0"},
  {CmpGt,    "VCMPGT",    "a, b, d",            binary,       0, "d = 1 where a > b, else 0"},
  {CmpGe,    "VCMPGE",    "a, b, d",            binary,       0, "d = 1 where s40(a - b) >= 0, else 0"},
  {Min,      "VMIN",      "a, b, d",            binary,       0, "d = s33(a) where s34(a - b) < 0, else s33(b)"},
  {Max,      "VMAX",      "a, b, d",            binary,       0, "d = s33(a) where s34(a - b) > 0, else s33(b)"},
  {MinSetF,  "VMINSETF",  "a, m, f",            flagging,     0, "VMIN a, m, m; and f = 1 where it took a, else 0"},
  {MaxSetF,  "VMAXSETF",  "a, m, f",            flagging,     0, "VMAX a, m, m; and f = 1 where it took a, else 0†"},
  {Sort2,    "VSORT2",    "a, b",               in_place,     0, "a and b change places where s34(a - b) >= 0, and both are cut to s33"},
  {Sel,      "VSEL",      "c, a, d",            {Role::Read, Role::Read, Role::Update},   0, "d = a where c is not 0"},
  {Swap,     "VSWAP",     "c, a, b",            {Role::Read, Role::Update, Role::Update}, 0, "a and b change places where c is odd†"},
  {BitC,     "VBITC",     "a, d",               unary,        1, "d = how many bits of u32(a) are 1"},
  {BitR,     "VBITR",     "a, d",               unary,        0, "d = the 32 bits of u32(a), backwards"},
  {Lmbd,     "VLMBD",     "a, b, d",            binary,       1, "d = the number of a's top bit (39 to 0) that equals bit 0 of b, or -1"},
  {BinLog,   "VBINLOG",   "a, d",               unary,        1, "for x = u32(a) with top bit t: d = x << 11 below 2^17, else (t - 16) * 2^28 + floor((x - 2^t) * 2^(28 - t))"},
  {BitI,     "VBITI",     "a, b, d",            binary,       0, "d = u16(a) in the odd bits and u16(b) in the even bits"},
  {BitDi,    "VBITDI",    "a, d, e",            splitting,    0, "d = the 16 odd bits of u32(a), and e = the 16 even bits"},
  {BitPk,    "VBITPK",    "a, b, d",            binary,       1, "in every lane, bit k of d = 1 if s34(a[k] - b[k]) >= 0"},
  {BitUnpk,  "VBITUNPK",  "a, b, d",            binary,       1, "d[k] = b[k] if bit k of a[0] is 1, else 0"},
  {BitTr,    "VBITTR",    "a, d",               unary,        0, "transposes 8 x 8 bits: bit j of d[k] = bit k of a[j]"},
  {Intrlv,   "VINTRLV",   "a, b",               in_place,     0, "a = a0 b0 a1 b1 a2 b2 a3 b3 and b = a4 b4 a5 b5 a6 b6 a7 b7"},
  {Dintrlv,  "VDINTRLV",  "a, b",               in_place,     0, "a = a0 a2 a4 a6 b0 b2 b4 b6 and b = a1 a3 a5 a7 b1 b3 b5 b7"},
  {Intrlv2,  "VINTRLV2",  "a, b",               in_place,     0, "a = a0 a1 b0 b1 a2 a3 b2 b3 and b = a4 a5 b4 b5 a6 a7 b6 b7"},
  {Dintrlv2, "VDINTRLV2", "a, b",               in_place,     0, "a = a0 a1 a4 a5 b0 b1 b4 b5 and b = a2 a3 a6 a7 b2 b3 b6 b7"},
  {Intrlv4,  "VINTRLV4",  "a, b",               in_place,     0, "a = a0 a1 a2 a3 b0 b1 b2 b3 and b = a4 a5 a6 a7 b4 b5 b6 b7"},
  {Cmov,     "VCMOV",     "a, d",               {Role::Read, Role::Update}, 0, "d = a in the iterations where the condition holds"},
  {ExitNz,   "VEXITNZ",   "VLOOP or RPT, a",    {Role::Read}, 0, "if a[0] is not 0, the command ends with this iteration; RPT drops its remaining repeats too"},
});
// clang-format on

}  // namespace operation_table

std::span<const OperationInfo> operations() { return operation_table::rows; }
const OperationInfo& info(Opcode opcode) { return base::row(operation_table::rows, opcode); }

}  // namespace vcop::isa
