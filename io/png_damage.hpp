// Finds the damage in a PNG file without holding its pixels, or even one row, as libpng would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace vcop::io {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// What a PNG file's header says of its rows.
struct PngRows {
  std::size_t height = 0;
  std::size_t width = 0;
  std::size_t pixel_bits = 0;
  bool is_interlaced = false;

  std::size_t bytes_for(std::size_t pixels) const { return (pixels * pixel_bits + 7) / 8; }
};

[[noreturn]] void reject_png(const std::string& path, std::string_view cause);

/// Inflates the pixels to nowhere, so that a large image that is damaged is refused before it takes any
/// memory.
void require_intact_png(std::span<const std::uint8_t> file, const PngRows& rows, const std::string& path);

}  // namespace vcop::io
