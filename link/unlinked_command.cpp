#include "link/unlinked_command.hpp"

#include <algorithm>

#include "base/reporter.hpp"

namespace vcop::link {

void UnlinkedCommand::set(int parameter, isa::Formula bits, base::Span span) {
  const auto [place, is_new] = settings.try_emplace(parameter, Setting{std::move(bits), span});
  if (is_new) return;
  const int loop = parameter - isa::first_block_parameter;
  throw base::Error{"duplicate-param",
                    span,
                    fmt::format("P{}{} is set twice", parameter,
                                loop < isa::loop_count ? fmt::format(", the count of I{},", loop + 1) : ""),
                    {{"it is first set here", place->second.span}}};
}

isa::Formula UnlinkedCommand::parameter(int number) const {
  if (number < isa::first_block_parameter) return number;
  const auto found = settings.find(number);
  return found == settings.end() ? isa::Formula() : found->second.bits;
}

isa::Formula UnlinkedCommand::value_of(const ParameterUse& use) const {
  if (!use.named) return use.value;
  const isa::Formula low = parameter(use.named->number);
  return use.width == 1 ? low : low | parameter(use.named->number + 1) << 16;
}

const ParameterUse* UnlinkedCommand::increment(const isa::Command& command, isa::AReg agen, int loop) const {
  const auto found = std::ranges::find_if(uses, [&](const ParameterUse& use) {
    return use.field == ParameterUse::Field::Increment && use.loop == loop &&
           std::get<isa::Agen>(command.body[use.statement].instruction).target == agen;
  });
  return found == uses.end() ? nullptr : &*found;
}

isa::PReg& field_of(isa::Instruction& instruction, const ParameterUse& use) {
  return std::visit(isa::Overloaded{
                        [&](isa::Init& init) -> isa::PReg& { return init.source; },
                        [&](isa::Agen& agen) -> isa::PReg& { return agen.increments[use.loop]; },
                        [&](isa::Operation& operation) -> isa::PReg& { return operation.scale; },
                        [&](auto& access) -> isa::PReg& {
                          if constexpr (requires { access.pattern; }) {
                            if (use.field == ParameterUse::Field::Pattern) return access.pattern;
                          }
                          if constexpr (requires { access.round_sat; }) {
                            if (use.field == ParameterUse::Field::RoundSat) return access.round_sat;
                          }
                          return access.base;
                        },
                    },
                    instruction);
}

}  // namespace vcop::link
