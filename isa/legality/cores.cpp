// The rules for several cores. They make every core reach every wait, so that no run can hang.

#include "isa/cores.hpp"

#include <variant>

#include <fmt/format.h>

#include "base/words.hpp"
#include "isa/legality/rules.hpp"

namespace vcop::isa {
namespace {

/// `open` is the `.core` that the step follows, or null.
void check_selection(const Program& program, const SelectCores& select, const SelectCores* open,
                     Findings findings) {
  if (!select.only) {
    if (open == nullptr) findings.error("unmatched-block", select.span, "this .endcore has no .core");
  } else if (open != nullptr) {
    findings.error("misplaced", select.span, ".core cannot stand inside another .core",
                   {{"put .endcore after the steps of this one", program.source.place(open->span)}});
  } else if (*select.only < 0 || *select.only >= program.cores) {
    findings.error("range", select.span,
                   fmt::format("there is no core {}, since the program is for {}", *select.only,
                               base::counted(program.cores, "core")),
                   {{fmt::format("put it inside .if CORES > {}", *select.only)}});
  }
}

}  // namespace

void check_cores(const Program& program, Findings findings) {
  if (program.cores < 1 || program.cores > max_cores) {
    findings.malformed({}, fmt::format("a program is for 1 to {} cores, not {}", max_cores, program.cores));
    return;
  }
  const SelectCores* open = nullptr;
  for (const Step& step : program.steps) {
    if (const auto* select = std::get_if<SelectCores>(&step)) {
      check_selection(program, *select, open, findings);
      open = select->only ? select : nullptr;
    } else if (open != nullptr && is_barrier(step)) {
      findings.error(
          "deadlock", span_of(step),
          fmt::format("core {} would wait for ever {}, since no other core gets here", *open->only,
                      std::holds_alternative<Wait>(step) ? "at this WAIT" : "at the end of this SPLIT block"),
          {{"the other cores skip from here to .endcore", program.source.place(open->span)}});
    }
  }
  if (open != nullptr) findings.error("unmatched-block", open->span, "this .core has no .endcore");
}

}  // namespace vcop::isa
