// The commands that read and change values.

#include <algorithm>
#include <charconv>

#include "base/words.hpp"
#include "debugger/commands/handlers.hpp"
#include "debugger/core/byte_range.hpp"
#include "debugger/core/error.hpp"
#include "driver/arrays.hpp"

namespace vcop::debugger::handlers {
namespace {

/// What `print` shows of a long array, and what `x` shows unless it is given a count.
constexpr std::int64_t most_printed = 1024;

/// As in gdb: a count, and then letters for the radix and the unit in either order.
struct PrintFormat {
  std::optional<std::int64_t> count;
  std::optional<Radix> radix;
  int unit = 0;  ///< in bytes
};

PrintFormat parse_format(std::string_view text) {
  constexpr auto radix_letters = std::to_array<std::pair<char, Radix>>(
      {{'d', Radix::Signed}, {'u', Radix::Unsigned}, {'x', Radix::Hex}, {'t', Radix::Binary}});
  constexpr std::string_view unit_letters = "bhw";
  PrintFormat format;
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  if (!digits.empty()) {
    std::from_chars(digits.data(), digits.data() + digits.size(), format.count.emplace(0));
    if (*format.count < 1 || *format.count > Expression::most_values) {
      fail("the count is {}, but must be 1 to {}", digits, Expression::most_values);
    }
  }
  for (const char letter : text.substr(digits.size())) {
    const auto* named = std::ranges::find(radix_letters, letter, &std::pair<char, Radix>::first);
    if (named != radix_letters.end()) {
      format.radix = named->second;
    } else if (const std::size_t unit = unit_letters.find(letter); unit != std::string_view::npos) {
      format.unit = 1 << unit;
    } else {
      fail("{} is not a format; the radixes are d, u, x and t, and the units are b, h and w",
           base::quote(text));
    }
  }
  return format;
}

/// The width of the pattern that an unsigned radix shows. What is worked out counts as a lane, if it fits
/// one.
int bits_of(const StateView& view, const Expression& expression, std::span<const std::int64_t> values) {
  const std::optional<Lvalue> lvalue = expression.lvalue(view);
  if (lvalue && lvalue->kind == Lvalue::Kind::Elements) {
    return 8 * size_of(view.program()[lvalue->buffer].type);
  }
  const auto fits_lane = [](std::int64_t value) { return value == base::signed_bits(value, isa::lane_bits); };
  return std::ranges::all_of(values, fits_lane) ? isa::lane_bits : 64;
}

Radix print_radix(std::string_view text) {
  const PrintFormat format = parse_format(text);
  if (format.count || format.unit != 0) fail("print takes only a radix: d, u, x or t");
  return format.radix.value_or(Radix::Signed);
}

/// "V0[1] = 7"
StyledLine printed(const Debugger& debugger, std::string_view format, std::string_view text) {
  const Radix chosen = print_radix(format);
  const Expression expression(text, debugger.scope());
  const StateView view = debugger.session().view();
  const std::vector<std::int64_t> values = expression.values(view, most_printed);
  return StyledLine(expression.text(), Tone::Name)
      .add(" = ")
      .add(format_values(values, expression.shape(), chosen, bits_of(view, expression, values)));
}

/// The expression is read afresh each time, so that its names mean what they mean at this stop.
void say_display(const Debugger& debugger, const AutoDisplay& shown) {
  StyledLine line(fmt::format("{}: ", shown.number), Tone::Faint);
  try {
    line.add(printed(debugger, shown.format, shown.expression));
  } catch (const base::Error& error) {
    line.add(fmt::format("{} has no value: {}", shown.expression, error.what()), Tone::Faint);
  }
  debugger.say(line);
}

/// A row of `x`.
struct Row {
  std::string label;
  std::vector<std::string> values;
};

void say_rows(const Debugger& debugger, const std::vector<Row>& rows) {
  std::size_t label_width = 0;
  std::size_t value_width = 0;
  for (const Row& row : rows) {
    label_width = std::max(label_width, row.label.size());
    for (const std::string& value : row.values) value_width = std::max(value_width, value.size());
  }
  for (const Row& row : rows) {
    StyledLine line(fmt::format("{:{}}", row.label + ":", label_width + 1), Tone::Name);
    for (const std::string& value : row.values) line.add(fmt::format(" {:>{}}", value, value_width));
    debugger.say(line);
  }
}

std::string value_text(std::int64_t value, Radix radix, int size) {
  if (radix == Radix::Hex) return fmt::format("0x{:0>{}}", format_number(value, radix, 8 * size), 2 * size);
  return format_values({&value, 1}, {}, radix, 8 * size);
}

void examine_elements(const Debugger& debugger, const Lvalue& from, const PrintFormat& format) {
  const StateView view = debugger.session().view();
  const isa::Buffer& buffer = view.program()[from.buffer];
  const std::int64_t wanted = format.count.value_or(from.count == 1 ? isa::lane_count : from.count);
  const std::int64_t count =
      std::min(wanted, from.indices.empty() ? buffer.element_count() - from.first : from.count);
  const std::int64_t shown = format.count ? count : std::min(count, most_printed);
  std::vector<Row> rows;
  for (std::int64_t k = 0; k < shown; ++k) {
    const std::int64_t index = from.at(k);
    if (rows.empty() || rows.back().values.size() == isa::lane_count || index % buffer.shape.back() == 0 ||
        index != from.at(k - 1) + 1) {
      rows.push_back({element_name(buffer, index)});
    }
    const std::int64_t value = view.machine().element(view.program(), from.buffer, index);
    rows.back().values.push_back(
        value_text(value, format.radix.value_or(Radix::Signed), size_of(buffer.type)));
  }
  say_rows(debugger, rows);
  if (shown < count) {
    debugger.say({fmt::format("... and {} more; x/{} shows more", count - shown, 2 * shown), Tone::Faint});
  }
}

void examine_memory(const Debugger& debugger, isa::Address start, std::optional<isa::BufferId> owner,
                    const PrintFormat& format) {
  const StateView view = debugger.session().view();
  const int size = std::max(format.unit, 1);
  std::vector<Row> rows;
  for (std::int64_t n = 0; n < format.count.value_or(isa::lane_count); ++n) {
    std::int64_t value = 0;
    for (int byte = 0; byte < size; ++byte) {
      const isa::Address address = start + n * size + byte;
      if (!isa::region_at(address)) fail("{:#x} is in none of the five memories", address);
      value |= std::int64_t{view.machine().memory.bytes()[view.machine().physical_of(address)]} << 8 * byte;
    }
    if (n % isa::lane_count == 0) rows.push_back({view.program().describe(start + n * size, owner)});
    rows.back().values.push_back(
        value_text(base::signed_bits(value, 8 * size), format.radix.value_or(Radix::Unsigned), size));
  }
  say_rows(debugger, rows);
}

/// The `=` of an assignment, and not part of a comparison.
std::size_t find_assignment(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    const bool compares = std::string_view("=!<>").find(text[at - 1]) != std::string_view::npos ||
                          text.substr(at).starts_with("==");
    if (text[at] == '=' && !compares) return at;
  }
  return std::string_view::npos;
}

}  // namespace

