#include <algorithm>
#include <cmath>
#include <sstream>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "base/text.hpp"
#include "console/profile/view.hpp"

namespace vcop::console {
namespace {

using Attributes = std::vector<std::pair<const char*, std::string>>;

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

/// The exponent of a power of two that leaves a margin below `value`, or `usual` if that is lower.
int exponent_below(double value, int usual) {
  return value == 0 ? usual : std::min(usual, static_cast<int>(std::floor(std::log2(value))) - 1);
}

pugi::xml_node add_element(pugi::xml_node parent, const char* tag,
                           std::initializer_list<std::pair<const char*, double>> pixels,
                           const Attributes& attributes) {
  pugi::xml_node element = parent.append_child(tag);
  for (const auto& [key, value] : pixels) {
    element.append_attribute(key) = fmt::format("{:.1f}", value).c_str();
  }
  for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
  return element;
}

struct Plot {
  pugi::xml_node svg;
  LogAxis x;
  LogAxis y;

  void line(double x1, double y1, double x2, double y2, const Attributes& style) const {
    add_element(svg, "line", {{"x1", x1}, {"y1", y1}, {"x2", x2}, {"y2", y2}}, style);
  }

  void text(double left, double top, const char* anchor, std::string_view words,
            Attributes style = {}) const {
    style.emplace(style.begin(), "text-anchor", anchor);
    add_element(svg, "text", {{"x", left}, {"y", top}}, style).text() = base::printable(words).c_str();
  }

  void dot(double left, double top) const {
    add_element(svg, "circle", {{"cx", left}, {"cy", top}},
                {{"r", "5"}, {"fill", "#d55e00"}, {"stroke", "white"}});
  }

  void grid() const {
    const Attributes style{{"stroke", "#e4e4e4"}};
    for (int n = x.lowest; n <= x.highest; n += x.step()) {
      const double at = x.pixel(std::exp2(n));
      line(at, y.from, at, y.to, style);
      text(at, y.from + 18, "middle", tick_label(n));
    }
    for (int n = y.highest; n >= y.lowest; n -= y.step()) {
      const double at = y.pixel(std::exp2(n));
      line(x.from, at, x.to, at, style);
      text(x.from - 8, at + 4, "end", tick_label(n));
    }
    text((x.from + x.to) / 2, y.from + 40, "middle", "lane operations for each DDR byte");
    text(-(y.from + y.to) / 2, 22, "middle", "lane operations a cycle", {{"transform", "rotate(-90)"}});
  }

  /// Draws the slope of `bytes` a cycle, up to `work` a cycle.
  void slope(double bytes, double work, const Attributes& style) const {
    if (bytes == 0) return;
    const double start = std::max(x.least(), y.least() / bytes);
    const double end = std::min(x.most(), work / bytes);
    if (start < end) line(x.pixel(start), y.pixel(start * bytes), x.pixel(end), y.pixel(end * bytes), style);
  }

  /// Draws the level of `work` a cycle, from where it meets the slope of `bytes`.
  void level(double work, double bytes, const Attributes& style) const {
    if (work != 0) line(x.pixel(work / bytes), y.pixel(work), x.to, y.pixel(work), style);
  }
};

}  // namespace

std::string roofline_svg(const profile::Roofline& roofline, std::string_view title) {
  const Attributes roof{{"stroke", "#222"}, {"stroke-width", "2.5"}};
  const Attributes compute{{"stroke", "#0072b2"}, {"stroke-width", "1.5"}, {"stroke-dasharray", "6 4"}};
  const Attributes transfer{{"stroke", "#009e73"}, {"stroke-width", "1.5"}, {"stroke-dasharray", "2 3"}};
  const double peak_work = roofline.peak_work;
  const double ridge = peak_work / roofline.peak_bytes;
  const int highest = static_cast<int>(std::ceil(std::log2(peak_work))) + 1;
  const int widest = static_cast<int>(std::ceil(std::log2(std::max(roofline.intensity, ridge)))) + 3;

  pugi::xml_document document;
  const Attributes page{{"xmlns", "http://www.w3.org/2000/svg"},
                        {"width", "720"},
                        {"height", "520"},
                        {"viewBox", "0 0 720 520"},
                        {"font-family", "sans-serif"},
                        {"font-size", "13"},
                        {"fill", "#222"}};
  const Plot plot{add_element(document.root(), "svg", {}, page),
                  {exponent_below(roofline.intensity, exponent_below(ridge, 0) - 3), widest, 72, 696},
                  {exponent_below(roofline.achieved, -2), highest, 380, 56}};
  add_element(plot.svg, "rect", {}, {{"width", "720"}, {"height", "520"}, {"fill", "white"}});
  plot.text(plot.x.from, 32, "start", fmt::format("{} is {}", title, roofline.verdict()),
            {{"font-size", "17"}, {"font-weight", "bold"}});
  plot.grid();
  plot.slope(roofline.peak_bytes, peak_work, roof);
  plot.level(peak_work, roofline.peak_bytes, roof);
  plot.slope(roofline.bytes_ceiling, peak_work, transfer);
  plot.level(roofline.work_ceiling, roofline.peak_bytes, compute);
  plot.dot(plot.x.pixel(roofline.intensity), plot.y.pixel(roofline.achieved));

  double y = 446;
  plot.dot(plot.x.from + 14, y - 4);
  const auto key = [&](const Attributes& style, const std::string& meaning) {
    if (!style.empty()) plot.line(plot.x.from, y - 4, plot.x.from + 28, y - 4, style);
    plot.text(plot.x.from + 38, y, "start", meaning);
    y += 20;
  };
  key({}, fmt::format("the whole run (estimated): {:.3g} operations a byte, {:.3g} a cycle",
                      roofline.intensity, roofline.achieved));
  key(roof, fmt::format("the machine: {:g} operations and {:.3g} DDR bytes a cycle", peak_work,
                        roofline.peak_bytes));
  key(compute,
      fmt::format("these commands, if they never waited: {:.3g} operations a cycle", roofline.work_ceiling));
  key(transfer,
      fmt::format("these transfers, if they never waited: {:.3g} bytes a cycle", roofline.bytes_ceiling));

  std::ostringstream svg;
  document.save(svg, "", pugi::format_indent | pugi::format_no_declaration);
  return svg.str();
}

}  // namespace vcop::console
