// The compressed pixels of a PNG file, reached without libpng, which takes them only a row at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/formats.hpp"

namespace vcop::io {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// The first byte of a row, which tells what was subtracted from each of the others.
enum class PngFilter : std::uint8_t { None, Sub, Up, Average, Paeth };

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

/// The rows of an image that has whole bytes to a pixel and is not interlaced, inflated in one call, which is
/// twice as fast as libpng. Returns nothing if anything is amiss, and libpng then has the say.
std::optional<FileBytes> inflate_png_rows(std::span<const std::uint8_t> file, const PngRows& rows);

}  // namespace vcop::io
