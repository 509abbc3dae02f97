// From a Kernel-C file and the caller's definitions to one compiled kernel and its scalar arguments.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/reporter.hpp"
#include "driver/load.hpp"
#include "isa/kernel.hpp"
#include "kernelc/compile.hpp"
#include "link/call.hpp"

namespace vcop::driver {

/// Every value of the request as text.
std::map<std::string, std::string> definitions_of(const Request& request);

/// With no macros. Here and below, Request::files must be set.
kernelc::Options compiler_options(const Request& request);

/// Compiles the file, and returns the kernel that the request names. A definition that names none of its
/// parameters is a macro. Throws base::Error, or base::FollowOn if the compiler has reported the cause.
isa::Kernel compile_kernel(const base::SourceFile& file, const Request& request, base::Source& source,
                           base::Reporter& reporter);

struct LoadedKernels {
  isa::KernelLibrary library;  ///< it has no kernels if there is an error
  base::Diagnostics diagnostics;
};

/// Compiles all the kernels of a file, for callers that bring their arguments later. Throws base::Error if
/// the file cannot be read.
LoadedKernels load_kernels(Request request, const std::map<std::string, std::string>& macros = {});

/// The names of the kernel's scalars and lists of scalars for which the request has no value.
std::vector<std::string> missing_arguments(const isa::Kernel& kernel, const Request& request);

/// An argument for each parameter. Those of pointers, and those that are missing, are left empty. Throws
/// base::Error.
std::vector<link::Argument> scalar_arguments(const isa::Kernel& kernel, const Request& request);

}  // namespace vcop::driver
