// What lowering keeps from one command of a kernel to the next.
#pragma once

#include "base/reporter.hpp"
#include "kernelc/lower/call_checks.hpp"
#include "kernelc/lower/scalar_lowering.hpp"
#include "kernelc/lower/scope.hpp"

namespace vcop::kernelc {

struct KernelContext {
  base::Reporter& reporter;
  Scope scope{};
  CallChecks checks{reporter};
  ScalarLowering scalars{scope, checks, reporter};
};

}  // namespace vcop::kernelc
