// A compiled kernel as the device holds it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "isa/kernel.hpp"
#include "isa/program.hpp"

namespace vcop::runtime {

/// A statement that touches memory.
struct Accessor {
  std::size_t statement = 0;
  isa::PReg base;
  std::uint32_t pointer = 0;  ///< the kernel's parameter that it goes through
  int circular_code = 0;
  bool is_store = false;
  isa::BufferId buffer{};  ///< its own, which each run sets to the bounds of that run
};

struct LoadedCommand {
  const isa::KernelCommand* compiled = nullptr;
  isa::Command command;    ///< what the engines run; only its statements' buffers ever change
  std::size_t number = 0;  ///< in the emu::Core
  std::vector<Accessor> accessors{};

  /// Holes read as 0, since nothing need have written them.
  isa::Parameters read_block(const std::uint16_t* block) const;
};

struct LoadedKernel {
  isa::Kernel compiled;
  std::shared_ptr<isa::Program> program;  ///< the source, and the accessors' buffers
  std::vector<LoadedCommand> commands;
  std::uint64_t calls = 0;

  LoadedKernel(isa::Kernel kernel, base::Source source);
  LoadedKernel(const LoadedKernel&) = delete;
  LoadedKernel& operator=(const LoadedKernel&) = delete;
  ~LoadedKernel() = default;

  /// "in the kernel 'blur', 'src' " and then `problem`, at the parameter's declaration.
  base::Error error(std::string_view name, std::uint32_t parameter, const std::string& problem,
                    std::vector<base::Remark> notes = {}) const;
  /// The same about its parameter block.
  base::Error block_error(std::string_view name, const std::string& problem,
                          std::vector<base::Remark> notes = {}) const;
};

}  // namespace vcop::runtime
