#include "console/options.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "base/suggest.hpp"
#include "io/number.hpp"
#include "isa/operators.hpp"

namespace vcop::console {
namespace {

/// Program_options adds the name of the option on the way up.
struct BadValue : po::error_with_option_name {
  std::string complaint;

  explicit BadValue(std::string text) : po::error_with_option_name("bad value"), complaint(std::move(text)) {}
};

std::string option_of(const po::error_with_option_name& error) {
  const std::string name = error.get_option_name();
  return dashed(name.substr(name.find_first_not_of('-')));
}

/// The options of one command, as Program_options takes them.
struct Grammar {
  po::options_description options;
  std::vector<std::string> names;     ///< with their dashes
  std::vector<std::string> optional;  ///< the spellings of those whose number may be left out

  explicit Grammar(std::span<const OptionGroup> groups) {
    for (const OptionGroup& group : groups) {
      for (const Option& option : group.options) {
        const std::string name = option.name.size() == 1 ? option.name + "," + option.name : option.name;
        // A switch is a list of nothing, so that it may be given twice.
        options.add_options()(name.c_str(), option.placeholder.empty()
                                                ? po::value<std::vector<std::string>>()->zero_tokens()
                                                : option.type());
        names.push_back(dashed(name.substr(0, name.find(','))));
        if (option.placeholder == "[N]") optional.insert(optional.end(), {names.back(), {'-', name.back()}});
      }
    }
  }

  /// Takes what a compiler's conventions add to getopt's: -Werror, -Wno-NAME, and -j with no number.
  std::vector<po::option> take_special(std::vector<std::string>& words) const {
    const std::string word = words.front();
    std::vector<po::option> taken;
    if (word == "-Werror" && std::ranges::count(names, word) > 0) {
      taken.emplace_back("Werror", std::vector<std::string>());
    }
    for (const std::string prefix : {"-Werror=", "-Wno-"}) {
      if (!word.starts_with(prefix) || std::ranges::count(names, prefix) == 0) continue;
      taken.emplace_back(prefix.substr(1), std::vector{word.substr(prefix.size())});
    }
    const bool lacks_number =
        std::ranges::count(optional, word) > 0 && (words.size() == 1 || !read_integer(words[1]));
    if (lacks_number || !taken.empty()) words.erase(words.begin());
    return taken;
  }

  /// Whether a word that stands where a value should is one of the options, or a misspelling of a long one.
  bool is_option(const std::string& word) const {
    if (word.starts_with("--")) {
      return word == "--" || base::closest_word(word.substr(0, word.find('=')), names) ||
             std::ranges::count(names, word.substr(0, word.find('='))) > 0;
    }
    if (word.starts_with("-W")) return true;
    return word.size() > 1 && word[0] == '-' && options.find_nothrow(word.substr(0, 2), false) != nullptr;
  }

  po::parsed_options parse(std::span<const std::string> words) const {
    // An abbreviation that works today would break a script when a later release adds an option.
    constexpr int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
    return po::command_line_parser(std::vector(words.begin(), words.end()))
        .options(options)
        .style(style)
        .extra_style_parser([this](std::vector<std::string>& rest) { return take_special(rest); })
        .allow_unregistered()
        .run();
  }
};

}  // namespace

void usage_error(const std::string& message, std::vector<base::Remark> notes) {
  throw base::Error("usage", {}, message, std::move(notes));
}

void reject_value(const std::string& expected, const std::string& word) {
  throw BadValue(fmt::format("takes {}, not '{}'", expected, word));
}

std::optional<std::int64_t> read_integer(std::string_view word) {
  if (const io::Number number = io::parse_number(word); number.status == io::Number::Status::Integer) {
    return number.value;
  }
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.remove_prefix(1);
  std::int64_t value = 0;
  if (word.find('-') != std::string_view::npos || isa::read_literal(word, value) != std::errc()) {
    return std::nullopt;
  }
  return negative ? -value : value;
}

Assignment Assignment::parse(const std::string& word, std::string_view form) {
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == word.size()) {
    reject_value(std::string(form), word);
  }
  return {word.substr(0, equals), word.substr(equals + 1)};
}

std::vector<Option> select_options(std::span<const OptionGroup> groups,
                                   const std::vector<std::string>& names) {
  std::vector<Option> selected;
  for (const OptionGroup& group : groups) {
    std::ranges::copy_if(group.options, std::back_inserter(selected),
                         [&](const Option& option) { return std::ranges::count(names, option.name) > 0; });
  }
  return selected;
}

std::string dashed(std::string_view name) {
  return fmt::format("{}{}", std::isupper(static_cast<unsigned char>(name.front())) != 0 ? "-" : "--", name);
}

Arguments::Arguments(std::span<const OptionGroup> groups, std::span<const std::string> words,
                     const std::string& command, std::string help) {
  const Grammar grammar(groups);
  if (help.empty()) help = fmt::format("'{} --help' lists the options", command);
  try {
    const po::parsed_options parsed = grammar.parse(words);
    for (const po::option& option : parsed.options) {
      if (option.unregistered) {
        const std::string word =
            option.original_tokens.front().substr(0, option.original_tokens.front().find('='));
        usage_error(fmt::format("'{}' has no option {}", command, word),
                    base::suggest(word, grammar.names, help));
      }
      const std::string value = option.value.empty() ? "" : option.value.front();
      if (option.original_tokens.size() > 1 && grammar.is_option(value)) {
        usage_error(fmt::format("{} needs a value, but {} follows it", option.original_tokens.front(), value),
                    {fmt::format("if that is its value, write --{}={}", option.string_key, value)});
      }
      if (option.position_key >= 0) {
        operands_.push_back(value);
      } else {
        given_.push_back({option.string_key, value});
      }
    }
    po::store(parsed, values_);
  } catch (const BadValue& error) {
    usage_error(option_of(error) + " " + error.complaint);
  } catch (const po::multiple_occurrences& error) {
    usage_error(option_of(error) + " is given twice");
  } catch (const po::error& error) {
    usage_error(error.what(), {help});
  }
}

const std::string& Arguments::operand(std::string_view what) const {
  if (operands_.empty()) usage_error(fmt::format("no {} is given", what), {"add --help to see examples"});
  if (operands_.size() > 1) {
    usage_error(fmt::format("'{}' is one operand too many: the {} is '{}'", operands_[1], what, operands_[0]),
                {"put a path that has spaces in quotes"});
  }
  return operands_.front();
}

}  // namespace vcop::console
