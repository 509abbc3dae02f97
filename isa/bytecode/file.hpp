// The .vbc file. docs/bytecode.md defines it, and every later release reads what this one writes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "isa/kernel.hpp"
#include "isa/program.hpp"

namespace vcop::isa {

/// Source files are named without their folders, so the bytes do not depend on where a program is assembled.
std::vector<std::uint8_t> encode_program(const Program& program);

struct Decoded {
  std::optional<Program> program;  ///< it has passed check(); none if there is an error
  base::Diagnostics diagnostics;
};

/// Safe on any bytes. `path` is only for diagnostics.
Decoded decode_program(std::span<const std::uint8_t> bytes, const std::string& path);

/// Compiled kernels in the same container, as generated C holds them. Every later release reads these too.
std::vector<std::uint8_t> encode_kernels(const KernelLibrary& library);
/// For bytes that encode_kernels() made. Throws base::Error if they are damaged, or from a later release.
KernelLibrary decode_kernels(std::span<const std::uint8_t> bytes);

/// Whether the bytes start as a .vbc file does.
bool is_bytecode(std::span<const std::uint8_t> bytes);

}  // namespace vcop::isa
