// What a caller can choose about a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/warning.hpp"
#include "emu/dma/figures.hpp"

namespace vcop::emu {

enum class Engine : std::uint8_t { Auto, Reference, Jit };

constexpr std::string_view name(Engine engine) {
  return engine == Engine::Auto ? "auto" : engine == Engine::Jit ? "jit" : "reference";
}

/// What memory holds where nothing has set it.
struct Fill {
  std::uint8_t byte = 0;
  std::optional<std::uint64_t> seed{};  ///< for random bytes instead
};

struct Settings {
  Engine engine = Engine::Auto;
  bool timing = true;
  /// Adds the checks that watch every lane, which need the cycle model.
  bool check = false;
  bool single_buffer = false;
  /// Keeps Schedule::timeline(), which grows with the run.
  bool timeline = false;
  /// On each core's iterations and DMA rows together.
  std::uint64_t max_iterations = 1'000'000'000;
  Fill fill{};
  base::WarningSet silenced{};
  DmaFigures dma{};
  /// The most host threads to use, which changes no result; 0 for one for each processor.
  std::size_t threads = 0;
};

}  // namespace vcop::emu
