#include "emu/system.hpp"

#include <fmt/format.h>

namespace vcop::emu {

System::System(std::shared_ptr<const isa::Program> to_run, const Settings& chosen)
    : program(std::move(to_run)),
      settings(chosen),
      machine(*program, settings.fill),
      log(settings.silenced),
      schedule(settings.dma, settings.timeline),
      allowance(settings.max_iterations) {
  settings.timing = settings.timing || settings.check;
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
