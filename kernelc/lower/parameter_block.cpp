#include "kernelc/lower/parameter_block.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"

namespace vcop::kernelc {
namespace {

using Use = ParameterRequest::Use;

constexpr int free_parameters = isa::parameter_count - isa::first_free_parameter;
constexpr std::array pattern_places{8, 16, 24};
/// So many requests from the head of the list are placed after all the others.
constexpr std::size_t deferred_requests = 2;

}  // namespace

std::vector<isa::Formula> halves(const isa::Formula& word) { return {word, word >> 16}; }

isa::PReg ParameterBlock::request(ParameterRequest wanted) {
  const auto same = std::ranges::find_if(requests_, [&](const ParameterRequest& made) {
    return made.use == wanted.use && made.text == wanted.text &&
           made.halfwords.size() == wanted.halfwords.size() && made.bounds == wanted.bounds;
  });
  const isa::PReg provisional(isa::first_free_parameter + static_cast<int>(same - requests_.begin()));
  if (same != requests_.end()) return provisional;
  if (std::ssize(requests_) == free_parameters) fail_full(wanted.span);
  if (wanted.use == Use::Pattern &&
      std::ranges::count(requests_, Use::Pattern, &ParameterRequest::use) == std::ssize(pattern_places)) {
    base::fail("too-many", wanted.span, "a command has at most {} different patterns for dist()",
               pattern_places.size());
  }
  requests_.push_back(std::move(wanted));
  return provisional;
}

std::vector<isa::ParameterFormula> ParameterBlock::lay_out() {
  places_.resize(requests_.size());
  std::size_t patterns = 0;
  std::vector<std::size_t> order;
  std::vector<std::size_t> list;
  for (std::size_t n = 0; n < requests_.size(); ++n) {
    if (requests_[n].use == Use::Pattern) place(n, pattern_places[patterns++]);
    (requests_[n].use == Use::RoundSat ? order : list).push_back(n);
  }
  std::rotate(list.begin(),
              list.begin() + static_cast<std::ptrdiff_t>(std::min(deferred_requests, list.size())),
              list.end());
  order.insert(order.end(), list.begin(), list.end());
  for (const std::size_t n : order) {
    if (requests_[n].use != Use::Pattern) place(n, isa::first_free_parameter);
  }

  std::vector<isa::ParameterFormula> parameters;
  for (std::size_t n = 0; n < requests_.size(); ++n) {
    const ParameterRequest& made = requests_[n];
    int number = places_[n].number;
    for (const isa::Formula& halfword : made.halfwords) {
      const isa::Formula value =
          made.bounds ? halfword | isa::RoundSat{.first_bound = final_register(*made.bounds)}.encode()
                      : halfword;
      parameters.push_back({isa::PReg(number++), value});
    }
  }
  std::ranges::sort(parameters, {}, &isa::ParameterFormula::parameter);
  return parameters;
}

isa::PReg ParameterBlock::final_register(isa::PReg provisional) const {
  const int index = provisional.number - isa::first_free_parameter;
  return index >= 0 && index < std::ssize(places_) ? places_[index] : provisional;
}

/// Takes the first free place from `lowest` on. All but singles start at an even number.
void ParameterBlock::place(std::size_t index, int lowest) {
  const int size = static_cast<int>(requests_[index].halfwords.size());
  for (int number = lowest; number + size <= isa::parameter_count; number += std::min(size, 2)) {
    const std::uint64_t needed = ((std::uint64_t{1} << size) - 1) << number;
    if ((taken_ & needed) != 0) continue;
    taken_ |= needed;
    places_[index] = isa::PReg(number);
    return;
  }
  fail_full(requests_[index].span);
}

void ParameterBlock::fail_full(base::Span span) const {
  std::size_t needed = 0;
  for (const ParameterRequest& made : requests_) needed += made.halfwords.size();
  throw base::Error(
      "too-many", span,
      fmt::format("the machine's {} parameters have no room for this one; the command needs at least {}",
                  free_parameters, std::max<std::size_t>(needed, free_parameters + 1)),
      {"each base and each init takes 2, and bounds up to 4; those that are spelled alike share"});
}

}  // namespace vcop::kernelc
