// The C preprocessor: a file to tokens that know where they came from.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/reporter.hpp"
#include "base/source.hpp"
#include "kernelc/compile.hpp"
#include "kernelc/syntax/token.hpp"

namespace vcop::kernelc {

/// Where the macros of Options::macros are expanded.
enum class GivenMacros : std::uint8_t { Everywhere, InDirectives };

struct Preprocessed {
  std::vector<Token> tokens;          ///< the last is an End
  std::set<std::string> used_macros;  ///< see Compilation::used_macros
};

/// Throws base::Error if the text after an error would mean nothing.
Preprocessed preprocess(const base::SourceFile& file, const Options& options, GivenMacros given,
                        base::Source& source, base::Reporter& reporter);

}  // namespace vcop::kernelc
