#include "emu/jit/recent_calls.hpp"

namespace vcop::emu::jit {

RecentCalls::Circumstances::Circumstances(const Context& context, bool call_stops_anywhere)
    : memory(&context.machine.memory),
      owners(memory->owners()),
      view(memory->view()),
      keeps_ibuf_marks(memory->keeps_ibuf_marks()),
      may_pass_bounds(context.run.may_pass_bounds),
      stops_anywhere(call_stops_anywhere),
      silenced(context.log.silenced()),
      parameters(context.run.parameters),
      increments(context.run.increments),
      counters(context.run.counters),
      agens(context.run.agens) {}

bool RecentCalls::Circumstances::hold_in(const Context& context, bool call_stops_anywhere) const {
  const CommandRun& run = context.run;
  return memory == &context.machine.memory && owners == memory->owners() && view == memory->view() &&
         keeps_ibuf_marks == memory->keeps_ibuf_marks() && may_pass_bounds == run.may_pass_bounds &&
         stops_anywhere == call_stops_anywhere && silenced == context.log.silenced() &&
         parameters == run.parameters && increments == run.increments && counters == run.counters &&
         agens == run.agens;
}

RecentCalls::Recent& RecentCalls::find_or_plan(const Context& context, const CommandSummary& summary,
                                               std::span<const Tap> taps, bool stops_anywhere) {
  const bool may_recur =
      taps.empty() && !summary.has_streams && !context.checks && context.log.diagnostics().empty();
  for (const std::unique_ptr<Recent>& recent : recent_) {
    if (may_recur && recent && recent->circumstances &&
        recent->circumstances->hold_in(context, stops_anywhere)) {
      if (recent->plan->suits_bins(context, summary)) return *recent;
      recent->circumstances.reset();
    }
  }
  std::unique_ptr<Recent>& recent = recent_[oldest_];
  if (!recent) recent = std::make_unique<Recent>();
  recent->circumstances.reset();
  recent->prepared_at.reset();
  recent->plan.emplace(context, summary, taps).key.stops_anywhere = stops_anywhere;
  if (may_recur) {
    recent->circumstances.emplace(context, stops_anywhere);
    oldest_ = 1 - oldest_;
  }
  return *recent;
}

void RecentCalls::forget() {
  for (const std::unique_ptr<Recent>& recent : recent_) {
    if (recent) recent->circumstances.reset();
  }
}

}  // namespace vcop::emu::jit
