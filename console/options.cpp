#include "console/options.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "base/error.hpp"
#include "base/words.hpp"
#include "io/number.hpp"

namespace vcop::cli {
namespace {

namespace po = boost::program_options;

std::string long_name(const Option& option) { return option.name.substr(0, option.name.find(',')); }

bool is_integer(std::string_view word) {
  return io::parse_number(word).status == io::Number::Status::Integer;
}

class Parser {
 public:
  explicit Parser(const Subcommand& subcommand) : subcommand_(subcommand) {
    for (const OptionGroup& group : subcommand.groups) {
      for (const Option& option : group.options) {
        const std::string name = option.name.size() == 1 ? option.name + "," + option.name : option.name;
        described_.add_options()(name.c_str(), new po::untyped_value(option.value.empty()));
        options_[long_name(option)] = &option;
      }
    }
  }

  Arguments parse(std::span<const std::string> words) const {
    Arguments::Values values;
    std::vector<std::string> operands;
    for (const po::option& found : split(words)) {
      const std::string value = found.value.empty() ? "" : found.value.front();
      if (found.position_key >= 0) {
        operands.push_back(value);
        continue;
      }
      if (found.unregistered) reject_unknown(found.original_tokens.front());
      const Option& option = *options_.at(found.string_key);
      std::vector<std::string>& given = values[found.string_key];
      if (!given.empty() && !option.repeats && !option.value.empty()) {
        usage_error(fmt::format("{} is given twice", dashed(found.string_key)));
      }
      given.push_back(value);
    }
    return {std::move(values), std::move(operands)};
  }

 private:
  std::vector<po::option> split(std::span<const std::string> words) const {
    // An abbreviation that works today would break a script when a later release adds an option.
    constexpr int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    try {
      return po::command_line_parser(normalise(words))
          .options(described_)
          .style(style)
          .allow_unregistered()
          .run()
          .options;
    } catch (const po::error& error) {
      usage_error(error.what(), {help_note()});
    }
  }

  /// Spells -Werror and -Wno-NAME as long options, and drops an option whose optional number is left out.
  std::vector<std::string> normalise(std::span<const std::string> words) const {
    std::vector<std::string> result;
    for (std::size_t index = 0; index < words.size(); ++index) {
      const std::string& word = words[index];
      if (word == "-Werror" && options_.contains("Werror")) {
        result.emplace_back("--Werror");
      } else if (word.starts_with("-Wno-") && options_.contains("Wno-")) {
        result.push_back("--Wno-=" + word.substr(5));
      } else if (!takes_optional_number(word) || (index + 1 < words.size() && is_integer(words[index + 1]))) {
        result.push_back(word);
      }
    }
    return result;
  }

  bool takes_optional_number(const std::string& word) const {
    return std::ranges::any_of(options_, [&word](const auto& entry) {
      const Option& option = *entry.second;
      return option.value == "[N]" &&
             (word == dashed(entry.first) || word == std::string{'-', option.name.back()});
    });
  }

  [[noreturn]] void reject_unknown(const std::string& token) const {
    const std::string word = token.substr(0, token.find('='));
    std::vector<std::string> known;
    known.reserve(options_.size());
    for (const auto& entry : options_) known.push_back(dashed(entry.first));
    std::vector<base::Remark> notes = suggestion(word, known);
    notes.push_back(help_note());
    usage_error(fmt::format("'vcop {}' has no option {}", subcommand_.name, word), notes);
  }

  std::string help_note() const {
    return fmt::format("'vcop {} --help' lists the options", subcommand_.name);
  }

  const Subcommand& subcommand_;
  po::options_description described_;
  std::map<std::string, const Option*> options_;
};

}  // namespace

Arguments::Arguments(Values values, std::vector<std::string> operands)
    : values_(std::move(values)), operands_(std::move(operands)) {}

std::optional<std::string> Arguments::text(std::string_view name) const {
  return has(name) ? std::optional(all(name).back()) : std::nullopt;
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t least,
                                               std::int64_t most) const {
  const std::optional given = text(name);
  if (!given) return std::nullopt;
  const std::int64_t value = io::parse_number(*given).value;
  if (is_integer(*given) && value >= least && value <= most) return value;
  const std::string range =
      most == INT64_MAX ? fmt::format("of at least {}", least) : fmt::format("from {} to {}", least, most);
  usage_error(fmt::format("{} takes an integer {}, not '{}'", dashed(name), range, *given));
}

std::optional<double> Arguments::real(std::string_view name, double least, double most) const {
  const std::optional given = text(name);
  if (!given) return std::nullopt;
  double value = 0;
  const char* end = given->data() + given->size();
  const auto [stop, error] = std::from_chars(given->data(), end, value);
  if (error == std::errc{} && stop == end && value >= least && value <= most) return value;
  usage_error(fmt::format("{} takes a number from {} to {}, not '{}'", dashed(name), least, most, *given));
}

std::vector<std::pair<std::string, std::string>> Arguments::pairs(std::string_view name) const {
  std::vector<std::pair<std::string, std::string>> result;
  for (const std::string& given : all(name)) {
    const std::size_t equals = given.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == given.size()) {
      usage_error(
          fmt::format("{} takes NAME={}, not '{}'", dashed(name), name == "D" ? "VALUE" : "FILE", given));
    }
    result.emplace_back(given.substr(0, equals), given.substr(equals + 1));
  }
  return result;
}

const std::string& Arguments::operand(std::string_view what) const {
  if (operands_.empty()) usage_error(fmt::format("no {} is given", what), {"add --help to see examples"});
  if (operands_.size() > 1) {
    usage_error(fmt::format("'{}' is one operand too many: the {} is '{}'", operands_[1], what, operands_[0]),
                {"put a path that has spaces in quotes"});
  }
  return operands_.front();
}

Arguments parse_arguments(const Subcommand& subcommand, std::span<const std::string> words) {
  return Parser(subcommand).parse(words);
}

void usage_error(const std::string& message, std::vector<base::Remark> notes) {
  throw base::Error("usage", {}, message, std::move(notes));
}

std::vector<base::Remark> suggestion(std::string_view word, std::span<const std::string> known) {
  const std::optional closest = base::closest_word(word, known);
  if (!closest) return {};
  return {fmt::format("did you mean {}?", *closest)};
}

std::string dashed(std::string_view name) {
  return fmt::format("{}{}", std::isupper(static_cast<unsigned char>(name.front())) != 0 ? "-" : "--", name);
}

}  // namespace vcop::cli
