#include "cli/help.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

namespace vcop::cli {
namespace {

constexpr std::string_view tagline =
    "assemble, run, profile and debug kernels for the VCOP vector coprocessor";
constexpr std::string_view exit_statuses =
    "0 success; 1 a comparison, a test, a budget or -Werror failed; 2 bad usage, source or file; 3 a fault "
    "while running.";
constexpr std::string_view first_steps = R"(  vcop list
  vcop run sobel --in src=photo.png --out dst=edges.png
  vcop new brighten && vcop test brighten.test.toml
)";

/// Breaks `text` into lines for a terminal of 80 columns. The cursor already stands at `indent`.
std::string wrapped(std::string_view text, std::size_t indent) {
  const std::size_t room = 79 - indent;
  std::string result;
  while (true) {
    std::size_t end = std::min(text.find('\n'), text.size());
    if (end > room) end = std::min({text.rfind(' ', room), end});
    result.append(text.substr(0, end)) += '\n';
    if (end + 1 >= text.size()) return result;
    if (text[end] == '\n') result += '\n';
    result.append(indent, ' ');
    text.remove_prefix(end + 1);
  }
}

/// "-j, --jobs [N]"
std::string synopsis(const Option& option) {
  const std::size_t comma = option.name.find(',');
  const std::string letter = comma == std::string::npos ? "" : "-" + option.name.substr(comma + 1) + ", ";
  const bool joined = option.placeholder.empty() || option.name.ends_with('-') || option.name.ends_with('=');
  return letter + console::dashed(option.name.substr(0, comma)) + (joined ? "" : " ") + option.placeholder;
}

std::string usage(const Subcommand& subcommand) {
  return "vcop " + subcommand.name + (subcommand.operands.empty() ? "" : " " + subcommand.operands) +
         (subcommand.groups.empty() ? "" : " [OPTION...]");
}

std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char c : text) {
    switch (c) {
      case '\\': result += "\\e"; break;
      case '-': result += "\\-"; break;
      case '\'': result += "\\(aq"; break;
      case '\n': result += "\n.PP\n\\&"; break;
      default: result += c;
    }
  }
  return result + "\n";
}

/// An option that an earlier subcommand has explained in the same words is only named.
std::string man_options(const Subcommand& subcommand, std::set<std::string>& explained) {
  std::string page;
  std::string repeated;
  for (const OptionGroup& group : subcommand.groups) {
    for (const Option& option : group.options) {
      if (explained.insert(option.name + option.help).second) {
        page += ".TP\n.B " + roff(synopsis(option)) + roff(option.help);
      } else {
        repeated += (repeated.empty() ? "" : ", ") + console::dashed(option.name);
      }
    }
  }
  return repeated.empty() ? page : page + ".PP\n" + roff("As above: " + repeated + ".");
}

}  // namespace

std::string version() { return "vcop " VCOP_VERSION; }

std::string overview(std::span<const Subcommand> subcommands) {
  std::string text = fmt::format("vcop: {}\n\nusage: vcop COMMAND ...\n\nCommands:\n", tagline);
  for (const Subcommand& subcommand : subcommands) {
    text += fmt::format("  {:<9}{}\n", subcommand.name, subcommand.summary);
  }
  return text + fmt::format(
                    "\nExamples:\n{}\n'vcop COMMAND --help' explains one, and 'vcop --version' names the "
                    "release.\n{}",
                    first_steps, wrapped(fmt::format("Exit status: {}", exit_statuses), 0));
}

std::string help(const Subcommand& subcommand) {
  constexpr std::size_t indent = 26;
  std::string text = fmt::format("usage: {}\n\n{}", usage(subcommand), wrapped(subcommand.description, 0));
  for (const OptionGroup& group : subcommand.groups) {
    text += "\n" + group.title + ":\n";
    for (const Option& option : group.options) {
      text += fmt::format("  {:<{}}  {}", synopsis(option), indent - 4, wrapped(option.help, indent));
    }
  }
  text += "\nExamples:\n";
  for (const std::string& example : subcommand.examples) text += "  " + example + "\n";
  return text;
}

std::string man_page(std::span<const Subcommand> subcommands) {
  std::string page = fmt::format(
      ".TH VCOP 1 \"\" \"{}\"\n.nh\n.ad l\n.SH NAME\nvcop \\- {}\n.SH SYNOPSIS\n.nf\n", version(), tagline);
  for (const Subcommand& subcommand : subcommands) page += roff(usage(subcommand));
  page += ".fi\n.SH COMMANDS\n";
  std::set<std::string> explained;
  for (const Subcommand& subcommand : subcommands) {
    page += ".SS " + roff(usage(subcommand)) + roff(subcommand.description) +
            man_options(subcommand, explained) + ".PP\n.EX\n";
    for (const std::string& example : subcommand.examples) page += roff(example);
    page += ".EE\n";
  }
  return page + ".SH EXIT STATUS\n" + roff(exit_statuses) + ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\n" +
         roff("Turns off colour and progress bars.") + ".SH SEE ALSO\n" +
         roff(
             "The manual is in share/doc/vcop, and the bundled programs are in share/vcop/programs.\n"
             "vcop is not affiliated with Texas Instruments, and its cycle counts are estimates.");
}

}  // namespace vcop::cli
