// A buffer in half blocks, so that each cell of the screen is two square pixels.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "debugger/commands/panes/parts.hpp"

namespace vcop::debugger {
namespace {

struct Pixel {
  std::array<double, 3> rgb{};  ///< as sampled, and then from 0 to 1
  Tone tone = Tone::Plain;

  double brightness() const { return 0.30 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2]; }
};

/// A buffer scaled to fit. [height, width, 3 or 4] is in colour, and the planes of other shapes are stacked.
class Thumbnail {
 public:
  Thumbnail(const PaneContext& context, isa::BufferId id, Size most) : context_(context), id_(id) {
    const isa::Buffer& buffer = context.program()[id];
    const base::Shape shape = buffer.saved_shape();
    channels_ = shape.size() == 3 && (shape[2] == 3 || shape[2] == 4) ? shape[2] : 1;
    columns_ = channels_ > 1 ? shape[1] : shape.back();
    rows_ = buffer.element_count() / columns_ / channels_;
    double scale =
        std::min(static_cast<double>(most.width) / columns_, static_cast<double>(most.height) / rows_);
    if (scale > 1) scale = std::floor(scale);
    size = {std::max(static_cast<int>(columns_ * scale), 1), std::max(static_cast<int>(rows_ * scale), 1)};
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) pixels_.push_back(sample(y, x));
    }
    normalise(buffer.type);
    mark_focus();
  }

  /// Null below the last row.
  const Pixel* at(int y, int x) const { return y < size.height ? &pixels_[y * size.width + x] : nullptr; }

  Size size;
  double black = 0;
  double white = 255;

 private:
  /// The mean of a few elements spread over the pixel.
  Pixel sample(int y, int x) const {
    constexpr int spread = 3;
    Pixel pixel;
    for (int n = 0; n < spread * spread; ++n) {
      const std::int64_t row = (2 * (y * spread + n / spread) + 1) * rows_ / (2 * spread * size.height);
      const std::int64_t column = (2 * (x * spread + n % spread) + 1) * columns_ / (2 * spread * size.width);
      for (int c = 0; c < 3; ++c) {
        const std::int64_t index = (row * columns_ + column) * channels_ + c % channels_;
        pixel.rgb[c] += static_cast<double>(context_.view.machine().element(context_.program(), id_, index));
      }
    }
    for (double& level : pixel.rgb) level /= spread * spread;
    return pixel;
  }

  /// Bytes are shown as they are, and anything wider from its least value to its greatest.
  void normalise(base::ElementType type) {
    if (type != base::ElementType::U8) {
      white = 1;
      for (const Pixel& pixel : pixels_) {
        black = std::min(black, std::ranges::min(pixel.rgb));
        white = std::max(white, std::ranges::max(pixel.rgb));
      }
    }
    for (Pixel& pixel : pixels_) {
      for (double& level : pixel.rgb) level = (level - black) / (white - black);
    }
  }

  void mark_focus() {
    const std::optional<std::int64_t> focus = context_.activity.focus_in(id_);
    if (!focus || context_.view.state().ended()) return;
    const std::int64_t y = *focus / channels_ / columns_ * size.height / rows_;
    const std::int64_t x = *focus / channels_ % columns_ * size.width / columns_;
    pixels_[y * size.width + x].tone = Tone::Bad;
  }

  const PaneContext& context_;
  isa::BufferId id_;
  std::int64_t channels_ = 1;
  std::int64_t columns_ = 1;
  std::int64_t rows_ = 1;
  std::vector<Pixel> pixels_;
};

/// The nearest of the 256-colour palette, which has a cube of 6 x 6 x 6 from 16, and 24 greys from 232.
int palette_colour(const Pixel* pixel) {
  constexpr int red = 196;
  if (pixel == nullptr) return -1;
  if (pixel->tone != Tone::Plain) return red;
  if (std::ranges::max(pixel->rgb) - std::ranges::min(pixel->rgb) < 0.06) {
    const auto grey = static_cast<int>(std::lround((255 * pixel->brightness() - 8) / 10));
    return grey < 0 ? 16 : grey > 23 ? 231 : 232 + grey;
  }
  int colour = 0;
  for (const double level : pixel->rgb) {
    colour = 6 * colour + (255 * level < 48 ? 0 : std::max(static_cast<int>(255 * level - 35) / 40, 1));
  }
  return 16 + colour;
}

/// Ordered dithering, with Bayer's matrix.
bool is_lit(const Pixel* pixel, int y, int x) {
  constexpr std::array thresholds{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
  return pixel != nullptr && 16 * pixel->brightness() > thresholds[y % 4 * 4 + x % 4] + 0.5;
}

ScreenCell picture_cell(const Thumbnail& thumbnail, int y, int x, Palette palette) {
  const Pixel* top = thumbnail.at(y, x);
  const Pixel* bottom = thumbnail.at(y + 1, x);
  if (palette == Palette::Colours) return {U'▀', {palette_colour(top), palette_colour(bottom)}};
  const Pixel& lower = bottom != nullptr ? *bottom : *top;
  if (top->tone != Tone::Plain || lower.tone != Tone::Plain) return {U'X', Tone::Bad};
  if (palette == Palette::Blocks) {
    return {U" ▀▄█"[(is_lit(top, y, x) ? 1 : 0) + (is_lit(bottom, y + 1, x) ? 2 : 0)]};
  }
  constexpr std::u32string_view ramp = U" .:-=+*#%@";
  return {ramp[std::lround((top->brightness() + lower.brightness()) / 2 * (ramp.size() - 1))]};
}

}  // namespace

Pane picture_pane(const PaneContext& context, Size size, isa::BufferId id) {
  const isa::Buffer& buffer = context.program()[id];
  Pane pane{buffer.name, {}, format_type(buffer)};
  if (size.width <= 0 || size.height <= 0) return pane;
  const Thumbnail thumbnail(context, id, {size.width, 2 * size.height});
  if (buffer.type != base::ElementType::U8) {
    pane.remark += fmt::format(", black {:.0f}, white {:.0f}", thumbnail.black, thumbnail.white);
  }
  for (int y = 0; y < thumbnail.size.height; y += 2) {
    StyledLine& line = pane.lines.emplace_back().pad((size.width - thumbnail.size.width) / 2);
    for (int x = 0; x < thumbnail.size.width; ++x) {
      const ScreenCell cell = picture_cell(thumbnail, y, x, context.palette);
      line.repeat(cell.glyph, 1, cell.style);
    }
  }
  return pane;
}

}  // namespace vcop::debugger
