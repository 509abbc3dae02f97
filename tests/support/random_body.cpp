#include "tests/support/random_body.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include "isa/issue.hpp"
#include "isa/table.hpp"

namespace vcop::test_support {
namespace {

constexpr isa::VRegSet every_register = 0xFFFF;
constexpr isa::VRegSet even_registers = 0x5555;
/// The most parameters that a store, with a new generator and four bounds, can take.
constexpr int store_room = 13;

/// How many elements to leave room for.
int elements(isa::LoadDistribution distribution) {
  if (distribution == isa::LoadDistribution::Cust) return 16;
  const isa::LoadDistributionInfo& row = info(distribution);
  return static_cast<int>(std::bit_ceil<unsigned>(isa::elements_covered(row.pattern, row.registers).count()));
}

RandomCommandBuilder::Reach reach_of(isa::StoreDistribution distribution, int size) {
  using enum isa::StoreDistribution;
  switch (distribution) {
    case OnePt: return {size};
    case Ds2: return {4 * size};
    case Npt: return {8 * size};
    case OffstNp1: return {.after = 7 * 36 + size, .by_element = true};
    case Sdda:
    case Pdda: return {.after = 255 + size, .before = 128, .by_element = true};
    default: return {16 * size};
  }
}

isa::Condition condition(Rng& rng, bool (*suits)(isa::Condition)) {
  for (;;) {
    if (const auto when = rng.pick(isa::conditions()).id; suits(when)) return when;
  }
}

void add_load(RandomCommandBuilder& command, base::ElementType type, isa::LoadDistribution distribution,
              isa::VReg target) {
  isa::PReg pattern;
  if (distribution == isa::LoadDistribution::Cust) {
    pattern = command.parameters().reserve(2);
    command.parameters().set_pair(pattern, command.builder().rng.any(base::ElementType::U32));
  }
  const RandomCommandBuilder::Operand from =
      command.operand(type, {elements(distribution) * base::size_of(type)}, false);
  command.add(isa::Load{type, distribution, from.base, from.agen, target, pattern}, from.buffer);
}

/// One of the loads that lookups and histograms allow.
void add_plain_load(RandomCommandBuilder& command, base::ElementType type, isa::VReg target) {
  using enum isa::LoadDistribution;
  add_load(command, type, command.builder().rng.pick({Npt, Npt, Npt, OnePt, Ds2, Us2, Nbits}), target);
}

/// Completes `store` with a type, a place and rounding.
void add_store(RandomCommandBuilder& command, isa::Store store) {
  store.type = command.builder().type();
  const RandomCommandBuilder::Operand to =
      store.distribution == isa::StoreDistribution::Collat
          ? command.stream(store.type)
          : command.operand(store.type, reach_of(store.distribution, base::size_of(store.type)), true);
  store.base = to.base;
  store.agen = to.agen;
  store.round_sat = command.round_sat(store.type);
  command.add(store, to.buffer);
}

class CompWriter {
 public:
  explicit CompWriter(RandomCommandBuilder& command)
      : command_(command), builder_(command.builder()), rng_(builder_.rng) {}

  void write() {
    if (builder_.options.filters) return write_filter();
    const bool large = rng_.percent(8);
    if (rng_.percent(20)) prepare_scatter();
    if (rng_.percent(8)) prepare_exit();
    for (int n = rng_.below(large ? 9 : 4); n > 0 && room() > 42; --n) init();
    for (int n = rng_.between(rng_.percent(5) ? 0 : 1, large ? 7 : 3); n > 0 && room() > 30; --n) load();
    if (!builder_.is_narrow() && rng_.percent(40)) widen();
    for (int n = rng_.below(large ? isa::max_operations - 3 : 9); n > 0; --n) operate(some_opcode());
    if (scatter_mask_) operate(isa::Opcode::And, {source(), *scatter_mask_, isa::scatter_register});
    if (exit_flag_) operate(isa::Opcode::ExitNz, {rng_.percent(70) ? *exit_flag_ : source()});
    for (int n = rng_.between(1, large ? isa::max_stores : 3); n > 0 && room() >= store_room; --n) store();
  }

 private:
  int room() { return command_.parameters().room(); }

