#pragma once

#include "base/error.hpp"
#include "base/diagnostic.hpp"

namespace vcop::api {

/// The functions of this folder report bad names and bad data by throwing io::Error. This makes one
/// printable.
isa::Diagnostic to_diagnostic(const io::Error& error);

}  // namespace vcop::api
