// What the front end refuses, so that no source can hold it up or exhaust the host's memory or stack.
#pragma once

#include <cstddef>
#include <cstdint>

namespace vcop::kernelc {

/// Of all files together, with their comments.
inline constexpr std::size_t max_source_bytes = std::size_t{8} << 20;
inline constexpr std::size_t max_directive_bytes = std::size_t{64} << 10;
/// What the preprocessor may read and make, blanks included. A file counts each time that it is included.
inline constexpr std::int64_t max_tokens = 1'000'000;
inline constexpr std::size_t max_include_depth = 64;
inline constexpr std::size_t max_macro_parameters = 256;
/// The `##` operators that make one token.
inline constexpr int max_pastes = 32;
/// Of macro calls, of operators in an expression, and of statements.
inline constexpr int max_nesting = 200;
inline constexpr std::size_t max_kernel_parameters = 1024;
/// The declarations of one kernel.
inline constexpr int max_names = 65'536;

}  // namespace vcop::kernelc
