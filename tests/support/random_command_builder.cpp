#include "tests/support/random_command_builder.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <utility>

namespace vcop::test_support {
namespace {

/// No access reaches further: a scatter by signed bytes, or by unsigned ones.
constexpr int widest_reach = 400;
/// Kept for the store that patches.
constexpr isa::AReg patch_agen{isa::agen_count - 1};

isa::PReg trip_parameter(int loop) { return isa::PReg(isa::first_block_parameter + loop); }

}  // namespace

RandomCommandBuilder::RandomCommandBuilder(RandomProgramBuilder& builder, Scope scope, int tiles)
    : builder_(&builder),
      scope_(std::move(scope)),
      parameters_(builder.rng.percent(15) ? builder.rng.between(2, 4) : 1, std::max(tiles, 1)) {
  choose_trips(tiles);
}

void RandomCommandBuilder::choose_trips(int tiles) {
  Rng& rng = builder_->rng;
  int budget = builder_->options.max_iterations;
  const bool filters = builder_->options.filters;
  const bool strips = builder_->options.strips;
  const int first = strips ? 2 : filters ? rng.pick({2, 3, 3}) : rng.below(isa::loop_count);
  for (int n = 0; n < isa::loop_count; ++n) {
    const int loop = (first + n) % isa::loop_count;
    if (strips && n < 2) {
      trips_[loop] = std::min(budget, n == 0 ? rng.pick({2, 3, 4, 4, 4, 5, 8, 8, 9}) : rng.between(9, 13));
    } else if (filters && n == 0) {
      trips_[loop] = std::min(budget, rng.between(4, 30));
    } else if (rng.percent(loop == isa::loop_count - 1 ? 10 : 45)) {
      continue;
    } else {
      trips_[loop] = rng.between(1, rng.percent(30) ? budget : std::min(budget, 5));
    }
    budget /= trips_[loop];
    parameters_.set(trip_parameter(loop), trips_[loop] - 1);
    if (trips_[loop] > 1) outer_loop_ = std::min(outer_loop_, loop);
  }
  if (parameters_.row_count() == 1 || rng.percent(50)) return;
  for (int row = 0; row < parameters_.row_count(); ++row) {
    parameters_.set(trip_parameter(outer_loop_), rng.below(trips_[outer_loop_]), row);
  }
  for (int n = 1; n < tiles; ++n) {  // so at least one tile runs it
    if (rng.percent(85)) continue;
    command_.skipped.resize(tiles);
    command_.skipped[rng.below(tiles)] = true;
  }
}

void RandomCommandBuilder::add(const isa::Instruction& instruction, std::optional<isa::BufferId> buffer) {
  const auto stage = [](const isa::Statement& statement) { return isa::stage_of(statement.instruction); };
  const auto place = std::ranges::upper_bound(command_.body, isa::stage_of(instruction), {}, stage);
  command_.body.insert(place, {.instruction = instruction, .buffer = buffer});
}

void RandomCommandBuilder::add_init(isa::VReg target, base::ElementType type, isa::Condition when,
                                    std::optional<std::int64_t> value) {
  const bool wide = base::size_of(type) == 4;
  const isa::PReg source = value && !wide ? parameters_.constant(*value) : parameters_.reserve(wide ? 2 : 1);
  add(isa::Init{.type = type, .when = when, .source = source, .target = target});
  if (value && !wide) return;
  const bool varies = !value && builder_->rng.percent(40);
  std::int64_t number = value ? *value : builder_->rng.value(type);
  for (int row = 0; row < parameters_.row_count(); ++row) {
    wide ? parameters_.set_pair(source, number, row) : parameters_.set(source, number, row);
    if (varies) number = builder_->rng.value(type);
  }
  if (!value) init_values_.push_back(source);
}

RandomCommandBuilder::Walk RandomCommandBuilder::add_walk(std::array<int, isa::loop_count> strides) {
  const auto travel = [&](int loop) { return strides[loop] * (trips_[loop] - 1); };
  const auto distance = [&](int loop) { return std::abs(travel(loop)); };
  while (distance(0) + distance(1) + distance(2) + distance(3) > builder_->data_bytes() - widest_reach) {
    strides[std::ranges::max({0, 1, 2, 3}, {}, distance)] /= 2;
  }
  Walk walk{.agen = isa::AReg(static_cast<int>(walks_.size()))};
  isa::Agen agen{.target = walk.agen};
  for (int loop = isa::loop_count - 1; loop >= 0; --loop) {
    if (trips_[loop] == 1) continue;
    agen.increments[loop] = parameters_.constant(strides[loop] - walk.lowest - walk.highest);
    (travel(loop) < 0 ? walk.lowest : walk.highest) += travel(loop);
    walk.stride_bits |= strides[loop];
  }
  add(agen);
  return walks_.emplace_back(walk);
}

RandomCommandBuilder::Walk RandomCommandBuilder::some_walk(int element_bytes) {
  Rng& rng = builder_->rng;
  if (walks_.size() == patch_agen.number || (!walks_.empty() && rng.percent(35))) return rng.pick(walks_);
  if (builder_->options.strips && rng.percent(85)) return strip_walk(element_bytes);
  std::array<int, isa::loop_count> strides{};
  const int vector = isa::lane_count * element_bytes;
  for (int dense = vector, loop = isa::loop_count - 1; loop >= 0; dense *= trips_[loop--]) {
    strides[loop] = rng.pick({0, 0, dense, dense, dense, vector, element_bytes, 32, 64, rng.between(1, 70)});
    if (rng.percent(12)) strides[loop] = -strides[loop];
  }
  return add_walk(strides);
}

RandomCommandBuilder::Walk RandomCommandBuilder::strip_walk(int element_bytes) {
  Rng& rng = builder_->rng;
  const int vector = isa::lane_count * element_bytes;
  const int width = rng.pick({vector, vector, vector, vector, 2 * vector, -vector, 0});
  const int pitch = std::abs(width) * trips_[2] + rng.pick({0, 0, 0, 2, vector, -1, -vector});
  return add_walk(
      {rng.pick({0, 8, 100}), rng.pick({0, 1, 64}), width, rng.pick({pitch, pitch, pitch, -pitch, 0})});
}

isa::BufferId RandomCommandBuilder::some_data(bool writes) {
  Rng& rng = builder_->rng;
  if (!builder_->options.strips || rng.percent(5)) return rng.pick(scope_.data);
  return writes ? scope_.data.back() : scope_.data.front();
}

/// `slack` is how much further on the access may lie in other repeats and tiles.
RandomCommandBuilder::Operand RandomCommandBuilder::based(const Access& access, int slack) {
  Rng& rng = builder_->rng;
  const isa::Buffer& buffer = builder_->program[access.buffer];
  Operand result{.base = parameters_.reserve(2), .agen = access.walk.agen, .buffer = access.buffer};
  std::int64_t base = buffer.base().encode() + access.offset;
  if (!buffer.circular && builder_->allow_fault()) {
    const int mistake = rng.below(8);
    if (mistake == 0) result.buffer.reset();
    base = mistake == 0   ? rng.pick({0, 0x47FF0, 0x57FF8, 0x73FF0, 0x77FE0})
           : mistake == 1 ? base + (rng.between(1, 15) << 20)
                          : base + rng.between(-buffer.bytes() / 2, buffer.bytes());
  } else if (!buffer.circular && rng.percent(2)) {
    base += std::int64_t{rng.between(1, 255)} << 24;  // these bits are ignored
  }
  const int step = rng.percent(60) ? std::min(slack / parameters_.row_count(), rng.between(1, 64)) : 0;
  for (int row = 0; row < parameters_.row_count(); ++row) {
    parameters_.set_pair(result.base, base + row * step, row);
  }
  return result;
}

RandomCommandBuilder::Operand RandomCommandBuilder::operand(base::ElementType type, Reach reach,
                                                            bool writes) {
  Rng& rng = builder_->rng;
  // An access close to an earlier one makes loads read what an earlier iteration stored.
  const bool mixes = builder_->options.strips && !accesses_.empty() && accesses_.back().writes != writes;
  const bool close = !accesses_.empty() && rng.percent(mixes ? 3 : 25);
  Access access = close ? rng.pick(accesses_) : Access{some_walk(base::size_of(type)), some_data(writes)};
  access.writes = writes;
  if (!close && rng.percent(builder_->options.filters ? 2 : 15)) {
    const int grain = static_cast<int>(std::bit_ceil(static_cast<unsigned>(reach.after)));
    const bool risky = builder_->allow_fault();
    const int size = reach.by_element ? base::size_of(type) : grain;
    if (risky || (access.walk.stride_bits % size == 0 && (reach.before == 0 || size == 1))) {
      const int near_end = static_cast<int>(builder_->program[scope_.ring].bytes()) - rng.between(1, 200);
      return based({access.walk, scope_.ring, risky ? near_end : near_end / size * size});
    }
  }
  const int first = reach.before - access.walk.lowest;
  const int last = builder_->data_bytes() - reach.after - access.walk.highest;
  if (close && builder_->options.filters && rng.percent(50)) {
    access.offset += rng.between(-5, 5) * isa::lane_count * base::size_of(type) + rng.between(-1, 1);
  } else if (close) {
    access.offset += rng.pick({0, 0, 1, 8, 8, -8, 16, 32}) * base::size_of(type);
  } else if (rng.percent(15)) {
    access.offset = rng.pick({first, last});
  } else {
    const int grain = rng.pick({1, 4, 4, 32, 32});
    access.offset = rng.between(first, last) / grain * grain;
  }
  access.offset = std::clamp(access.offset, first, last);
  accesses_.push_back(access);
  return based(access, last - access.offset);
}

RandomCommandBuilder::Operand RandomCommandBuilder::stream(base::ElementType type) {
  Rng& rng = builder_->rng;
  const int size = base::size_of(type);
  const int longest =
      std::accumulate(trips_.begin(), trips_.end(), isa::lane_count * size, std::multiplies());
  if (longest > builder_->data_bytes() || rng.percent(20)) {
    const int ring_bytes = static_cast<int>(builder_->program[scope_.ring].bytes());
    return based({.buffer = scope_.ring, .offset = ring_bytes - size * rng.between(1, 40)});
  }
  const int slack = builder_->data_bytes() - longest;
  const int offset = rng.between(0, slack);
  return based({.buffer = rng.pick(scope_.data), .offset = offset}, slack - offset);
}

RandomCommandBuilder::TableOperand RandomCommandBuilder::table(base::ElementType type, int tables,
                                                               bool bins) {
  Rng& rng = builder_->rng;
  const int entry_bytes = tables * base::size_of(type);
  if (!bins && rng.percent(12)) return {based({add_walk({}), scope_.ring, 32 * rng.below(32)}), 30000};
  if (rng.percent(25)) {  // several tables in a plain buffer, with a generator to choose among them
    std::array<int, isa::loop_count> strides{};
    const int loop = rng.below(isa::loop_count);
    strides[loop] = trips_[loop] <= 8 ? 64 : 0;
    const Walk walk = add_walk(strides);
    return {based({walk, rng.pick(scope_.data)}), (builder_->data_bytes() - walk.highest) / entry_bytes};
  }
  const int length =
      std::min(rng.pick({8, 16, 19, 32, 64, 256}), (scope_.aliased ? 512 : 2048) / entry_bytes);
  const isa::BufferId id =
      builder_->add_tables(scope_.aliased ? isa::Region::Wbuf : builder_->region(), type, tables, length);
  if (!bins || !builder_->options.faults || rng.percent(92)) builder_->filled(id);
  if (builder_->options.filters && rng.percent(85)) builder_->make_tables_equal(id);
  return {based({add_walk({}), id}), length};
}

isa::PReg RandomCommandBuilder::bounded(isa::Scale scale, isa::Saturation mode, const isa::Bounds& bounds) {
  isa::RoundSat word{.scale = scale, .saturation = mode};
  if (mode == isa::Saturation::FourParameter) {
    word.first_bound = parameters_.reserve(4);
    for (int n = 0; const std::int64_t bound : {bounds.hi, bounds.hi_set, bounds.lo, bounds.lo_set}) {
      parameters_.set(isa::PReg(word.first_bound.number + n++), bound);
    }
  } else if (word.bound_count() == 2) {
    word.first_bound = parameters_.reserve(2);
    parameters_.set_pair(word.first_bound, bounds.hi);
  } else if (mode != isa::Saturation::None) {
    word.first_bound = parameters_.constant(bounds.hi);
  }
  return parameters_.constant(word.encode());
}

isa::PReg RandomCommandBuilder::round_sat(base::ElementType type) {
  Rng& rng = builder_->rng;
  if (builder_->allow_fault()) return parameters_.constant(rng.any(base::ElementType::U16));
  if (rng.percent(35)) return {};
  isa::Scale scale{static_cast<isa::Rounding>(rng.below(3)), rng.below(rng.percent(75) ? 9 : 32)};
  if (builder_->options.filters && rng.percent(60)) scale = {};
  const auto mode = static_cast<isa::Saturation>(rng.below(6));
  const base::ElementType half = base::is_signed(type) ? base::ElementType::S16 : base::ElementType::U16;
  const base::ElementType bound =
      isa::RoundSat{.saturation = mode}.bound_count() == 2 ? base::ElementType::S32 : half;
  if (rng.percent(50)) {
    return bounded(scale, mode, {rng.value(half), rng.value(half), rng.value(bound), rng.value(half)});
  }
  const base::ElementType range = base::size_of(type) <= base::size_of(bound) ? type : bound;
  return bounded(scale, mode,
                 {base::min_of(range), base::min_of(range), base::max_of(range), base::max_of(range)});
}

isa::PReg RandomCommandBuilder::index_round_sat(int last) {
  Rng& rng = builder_->rng;
  if (builder_->allow_fault()) return round_sat(base::ElementType::U8);
  const isa::Scale scale{static_cast<isa::Rounding>(rng.below(3)), rng.below(6)};
  if (rng.percent(70)) return bounded(scale, isa::Saturation::FourParameter, {0, 0, last, last});
  const isa::Bounds odd{rng.between(0, last / 2), rng.between(0, last), rng.between(last / 2, last),
                        rng.between(0, last)};
  return bounded(scale, isa::Saturation::FourParameter, odd);
}

isa::PReg RandomCommandBuilder::scale() {
  Rng& rng = builder_->rng;
  if (builder_->allow_fault()) return parameters_.constant(rng.below(128));
  const auto mode = rng.percent(40) ? isa::Rounding::None : static_cast<isa::Rounding>(rng.between(1, 3));
  if (mode == isa::Rounding::None) return {};
  return parameters_.constant(
      isa::Scale{mode, mode == isa::Rounding::ShiftLeft ? 1 : rng.pick({8, 15, 16})}.encode());
}

void RandomCommandBuilder::patch(const RandomCommandBuilder& victim) {
  Rng& rng = builder_->rng;
  const auto is_store = [](const isa::Statement& s) {
    return isa::stage_of(s.instruction) == isa::Stage::Store;
  };
  if (parameters_.room() < 5 || std::ranges::count_if(command_.body, is_store) == isa::max_stores) return;
  isa::Store store{.type = base::ElementType::U16,
                   .distribution = isa::StoreDistribution::OnePt,
                   .when = rng.pick({isa::Condition::Always, isa::Condition::LastI234}),
                   .source = isa::VReg(rng.below(4)),
                   .base = parameters_.reserve(2),
                   .agen = patch_agen};
  patch_ = {.base = store.base, .victim = &victim};
  if (!victim.init_values_.empty() && rng.percent(50)) {
    patch_->parameter = rng.pick(victim.init_values_);
  } else {
    const bool risky = builder_->allow_fault();
    const int loop = risky ? rng.below(isa::loop_count) : victim.outer_loop_;
    patch_->parameter = trip_parameter(loop);
    store.round_sat = bounded({}, isa::Saturation::Symmetric, {.hi = victim.trips_[loop] - (risky ? 0 : 1)});
  }
  add(isa::Agen{.target = patch_agen});
  add(store);
}

isa::Address RandomCommandBuilder::place(isa::Address block) {
  command_.block = block;
  command_.block_words = parameters_.block_words();
  return command_.block_address(parameters_.runs());
}

isa::Command RandomCommandBuilder::finish(isa::CommandKind kind) {
  if (patch_) {
    const RandomCommandBuilder& victim = *patch_->victim;
    const isa::Address block = victim.command_.block_address(victim.parameters_.runs() - 1);
    parameters_.set_pair(patch_->base, block + 2 * (patch_->parameter.number - isa::first_block_parameter));
  }
  isa::Command command = command_;
  command.kind = kind;
  command.span = builder_->span();
  for (isa::Statement& statement : command.body) statement.span = builder_->span();
  parameters_.fill(command);
  return command;
}

}  // namespace vcop::test_support