  void write_filter() {
    const bool large = rng_.percent(10);
    std::vector<isa::VReg> carried(rng_.percent(50) ? 0 : rng_.between(1, large ? 4 : 2));
    for (isa::VReg& v : carried) {
      v = keep();
      init_pixel(v);
    }
    if (rng_.percent(50)) rng_.percent(30) ? init() : init_pixel(keep());
    for (int n = rng_.between(1, large ? 7 : 3); n > 0 && room() > 30; --n) load();
    for (int n = rng_.below(large ? 24 : 6); n > 0; --n) operate(filter_opcode());
    for (const isa::VReg v : carried) {
      const isa::VReg value = source();
      operate(isa::Opcode::Or, {value, value, v});
    }
    for (int n = rng_.between(rng_.percent(15) ? 0 : 1, large ? 4 : 2); n > 0 && room() >= store_room; --n)
      store();
    for (int n = rng_.percent(35) ? rng_.between(1, 2) : 0; n > 0; --n) reduce();
  }

  void init_pixel(isa::VReg target) {
    const base::ElementType type = builder_.type();
    const base::ElementType half = base::is_signed(type) ? base::ElementType::S16 : base::ElementType::U16;
    const isa::Condition when = rng_.percent(50) ? isa::Condition::Once : condition(rng_, isa::suits_init);
    command_.add_init(target, half, when, base::extend(rng_.value(type), half));
  }

  isa::Opcode filter_opcode() {
    using enum isa::Opcode;
    if (rng_.percent(8)) return some_opcode();
    return rng_.pick({Add,   Add,     Sub,     Sub,   AddSub, Abs,   AbsDif, AbsDif, Min,     Max,
                      Sort2, MinSetF, MaxSetF, CmpEq, CmpGt,  CmpGe, Sel,    Swap,   Sign,    And,
                      Or,    Xor,     AndN,    Not,   Mpy,    Shf,   Rnd,    Intrlv, Dintrlv2});
  }

  /// Gathers a value into a register that nothing else has used.
  void reduce() {
    using enum isa::Opcode;
    const isa::VRegSet unused = every_register & ~filled_ & ~results_;
    if (unused == 0 || room() < store_room + 2) return;
    const isa::VReg total = among(unused);
    const isa::VReg term = source();
    if (rng_.percent(70)) init_pixel(total);
    const isa::Opcode opcode = rng_.pick({Add, Add, Sub, Sad, Adif3, Min, Max, And, Or});
    operate(opcode, {opcode == Sad || opcode == Adif3 ? source() : total, term, total});
    if (rng_.percent(50))
      add_store(
          command_,
          {.distribution = isa::StoreDistribution::Npt, .when = isa::Condition::LastI4, .source = total});
  }

  isa::VReg among(isa::VRegSet set) {
    for (int skip = rng_.below(std::popcount(set)); skip > 0; --skip) set &= set - 1;
    return isa::VReg(std::countr_zero(set));
  }
  /// Mostly a fresh value; else one that an earlier iteration or command left.
  isa::VReg source() {
    const isa::VRegSet fresh = filled_ | results_;
    return among(fresh != 0 && rng_.percent(88) ? fresh : every_register);
  }
  /// A register for an init that no operation may change.
  isa::VReg keep() {
    const isa::VReg v = among(~filled_ & ~even_registers & 0xFFF0);
    filled_ |= isa::set_of(v);
    kept_ |= isa::set_of(v);
    return v;
  }

  /// Holds V0 to the reach of a byte, by loading it or by masking it.
  void prepare_scatter() {
    scatters_ = true;
    if (rng_.percent(50)) {
      scatter_mask_ = keep();
      command_.add_init(*scatter_mask_, base::ElementType::U16, isa::Condition::Once,
                        rng_.pick({0xFF, 0xFC, 0x1C, 0xE0}));
      return;
    }
    add_plain_load(command_, rng_.pick({base::ElementType::S8, base::ElementType::U8}),
                   isa::scatter_register);
    filled_ |= isa::set_of(isa::scatter_register);
    kept_ |= isa::set_of(isa::scatter_register);
  }

  /// A loop counter is 0 at first, so the exit comes part of the way through.
  void prepare_exit() {
    exit_flag_ = keep();
    count_into(*exit_flag_, base::ElementType::U16, isa::Condition::Always);
  }