void print(Debugger& debugger, const ParsedCommand& parsed) {
  debugger.say(printed(debugger, parsed.format, parsed.required()));
}

void display(Debugger& debugger, const ParsedCommand& parsed) {
  if (parsed.text.empty()) return say_displays(debugger);
  // What is wrong is refused now. What only has no value here is kept.
  print_radix(parsed.format);
  const Expression checked(parsed.text, debugger.scope());
  say_display(debugger, debugger.add(AutoDisplay{0, std::string(parsed.format), checked.text()}));
}

void undisplay(Debugger& debugger, const ParsedCommand& parsed) {
  std::vector<AutoDisplay> kept = parsed.text.empty() ? std::vector<AutoDisplay>{} : debugger.displays();
  for (std::string_view rest = parsed.text; !rest.empty(); rest = split_word(rest).second) {
    const std::string_view word = split_word(rest).first;
    if (std::erase_if(kept, [&](const AutoDisplay& shown) { return std::to_string(shown.number) == word; }) ==
        0) {
      fail("there is no display {}; 'info display' lists them", base::quote(word));
    }
  }
  debugger.displays() = std::move(kept);
}

void say_displays(const Debugger& debugger) {
  for (const AutoDisplay& shown : debugger.displays()) say_display(debugger, shown);
}

