#include "isa/print/parameter_text.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "isa/print/column_fit.hpp"
#include "isa/print/formula_text.hpp"

namespace vcop::isa::print {
namespace {

/// A parameter's value in every run of every tile that can tell them apart.
struct Series {
  std::vector<TileCounter> counters;
  std::vector<std::int64_t> values;

  bool is_constant() const { return std::ranges::min(values) == std::ranges::max(values); }
};

/// The first tile that runs a command, or 0 if none does.
std::size_t first_live_tile(const Command& command) {
  const auto live = std::ranges::find(command.skipped, false);
  return live == command.skipped.end() ? 0 : static_cast<std::size_t>(live - command.skipped.begin());
}

/// A skipped tile's values mean nothing, so those of a neighbour that runs make a simpler expression.
void cover_skipped(Series& series, const Command& command) {
  std::size_t live = first_live_tile(command);
  for (std::size_t tile = 0; tile < command.skipped.size(); ++tile) {
    if (!command.skipped[tile]) live = tile;
    for (int run = 0; run < command.runs; ++run) {
      series.values[tile * command.runs + run] = series.values[live * command.runs + run];
    }
  }
}

/// Reads one parameter, or a pair, as `type`.
Series series_of(const Command& command, const TileBlock* block, PReg first, base::ElementType type,
                 bool every_tile = false) {
  const int width = size_of(type) / 2;
  const int start = first.number - first_block_parameter;
  const auto half_of = [&](const Column& column) {
    return static_cast<int>(column.slot % command.block_size()) - start;
  };
  const auto is_ours = [&](const Column& column) { return half_of(column) >= 0 && half_of(column) < width; };
  const bool tiled = every_tile || std::ranges::any_of(command.columns, is_ours);

  Series series{.counters = counters_of(tiled ? block : nullptr)};
  const std::size_t tiles = series.counters.empty() ? 1 : block->tile_count();
  const std::size_t runs = command.runs;
  series.counters.push_back({"I0", command.runs});
  for (std::size_t n = 0; n < tiles * runs; ++n) {
    const std::size_t slot = n % runs * command.block_size() + start;
    series.values.push_back(command.parameters[slot] |
                            (width == 2 ? std::int64_t{command.parameters[slot + 1]} << 16 : 0));
  }
  for (const Column& column : command.columns) {
    if (!is_ours(column)) continue;
    const int shift = 16 * half_of(column);
    for (std::size_t tile = 0; tile < column.values.size(); ++tile) {
      std::int64_t& value = series.values[tile * runs + column.slot / command.block_size()];
      value = (value & ~(std::int64_t{0xFFFF} << shift)) | std::int64_t{column.values[tile]} << shift;
    }
  }
  for (std::int64_t& value : series.values) value = extend(value, type);
  if (tiles > 1) cover_skipped(series, command);
  return series;
}

/// How an instruction reads a parameter.
struct Use {
  enum class Look : std::uint8_t { Number, Bits, Base };

  base::ElementType type = base::ElementType::U16;
  Look look = Look::Number;
  std::string meaning{};
  std::optional<BufferId> owner{};
};

class UseFinder {
 public:
  explicit UseFinder(const Command& command)
      : values_(command.initial_parameters(0, first_live_tile(command))) {
    for (const Statement& statement : command.body) {
      const std::optional<MemoryOperand> operand = memory_operand(statement.instruction);
      if (operand) note(operand->base, {base::ElementType::U32, Use::Look::Base, {}, statement.buffer});
    }
    for (int loop = 0; loop < loop_count; ++loop) {
      const PReg count(first_block_parameter + loop);
      if (values_[count] != 0) {
        note(count, {.meaning = fmt::format("I{}: {} trips", loop + 1, values_.trips(loop))});
      }
    }
    for (const Statement& statement : command.body) {
      std::visit([this](const auto& instruction) { this->find(instruction); }, statement.instruction);
    }
  }

  const std::optional<Use>& operator[](PReg p) const { return uses_[p.number]; }

 private:
  /// The first use decides how a value is written, except that a pair takes over from its low half.
  void note(PReg p, const Use& use) {
    if (p.number >= parameter_count) return;
    std::optional<Use>& known = uses_[p.number];
    if (!known || size_of(use.type) > size_of(known->type)) {
      known = use;
    } else if (known->meaning.find(use.meaning) == std::string::npos) {
      known->meaning = joined({known->meaning, use.meaning});
    }
  }

  void find(const Init& init) {
    note(init.source, {init.type, Use::Look::Number, fmt::format("for V{}", init.target.number)});
  }

  void find(const Agen& agen) {
    for (int loop = 0; loop < loop_count; ++loop) {
      note(agen.increments[loop], {base::ElementType::S16, Use::Look::Number,
                                   fmt::format("A{} at I{}", agen.target.number, loop + 1)});
    }
  }

  void find(const Load& load) {
    if (load.distribution != LoadDistribution::Cust) return;
    std::vector<std::int64_t> lanes(lane_count);
    for (int k = 0; k < lane_count; ++k) lanes[k] = element_of_lane(load.lane_pattern(values_), k);
    note(load.pattern, {base::ElementType::U32, Use::Look::Bits, "lanes " + braced(lanes)});
  }

  void find(const Operation& operation) {
    note(operation.scale,
         {base::ElementType::U16, Use::Look::Bits, to_text(Scale::decode(values_[operation.scale]))});
  }

  void find(const auto& access) {
    if constexpr (requires { access.round_sat; }) find_bounds(access.round_sat, access.type);
  }

