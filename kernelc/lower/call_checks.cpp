#include "kernelc/lower/call_checks.hpp"

#include <algorithm>

namespace vcop::kernelc {

void CallChecks::warn_if(const isa::Formula& condition, base::Warning warning, base::Span span,
                         const Message& message, std::string note) {
  if (condition.is(0)) return;
  isa::Assertion assertion{isa::Assertion::Kind::Warning,
                           std::string(name(warning)),
                           equal(condition, 0),
                           message.text,
                           message.values,
                           {std::move(note)},
                           span};
  if (condition.is_number() && std::ranges::all_of(message.values, &isa::Formula::is_number)) {
    reporter_.warn(warning, span, assertion.message({}), {assertion.notes[0]});
  } else {
    assertions_.push_back(std::move(assertion));
  }
}

void CallChecks::refuse_counts_if(const isa::Formula& condition, base::Span span, const Message& message,
                                  std::string note) {
  if (condition.is(0)) return;
  assertions_.push_back({isa::Assertion::Kind::TripCount,
                         "range",
                         equal(condition, 0),
                         message.text,
                         message.values,
                         {std::move(note)},
                         span});
}

std::vector<isa::Assertion> CallChecks::take() {
  std::ranges::stable_partition(
      assertions_, [](const isa::Assertion& a) { return a.kind != isa::Assertion::Kind::Warning; });
  return std::exchange(assertions_, {});
}

}  // namespace vcop::kernelc