void list_displays(const Debugger& debugger) {
  if (debugger.displays().empty()) debugger.say({"Nothing is displayed."});
  for (const auto& [number, format, expression] : debugger.displays()) {
    debugger.say(
        StyledLine(fmt::format("{}: {}{}", number, format.empty() ? "" : "/" + format + " ", expression)));
  }
}

void examine(Debugger& debugger, const ParsedCommand& parsed) {
  const PrintFormat format = parse_format(parsed.format);
  const StateView view = debugger.session().view();
  Scope scope = debugger.scope();
  scope.addresses = true;
  const Expression where(parsed.required(), scope);
  const std::optional<Lvalue> lvalue = where.lvalue(view);
  if (!lvalue || lvalue->kind != Lvalue::Kind::Elements) {
    return examine_memory(debugger, where.scalar("an address").evaluate(view), std::nullopt, format);
  }
  const isa::Buffer& buffer = view.program()[lvalue->buffer];
  if (format.unit == 0 || (format.unit == size_of(buffer.type) && buffer.tables == 0)) {
    return examine_elements(debugger, *lvalue, format);
  }
  if (!buffer.is_local()) {
    fail("{} is a frame, which x shows only as its own elements; leave out the unit", buffer.name);
  }
  examine_memory(debugger, buffer.address + buffer.offset_of(lvalue->first), lvalue->buffer, format);
}

void set(Debugger& debugger, const ParsedCommand& parsed) {
  std::string_view text = parsed.required();
  if (const auto [word, rest] = split_word(text);
      (word == "var" || word == "variable") && base::starts_name(rest.empty() ? ' ' : rest[0])) {
    text = rest;
  }
  const std::size_t equals = find_assignment(text);
  if (equals == std::string_view::npos) parsed.reject("there is no '='");
  const StateView view = debugger.session().view();
  const Expression target(text.substr(0, equals), debugger.scope());
  const Expression value(text.substr(equals + 1), debugger.scope());
  const std::optional<Lvalue> lvalue = target.lvalue(view);
  if (!lvalue) {
    fail("{} is not a register, a lane, an element or a buffer", base::quote(target.text()));
  }
  if (value.count() > Expression::most_values) fail("set takes at most {} values", Expression::most_values);
  debugger.session().set({*lvalue, value.values(view, Expression::most_values)});
  debugger.explained() = {};
}

void save(Debugger& debugger, const ParsedCommand& parsed) {
  auto [name, path] = split_word(parsed.required());
  if (path.size() > 1 && path.starts_with('"') && path.ends_with('"')) path = path.substr(1, path.size() - 2);
  if (path.empty()) parsed.reject("there is no file");
  const State& state = debugger.session().state();
  const isa::BufferId id = driver::find_buffer(state.program(), name);
  debugger.host().save(std::string(path), driver::read_array(state.program(), state.machine(), id));
  debugger.say(StyledLine(fmt::format("Saved {} to {}.", name, path)));
}

Lvalue elements_named(const Debugger& debugger, std::string_view text) {
  const std::optional<Lvalue> lvalue = Expression(text, debugger.scope()).lvalue(debugger.session().view());
  if (lvalue && lvalue->kind == Lvalue::Kind::Elements) return *lvalue;
  fail("{} is neither a buffer nor an element of one", base::quote(text));
}

}  // namespace vcop::debugger::handlers
