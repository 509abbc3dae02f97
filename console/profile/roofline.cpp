#include "console/profile/roofline.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "base/text.hpp"
#include "console/profile/table.hpp"

namespace vcop::cli {
namespace {

constexpr std::string_view roof_style = R"(stroke="#222" stroke-width="2.5")";
constexpr std::string_view compute_style = R"(stroke="#0072b2" stroke-width="1.5" stroke-dasharray="6 4")";
constexpr std::string_view transfer_style = R"(stroke="#009e73" stroke-width="1.5" stroke-dasharray="2 3")";
constexpr std::string_view grid_style = R"(stroke="#e4e4e4")";

/// Powers of two, laid out evenly between two pixels.
struct LogAxis {
  int lowest = 0;
  int highest = 0;
  double from = 0;
  double to = 0;

  double least() const { return std::exp2(lowest); }
  double most() const { return std::exp2(highest); }
  double pixel(double value) const {
    return from + (to - from) * (std::log2(std::clamp(value, least(), most())) - lowest) / (highest - lowest);
  }
  int step() const { return (highest - lowest) / 12 + 1; }
};

std::string tick_label(int exponent) {
  return fmt::format("{}{:.0f}", exponent < 0 ? "1/" : "", std::exp2(std::abs(exponent)));
}

std::string svg_line(double x1, double y1, double x2, double y2, std::string_view style) {
  return fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" {}/>)", x1, y1, x2, y2, style) +
         '\n';
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text,
                     std::string_view style = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)", x, y, anchor, style,
                     base::xml_text(text)) +
         '\n';
}

std::string svg_dot(double x, double y) {
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="5" fill="#d55e00" stroke="white"/>)", x, y) + '\n';
}

struct Plot {
  LogAxis x;
  LogAxis y;

  std::string grid() const {
    std::string svg;
    for (int n = x.lowest; n <= x.highest; n += x.step()) {
      const double at = x.pixel(std::exp2(n));
      svg += svg_line(at, y.from, at, y.to, grid_style) + svg_text(at, y.from + 18, "middle", tick_label(n));
    }
    for (int n = y.highest; n >= y.lowest; n -= y.step()) {
      const double at = y.pixel(std::exp2(n));
      svg += svg_line(x.from, at, x.to, at, grid_style) + svg_text(x.from - 8, at + 4, "end", tick_label(n));
    }
    return svg + svg_text((x.from + x.to) / 2, y.from + 40, "middle", "lane operations for each DDR byte") +
           svg_text(-(y.from + y.to) / 2, 22, "middle", "lane operations a cycle",
                    "transform=\"rotate(-90)\"");
  }

  /// The slope of `bytes` a cycle, up to `work` a cycle.
  std::string slope(double bytes, double work, std::string_view style) const {
    if (bytes == 0) return "";
    const double start = std::max(x.least(), y.least() / bytes);
    const double end = std::min(x.most(), work / bytes);
    if (start >= end) return "";
    return svg_line(x.pixel(start), y.pixel(start * bytes), x.pixel(end), y.pixel(end * bytes), style);
  }

  /// The level of `work` a cycle, from where it meets the slope of `bytes`.
  std::string level(double work, double bytes, std::string_view style) const {
    return work == 0 ? "" : svg_line(x.pixel(work / bytes), y.pixel(work), x.to, y.pixel(work), style);
  }
};

/// The exponent of a power of two that leaves a margin below `value`, or `usual` if that is lower.
int exponent_below(double value, int usual) {
  return value == 0 ? usual : std::min(usual, static_cast<int>(std::floor(std::log2(value))) - 1);
}

}  // namespace

Roofline::Roofline(const Profile& profile) {
  std::int64_t work = 0;
  for (const emu::CommandStats& stats : profile.commands()) {
    const bool looks_up = stats.command->kind == isa::CommandKind::Tlu;
    work += isa::lane_count * (looks_up ? static_cast<std::int64_t>(stats.iterations)
                                        : stats.beats.units[0] + stats.beats.units[1]);
  }
  const emu::Totals totals = profile.run.totals();
  const std::int64_t bytes = profile.run.dma().ddr_bytes();
  intensity = ratio(work, std::max<std::int64_t>(bytes, 1));
  achieved = ratio(work, totals.cycles);
  peak_bytes = static_cast<double>(profile.settings().dma.ddr_bytes);
  work_ceiling = ratio(work, totals.vcop);
  bytes_ceiling = ratio(bytes, totals.dma);
  compute_bound = totals.vcop >= totals.dma;
}

std::string Roofline::svg(std::string_view title) const {
  const double ridge = peak_work / peak_bytes;
  const int widest = static_cast<int>(std::ceil(std::log2(std::max(intensity, ridge)))) + 3;
  const Plot plot{{exponent_below(intensity, exponent_below(ridge, 0) - 3), widest, 72, 696},
                  {exponent_below(achieved, -2), 5, 380, 56}};

  std::string svg = R"(<svg xmlns="http://www.w3.org/2000/svg" width="720" height="520" viewBox="0 0 720 520"
     font-family="sans-serif" font-size="13" fill="#222">
<rect width="720" height="520" fill="white"/>
)";
  svg += svg_text(plot.x.from, 32, "start", fmt::format("{} is {}", title, verdict()),
                  R"(font-size="17" font-weight="bold")");
  svg += plot.grid();
  svg += plot.slope(peak_bytes, peak_work, roof_style) + plot.level(peak_work, peak_bytes, roof_style);
  svg += plot.slope(bytes_ceiling, peak_work, transfer_style) +
         plot.level(work_ceiling, peak_bytes, compute_style);
  svg += svg_dot(plot.x.pixel(intensity), plot.y.pixel(achieved));

  double y = 446;
  const auto key = [&](std::string_view style, const std::string& text) {
    svg += style.empty() ? svg_dot(plot.x.from + 14, y - 4)
                         : svg_line(plot.x.from, y - 4, plot.x.from + 28, y - 4, style);
    svg += svg_text(plot.x.from + 38, y, "start", text);
    y += 20;
  };
  key("", fmt::format("the whole run (estimated): {:.3g} operations a byte, {:.3g} a cycle", intensity,
                      achieved));
  key(roof_style,
      fmt::format("the machine: {:g} operations and {:g} DDR bytes a cycle", peak_work, peak_bytes));
  key(compute_style,
      fmt::format("these commands, if they never waited: {:.3g} operations a cycle", work_ceiling));
  key(transfer_style,
      fmt::format("these transfers, if they never waited: {:.3g} bytes a cycle", bytes_ceiling));
  return svg + "</svg>\n";
}

}  // namespace vcop::cli