  void count_into(isa::VReg target, base::ElementType type, isa::Condition when) {
    command_.add(
        isa::Init{type, when, isa::PReg(isa::first_counter_parameter + rng_.below(isa::loop_count)), target});
  }

  void init() {
    const isa::VReg target = among(~filled_ & (rng_.percent(70) ? 0xAAAA | 0x5000 : every_register));
    filled_ |= isa::set_of(target);
    const base::ElementType type = base::machine_types[rng_.between(2, builder_.is_narrow() ? 3 : 5)];
    const isa::Condition when = condition(rng_, isa::suits_init);
    rng_.percent(15) ? count_into(target, type, when) : command_.add_init(target, type, when);
  }

  void load() {
    const auto distribution = rng_.percent(builder_.options.filters ? 70 : 30)
                                  ? isa::LoadDistribution::Npt
                                  : rng_.pick(isa::load_distributions()).id;
    const bool two = distribution == isa::LoadDistribution::Dintrlv;
    const isa::VRegSet free = even_registers & ~filled_ & (two ? ~filled_ >> 1 : every_register);
    if (free == 0) return;
    const isa::VReg target = among(free);
    filled_ |= isa::set_of(target) | (two ? isa::set_of(target.next()) : 0);
    add_load(command_, builder_.type(), distribution, target);
  }

  /// Shifts a value up, so that the edges of 32 bits become those of 33, 34 and 40.
  void widen() {
    if ((~filled_ & ~even_registers & 0xFFF0) == 0) return;
    const isa::VReg value = source();
    const isa::VReg shift = keep();
    command_.add_init(shift, base::ElementType::S16, isa::Condition::Once,
                      rng_.pick({1, 2, 3, 7, 8, 8, 9, 17, 24}));
    operate(isa::Opcode::Shf, {value, shift, among(~kept_)});
  }

  isa::Opcode some_opcode() {
    using enum isa::Opcode;
    if (rng_.percent(builder_.is_narrow() ? 50 : 15)) {
      return rng_.pick({Add, Sub, Mpy, Madd, Min, Max, CmpGt, AbsDif, Add3});
    }
    for (;;) {
      if (const auto opcode = rng_.pick(isa::operations()).id; opcode != ExitNz) return opcode;
    }
  }

  void operate(isa::Opcode opcode) {
    const isa::OperationInfo& row = isa::info(opcode);
    std::array<isa::VReg, 3> operands;
    isa::VRegSet taken = kept_;
    for (int n = 0; n < row.operand_count(); ++n) {
      operands[n] =
          row.roles[n] == isa::Role::Write ? among(rng_.percent(35) ? 0x000F : every_register) : source();
      if (!isa::writes(row.roles[n])) continue;
      if ((taken & isa::set_of(operands[n])) != 0) operands[n] = among(~taken);
      taken |= isa::set_of(operands[n]);
    }
    operate(opcode, operands);
  }

  void operate(isa::Opcode opcode, std::array<isa::VReg, 3> operands) {
    isa::Operation operation{.opcode = opcode, .operands = operands};
    if (isa::info(opcode).multiplies() && room() > store_room) operation.scale = command_.scale();
    if (opcode == isa::Opcode::Cmov) operation.when = rng_.pick(isa::conditions()).id;
    if (opcode == isa::Opcode::ExitNz && rng_.percent(40)) operation.scope = isa::ExitScope::Repeat;
    operation.paired =
        previous_ && !previous_->paired && isa::can_pair(*previous_, operation) && rng_.percent(60);
    results_ |= isa::registers_written(operation);
    previous_ = operation;
    command_.add(operation);
  }

  void store() {
    using enum isa::StoreDistribution;
    isa::Store next{.distribution = rng_.percent(builder_.options.filters ? 75 : 25)
                                        ? Npt
                                        : rng_.pick(isa::store_distributions()).id};
    if (scatters_ && rng_.percent(50)) next.distribution = rng_.pick({Sdda, Pdda});
    if (isa::is_scatter(next.distribution) && !scatters_ && !builder_.allow_fault()) next.distribution = Npt;
    const isa::VRegSet storable = results_ | 0x000F;
    next.source = next.distribution == Intrlv
                      ? among(storable & storable >> 1 & even_registers)
                      : among(results_ != 0 && rng_.percent(85) ? results_ : storable);
    if (rng_.percent(35)) next.when = condition(rng_, isa::suits_store);
    if (rng_.percent(next.distribution == Collat ? 80 : 25)) next.predicate = isa::VReg(rng_.between(1, 3));
    add_store(command_, next);
  }

