#include "emu/checks/trace.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emu/context.hpp"
#include "isa/names.hpp"
#include "isa/table.hpp"

namespace vcop::emu {
namespace {

/// A JSON array with a number for each element of the access, or null where it is not enabled.
template <class Number>
std::string element_list(const Access& access, Number number) {
  const int count = access.enabled >> isa::lane_count != 0 ? Access::max_elements : isa::lane_count;
  std::string list = "[";
  for (int element = 0; element < count; ++element) {
    if (element > 0) list += ',';
    list += access.is_enabled(element) ? fmt::format_int(number(element)).c_str() : "null";
  }
  return list + ']';
}

/// What memory holds once the element has been stored.
std::int64_t as_stored(const isa::Command& command, const Access& access, int element) {
  const std::int64_t value = access.values[element];
  const auto* bins = command.find<isa::HistLoad>();
  if (bins == nullptr) return base::extend(value, access.type);
  return std::clamp(value, base::min_of(bins->type), base::max_of(bins->type));
}

std::string register_fields(const Machine& machine, isa::VRegSet written) {
  std::string fields;
  for (int n = 0; n < isa::vector_count; ++n) {
    if ((written & isa::set_of(isa::VReg(n))) == 0) continue;
    fmt::format_to(std::back_inserter(fields), "{}\"V{}\":[{}]", fields.empty() ? "" : ",", n,
                   fmt::join(machine.vectors[n], ","));
  }
  return fields.empty() ? fields : ",\"registers\":{" + fields + '}';
}

/// For a compiled command: its counters, and the vectors that the statement set, by their names in Kernel-C.
std::string variable_fields(const Context& context, const isa::Statement& statement) {
  const std::optional<isa::KernelOrigin>& origin = context.run.command->origin;
  if (!origin) return "";
  std::vector<std::string> fields;
  for (const auto& [counter, value] : context.run.named_counters()) {
    fields.push_back(fmt::format("\"{}\":{}", counter, value));
  }
  for (int n = 0; n < isa::vector_count; ++n) {
    if ((isa::registers_written(statement.instruction) & isa::set_of(isa::VReg(n))) == 0) continue;
    fields.push_back(fmt::format("\"{}\":[{}]", isa::written_as(statement, isa::VReg(n), true),
                                 fmt::join(context.machine.vectors[n], ",")));
  }
  return fmt::format(R"(,"kernel":"{}","variables":{{{}}})", origin->kernel, fmt::join(fields, ","));
}

}  // namespace

void Tracer::command_started(const Context& context) {
  if (lines_left_ == 0) return;
  const CommandRun& run = context.run;
  const std::vector<const isa::Command*> commands = context.program.commands();
  command_fields_ = fmt::format(R"("command":{},"repeat":{})",
                                std::ranges::find(commands, run.command) - commands.begin(), run.repeat);
  if (run.tile.block != nullptr) command_fields_ += fmt::format(R"(,"tile":{})", run.tile.number);
  if (const std::optional<int> core = context.log.core())
    command_fields_ += fmt::format(R"(,"core":{})", *core);
}

void Tracer::accessing(const Context& context, const isa::Statement& /*statement*/, const Access& access) {
  if (lines_left_ == 0) return;
  const auto address = [&](int element) { return access.addresses[element]; };
  const auto value = [&](int element) {
    return access.is_store ? as_stored(*context.run.command, access, element) : access.values[element];
  };
  access_fields_ =
      ",\"addresses\":" + element_list(access, address) + ",\"values\":" + element_list(access, value);
}

void Tracer::executed(const Context& context, const isa::Statement& statement) {
  if (lines_left_ == 0) {
    truncated_ = true;
    return;
  }
  --lines_left_;
  write_(fmt::format("{{{},\"counters\":[{}],\"line\":{},\"instruction\":\"{}\"{}{}{}}}\n", command_fields_,
                     fmt::join(context.run.counters, ","), statement.span.line,
                     isa::mnemonic(statement.instruction), access_fields_,
                     register_fields(context.machine, isa::registers_written(statement.instruction)),
                     variable_fields(context, statement)));
  access_fields_.clear();
}

}  // namespace vcop::emu
