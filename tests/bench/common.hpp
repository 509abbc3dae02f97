#pragma once

// A benchmark named ROW/jit, ROW/reference or ROW/plain goes into the table of engines. Any other gets a line
// of its own below that, with its label as the remark, or else its time against that of its cycles.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "driver/load.hpp"

namespace vcop::bench {

/// The counter in which an engine's benchmark gives the modelled cycles of the same job.
inline constexpr const char* cycles_counter = "cycles";
/// The Mean that a row counts towards.
inline constexpr const char* mean_counter = "mean";
enum class Mean : std::uint8_t { None, Kernels, Frames };
/// A benchmark that sets this gets its time divided by it.
inline constexpr const char* divisor_counter = "per";

inline constexpr double chip_hertz = 650e6;

/// `path` is from the root of the repository. Throws if it does not assemble.
std::shared_ptr<const isa::Program> load(const std::string& path, const driver::Inputs& inputs = {});

/// The photograph camera-128.png, repeated as far as is needed.
std::vector<std::uint8_t> pixels(std::size_t count);
/// camera.png or chelsea.png, tiled to 1920 x 1080.
io::Array full_frame(bool colour);

}  // namespace vcop::bench