  RandomCommandBuilder& command_;
  RandomProgramBuilder& builder_;
  Rng& rng_;
  isa::VRegSet filled_ = 0;   ///< by inits and loads
  isa::VRegSet results_ = 0;  ///< of operations
  isa::VRegSet kept_ = 0;
  bool scatters_ = false;
  std::optional<isa::VReg> scatter_mask_;
  std::optional<isa::VReg> exit_flag_;
  std::optional<isa::Operation> previous_;
};

/// Loads V2, and gives the RND_SAT that makes it an index no greater than `last`.
isa::PReg load_indices(RandomCommandBuilder& command, int last) {
  Rng& rng = command.builder().rng;
  if (rng.percent(40)) {
    add_plain_load(command, command.builder().type(), isa::index_register);
    return command.index_round_sat(last);
  }
  add_plain_load(command, base::ElementType::U8, isa::index_register);
  int shift = 0;
  while (255 >> shift > last) ++shift;
  return command.parameters().constant(shift == 0 ? 0 : isa::Scale{isa::Rounding::Truncate, shift}.encode());
}

void write_lookup(RandomCommandBuilder& command) {
  Rng& rng = command.builder().rng;
  const base::ElementType type = command.builder().type();
  isa::Store store{
      .distribution = rng.percent(75) ? isa::StoreDistribution::Npt : isa::StoreDistribution::Skip,
      .source = isa::table_register};
  if (rng.percent(25)) {
    add_plain_load(command, command.builder().type(), isa::index_register);
    const RandomCommandBuilder::Operand from = command.stream(type);
    command.add(isa::ExpandLoad{type, from.base}, from.buffer);
  } else {
    const int table_bits = command.builder().options.filters ? 3 : rng.below(4);
    const auto tables = static_cast<std::uint8_t>(1 << table_bits);
    const auto points = static_cast<std::uint8_t>(1 << rng.below(4 - table_bits));
    const RandomCommandBuilder::TableOperand from = command.table(type, tables, false);
    const isa::PReg round_sat = load_indices(command, from.length - points);
    command.add(isa::TableLoad{type, tables, points, from.base, from.agen, round_sat}, from.buffer);
  }
  if (rng.percent(40)) store.predicate = isa::index_register;
  add_store(command, store);
}

void write_histogram(RandomCommandBuilder& command) {
  Rng& rng = command.builder().rng;
  const int type_number = rng.below(base::machine_types.size());
  const base::ElementType type = base::machine_types[type_number];
  const auto tables = static_cast<std::uint8_t>(1 << rng.below(4));
  const RandomCommandBuilder::TableOperand bins = command.table(type, tables, true);
  const isa::PReg round_sat = load_indices(command, bins.length - 1);
  if (rng.percent(40)) {  // a weight has the bins' signedness, and is no wider
    add_plain_load(command, base::machine_types[type_number - 2 * rng.below(type_number / 2 + 1)],
                   isa::weight_register);
  } else if (rng.percent(50)) {
    command.add_init(isa::weight_register, base::ElementType::S16, isa::Condition::Once, 1);
  } else {
    const isa::Condition when = condition(rng, isa::suits_init);
    command.add_init(isa::weight_register, base::machine_types[rng.between(2, 5)], when);
  }
  command.add(isa::HistLoad{type, tables, bins.base, bins.agen, round_sat}, bins.buffer);
  command.add(
      isa::Operation{isa::Opcode::Add, {isa::table_register, isa::weight_register, isa::table_register}});
  command.add(isa::HistStore{rng.percent(70) ? type : base::machine_types[type_number & ~1], tables,
                             bins.base, bins.agen},
              bins.buffer);
}

}  // namespace

void write_body(RandomCommandBuilder& command, isa::CommandKind kind) {
  switch (kind) {
    case isa::CommandKind::Comp: return CompWriter(command).write();
    case isa::CommandKind::Tlu: return write_lookup(command);
    case isa::CommandKind::Hist: return write_histogram(command);
  }
}

}  // namespace vcop::test_support