  void find_bounds(PReg p, base::ElementType type) {
    const RoundSat word = RoundSat::decode(values_[p]);
    const std::string problem = word.problem();
    note(p,
         {base::ElementType::U16, Use::Look::Bits, problem.empty() ? to_text(word, values_, type) : problem});
    if (!problem.empty()) return;
    const bool wide = word.bound_count() == 2;
    const base::ElementType bound = wide
                                        ? (is_signed(type) ? base::ElementType::S32 : base::ElementType::U32)
                                        : (is_signed(type) ? base::ElementType::S16 : base::ElementType::U16);
    for (int n = 0; n < word.bound_count(); n += wide ? 2 : 1) {
      note(PReg(word.first_bound.number + n),
           {bound, Use::Look::Number, fmt::format("bound of P{}", p.number)});
    }
  }

  Parameters values_;
  std::array<std::optional<Use>, parameter_count> uses_;
};

std::string plain_text(const Series& series, const Use& use) {
  if (use.look == Use::Look::Number || !series.is_constant()) {
    return fitted_expression(series.values, series.counters);
  }
  return fmt::format("0x{:04X}", series.values[0]);
}

/// Names the buffer that the accesses belong to, so that they belong to it again.
std::string owned_text(const Series& series, const Use& use, const Program& program) {
  const Buffer& owner = program[*use.owner];
  Series offsets = series;
  for (std::int64_t& value : offsets.values) value -= owner.base().encode();
  const auto inside = [&](std::int64_t offset) { return offset >= 0 && offset < owner.bytes(); };
  if (!owner.circular || std::ranges::all_of(offsets.values, inside)) {
    return fitted_expression(offsets.values, offsets.counters, owner.name);
  }
  // An offset from a circular buffer's name may not leave it.
  const bool holds_it = program.buffer_at(Base::decode(series.values[0]).address) == use.owner;
  return holds_it ? plain_text(series, use)
                  : fitted_expression(series.values, series.counters, fmt::format("({} & 0)", owner.name));
}

const Formula* late_value(const Command& command, PReg p) {
  const auto found = std::ranges::find(command.late_parameters, p, &ParameterFormula::parameter);
  return found == command.late_parameters.end() ? nullptr : &found->value;
}

/// One parameter that depends on data, or the low half of a pair that does. That of a base names its buffer.
std::string half_text(const Program& program, const Command& command, const TileBlock* block, PReg p,
                      std::optional<BufferId> owner) {
  const Formula* late = late_value(command, p);
  const std::string text = late != nullptr
                               ? expression_text(*late, program, block)
                               : plain_text(series_of(command, block, p, base::ElementType::U16), {});
  return owner ? fmt::format("({} & 0) + ({})", program[*owner].name, text) : text;
}

/// Whether the assembler would give these bases, as bare numbers, to a buffer.
bool lie_in_one_buffer(const Series& series, const Program& program) {
  const auto address = [](std::int64_t word) { return Base::decode(word).address; };
  const std::optional<BufferId> id = program.buffer_at(address(series.values[0]));
  return id && std::ranges::all_of(series.values, [&](std::int64_t word) {
           return address(word) >= program[*id].address && address(word) < program[*id].end();
         });
}

}  // namespace

std::string ParameterDescriber::describe_base(Base base) const {
  for (const Command* command : commands_) {
    if (base.address < command->block || base.address >= command->block_address(command->runs)) continue;
    const std::int64_t number =
        (base.address - command->block) / 2 % command->block_size() + first_block_parameter;
    return command->label.empty() ? fmt::format("P{} of the block at 0x{:05X}", number, command->block)
                                  : fmt::format("{}.P{}", command->label, number);
  }
  return "in no buffer";
}

std::vector<ParameterText> ParameterDescriber::describe(const Command& command,
                                                        const TileBlock* block) const {
  const UseFinder uses(command);
  std::vector<ParameterText> texts;
  for (PReg p(first_block_parameter); p.number < first_block_parameter + command.block_size(); p = p.next()) {
    const Use use = uses[p].value_or(Use());
    if (late_value(command, p) != nullptr ||
        (size_of(use.type) == 4 && late_value(command, p.next()) != nullptr)) {
      texts.push_back(
          {p, false, half_text(program_, command, block, p, use.owner), "set by the scalar core"});
      continue;
    }
    const Series series = series_of(command, block, p, use.type);
    if (!uses[p] && series.is_constant() && series.values[0] == 0) continue;
    ParameterText& text = texts.emplace_back(ParameterText{p, size_of(use.type) == 4, {}, use.meaning});
    text.value = use.owner ? owned_text(series, use, program_) : plain_text(series, use);
    if (use.look == Use::Look::Base && !use.owner) {
      text.meaning = describe_base(Base::decode(series.values[0]));
      if (!command.label.empty() && lie_in_one_buffer(series, program_)) {
        // Taking the parameter's address is what frees it from that buffer.
        text.value = fmt::format("({}) + ({}.P{} & 0)", text.value, command.label, p.number);
        text.meaning = "patched, so in no buffer";
      }
    }
    if (text.pair) p = p.next();
  }
  return texts;
}

std::string skipping_trips(const Command& command, const TileBlock* block) {
  Series trips = series_of(command, block, PReg(first_free_parameter - 1), base::ElementType::U16, true);
  for (std::size_t row = 0; row < trips.values.size(); ++row) {
    trips.values[row] = command.skipped[row / command.runs] ? 0 : trips.values[row] + 1;
  }
  return fitted_expression(trips.values, trips.counters);
}

}  // namespace vcop::isa::print
