#include "emu/system.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>

namespace vcop::emu {
namespace {

Settings in_effect(Settings settings) {
  settings.timing = settings.timing || settings.check;
  if (!settings.timing) settings.dma.dram = nullptr;
  return settings;
}

}  // namespace

System::System(std::shared_ptr<const isa::Program> to_run, const Settings& chosen, int number)
    : program(std::move(to_run)),
      settings(in_effect(chosen)),
      core(number),
      cores(isa::running_cores(*program)),
      machine(*program, settings.fill),
      log(settings.silenced),
      schedule(settings.dma, settings.timeline, cores > 1),
      allowance(settings.max_iterations) {
  if (cores == 1) return;
  claims = Claims(*program);
  log.set_core(core);
  if (core != 0) drop_shared();
}

void System::take_shared(System& holder) {
  std::swap(machine.frames, holder.machine.frames);
  std::swap(claims, holder.claims);
  std::swap(log, holder.log);
  log.set_core(core);
}

void System::copy_shared(const System& holder) {
  machine.frames = holder.machine.frames;
  claims = holder.claims;
  log = holder.log;
  log.set_core(core);
}

void System::merge_shared(const System& other) {
  std::vector<std::uint8_t> bytes;
  other.claims.written_by(other.core)
      .for_each_stretch([&](int frame, std::int64_t offset, std::int64_t length) {
        bytes.resize(length);
        other.machine.frames[frame].read(offset, bytes);
        machine.frames[frame].write(offset, bytes);
      });
  claims.adopt(other.claims, other.core);
  log.merge(other.log);
}

void System::drop_shared() {
  machine.frames.clear();
  claims = {};
  log = Log();
}

bool System::claim(Claim::Use use, const Rows& rows, base::Span span, Tile tile) {
  if (cores == 1) return true;
  std::optional<base::Diagnostic> race = claims.add(*program, {core, use, rows, span, tile});
  if (!race) return true;
  log.set_core(std::nullopt);  // the message names both
  log.fault(std::move(*race));
  return false;
}

bool System::fault(std::string_view name, base::Span span, std::string message,
                   std::vector<base::Note> notes) {
  log.fault(
      program->source.diagnose(name, base::Severity::Fault, span, std::move(message), std::move(notes)));
  return false;
}

bool System::refuse(base::Span span, const std::string& what) {
  std::string message = fmt::format("{}, but the run's limit is {}", what, settings.max_iterations);
  if (allowance != settings.max_iterations) message += fmt::format(", of which {} are left", allowance);
  return fault(
      "iteration-limit", span, std::move(message),
      {{.message = "the caller can raise the limit", .remedy = {base::Remedy::Kind::RaiseIterationLimit}}});
}

}  // namespace vcop::emu
