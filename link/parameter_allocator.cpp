#include "link/parameter_allocator.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "link/saturation.hpp"

namespace vcop::link {
namespace {

constexpr isa::Dependencies unshareable = isa::on_tile | isa::on_repeat | isa::on_label | isa::on_data;

void add_halves(std::vector<isa::Formula>& bits, const isa::Formula& value, int width) {
  for (int half = 0; half < width; ++half) bits.push_back(value >> 16 * half & 0xFFFF);
}

/// The words of a block that reaches this parameter.
constexpr int words_up_to(int parameter) { return (parameter - isa::first_block_parameter) / 2 + 1; }

}  // namespace

void ParameterAllocator::allocate() {
  for (const auto& [number, setting] : unlinked_.settings) {
    taken_.set(number);
    values_[number] = setting.bits;
  }
  std::vector<Request> requests;
  for (ParameterUse& use : unlinked_.uses) {
    reporter_.attempt([&] {
      reserve(use);
      if (!use.named) request(use, requests);
    });
  }
  std::ranges::stable_sort(requests, std::greater(), [](const Request& r) { return r.bits.size(); });

  // A use's bounds are never narrower than its word, so they have their place by the time that the word needs
  // it.
  std::map<const ParameterUse*, isa::RoundSat> saturations;
  for (Request& request : requests) {
    const ParameterUse& use = *request.use;
    reporter_.attempt([&] {
      if (const auto mode = request.bounds_of) {
        saturations[&use] = {{}, *mode, isa::PReg(grant(std::move(request)))};
        return;
      }
      if (use.clamp) request.bits[0] = request.bits[0] | saturations[&use].encode();
      field_of(command_.body[use.statement].instruction, use) = isa::PReg(grant(std::move(request)));
    });
  }
  reporter_.attempt([&] { set_size(); });
}

/// Keeps expressions out of the parameters that a use names, or that its raw RND_SAT value reads.
void ParameterAllocator::reserve(ParameterUse& use) {
  if (use.named) use.reads |= span_of_parameters(use.named->number, use.width);
  const isa::Formula word = unlinked_.value_of(use);
  if (use.field == ParameterUse::Field::RoundSat && !use.in_words && !word.depends_on(isa::on_label)) {
    table_.visit(word, [&](std::int64_t bits) {
      const auto decoded = isa::RoundSat::decode(static_cast<std::uint16_t>(bits));
      use.reads |= span_of_parameters(decoded.first_bound.number, decoded.bound_count());
    });
  }
  taken_ |= use.reads;
}

void ParameterAllocator::request(const ParameterUse& use, std::vector<Request>& requests) const {
  if (use.field == ParameterUse::Field::Scale && use.in_words) {
    table_.visit(use.value, [&](std::int64_t bits) {
      const std::string problem = isa::Scale::decode(static_cast<std::uint16_t>(bits)).multiply_problem();
      if (!problem.empty()) base::fail("range", use.span, "{}", problem);
    });
  }
  if (use.clamp) {
    const SaturationPlan plan = plan_saturation(*use.clamp, table_);
    requests.push_back({{}, &use, plan.mode});
    for (const isa::Formula& bound : plan.bounds) add_halves(requests.back().bits, bound, plan.width);
  }
  requests.push_back({{}, &use});
  add_halves(requests.back().bits, use.value, use.width);
}

int ParameterAllocator::grant(Request request) {
  std::vector<isa::Formula>& bits = request.bits;
  const ParameterUse& use = *request.use;
  const bool shares =
      std::ranges::none_of(bits, [](const isa::Formula& v) { return v.depends_on(unshareable); });
  // The disassembly gives a base its buffer through its parameter, so bases of two buffers stay apart.
  const auto buffer =
      use.field == ParameterUse::Field::Base ? command_.body[use.statement].buffer : std::nullopt;
  std::vector<std::int32_t> numbers;
  if (shares) {
    for (isa::Formula& value : bits) value = numbers.emplace_back(table_.column(value)[0]);
    if (numbers.size() == 1 && numbers[0] < isa::first_block_parameter) return numbers[0];
    for (Shared& other : shared_) {
      if (other.bits != numbers || (buffer && other.buffer && buffer != other.buffer)) continue;
      if (buffer) other.buffer = buffer;
      return other.first;
    }
  }
  const int first = take_free(static_cast<int>(bits.size()), use.span);
  for (std::size_t i = 0; i < bits.size(); ++i) values_[first + static_cast<int>(i)] = bits[i];
  if (shares) shared_.push_back({std::move(numbers), first, buffer});
  return first;
}

int ParameterAllocator::take_free(int width, base::Span span) {
  for (int first = isa::first_free_parameter; first + width <= isa::parameter_count;
       first += width == 2 ? 2 : 1) {
    const ParameterSet wanted = span_of_parameters(first, width);
    if ((taken_ & wanted).any()) continue;
    taken_ |= wanted;
    return first;
  }
  if (std::exchange(exhausted_, true)) throw base::FollowOn{};
  throw base::Error{
      "too-many",
      span,
      fmt::format("this needs {}, and P6 to P63 have no room left", base::counted(width, "parameter")),
      {{"equal values share a parameter; otherwise split the work into two commands"}}};
}

void ParameterAllocator::set_size() {
  int highest = isa::parameter_count - 1;
  while (highest >= isa::first_free_parameter && !taken_[highest]) --highest;
  command_.block_words = words_up_to(highest);
  if (!unlinked_.words) return;
  // A parameter that is only named may lie past the block, where it reads 0 as an unset one does.
  const int last_set = std::max(isa::first_free_parameter - 1, values_.empty() ? 0 : values_.rbegin()->first);
  const auto [words, span] = *unlinked_.words;
  if (words < words_up_to(last_set)) {
    throw base::Error{"command-length",
                      span,
                      fmt::format("PL# is {}, but the block needs {} words, for P2 to P{}", words,
                                  words_up_to(last_set), last_set),
                      {{"write param_len, or leave PL# out"}}};
  }
  isa::check_range(words, {words_up_to(last_set), isa::max_block_words}, "PL#", span);
  command_.block_words = static_cast<int>(words);
}

void ParameterAllocator::fill() {
  const int size = command_.block_size();
  command_.parameters.resize(static_cast<std::size_t>(size) * command_.runs);
  for (const auto& entry : values_) {
    reporter_.attempt([&] {
      // Which repeats happen is not known yet, and those that do not may have no values.
      if (table_.is_late(entry.second) || (unlinked_.runs && entry.second.depends_on(isa::on_repeat))) {
        command_.late_parameters.push_back({isa::PReg(entry.first), table_.for_scalar_core(entry.second)});
        return;
      }
      for (int run = 0; run < command_.runs; ++run) {
        const auto slot = static_cast<std::uint32_t>(run * size + entry.first - isa::first_block_parameter);
        std::vector<std::int32_t> values = table_.column(entry.second, run);
        command_.parameters[slot] = static_cast<std::uint16_t>(values[0]);
        if (values.size() > 1) command_.columns.push_back({slot, std::move(values)});
      }
    });
  }
  std::ranges::sort(command_.columns, {}, &isa::Column::slot);
}

}  // namespace vcop::link
