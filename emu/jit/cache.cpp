#include "emu/jit/cache.hpp"

#include <algorithm>

namespace vcop::emu::jit {

Cache::Entries::value_type& Cache::find_or_add(const isa::Program& program, const isa::Command& command) {
  if (const auto known = entries_.find(&command); known != entries_.end()) return *known;
  auto family = std::ranges::find_if(families_, [&](const Family& other) {
    constexpr auto instruction = &isa::Statement::instruction;
    return std::ranges::equal(other.example->body, command.body, {}, instruction, instruction);
  });
  if (family == families_.end()) family = families_.insert(family, Family{&command});
  return *entries_.emplace(&command, Entry{{program, command}, &family->variants}).first;
}

void Cache::rebind(const isa::Program& program, const isa::Command& command) {
  const auto known = entries_.find(&command);
  if (known == entries_.end()) return;
  known->second.summary.memory_ops = memory_ops_of(program, command);
  known->second.calls.forget();
}

Call& Cache::call_for(const Context& context, std::span<const Tap> taps, bool stops_anywhere,
                      Workspace& workspace) {
  Entry& known = entry(context.program, *context.run.command);
  RecentCalls::Recent& recent = known.calls.find_or_plan(context, known.summary, taps, stops_anywhere);
  const Plan& plan = *recent.plan;
  if (recent.prepared_at != generation_ || !recent.call.compiled().suits_data(context, known.summary, plan)) {
    recent.prepared_at.reset();
    recent.call.prepare(find_or_compile(known, context, plan), known.summary, plan, context, workspace);
    recent.prepared_at = generation_;
  }
  return recent.call;
}

const CompiledCommand& Cache::find_or_compile(const Entry& entry, const Context& context, const Plan& plan) {
  std::list<CompiledCommand>& variants = *entry.variants;
  const auto found = std::ranges::find_if(variants, [&](const CompiledCommand& compiled) {
    return compiled.suits(context, entry.summary, plan);
  });
  if (found == variants.end()) {
    compile(entry, context, plan);
  } else {
    variants.splice(variants.begin(), variants, found);
  }
  return variants.front();
}

/// The first compiled command takes parameters and coefficients as they are. Those that then turn out to vary
/// get wider ranges.
void Cache::compile(const Entry& entry, const Context& context, const Plan& plan) {
  std::list<CompiledCommand>& variants = *entry.variants;
  Facts facts;
  for (int index = 0; index < Fact::count; ++index) {
    const Range now = observe(context, entry.summary, plan, {index});
    facts[index] = Fact{index}.is_register() ? loosened(now) : now;
  }
  for (const CompiledCommand& compiled : variants) compiled.generalise(plan.key, facts);

  if (code_bytes_ >= max_code_bytes) {
    ++generation_;
    for (Family& family : families_) family.variants.clear();
    code_bytes_ = 0;
  }
  if (variants.size() == max_variants) {
    ++generation_;
    code_bytes_ -= variants.back().code().size();
    variants.pop_back();
  }
  variants.emplace_front(
      CompileRequest{*context.run.command, entry.summary.memory_ops, plan.key, facts, plan.safe_offsets},
      context, plan, variants.size() < max_packed_variants);
  code_bytes_ += variants.front().code().size();
  ++compilations_;
}

}  // namespace vcop::emu::jit
