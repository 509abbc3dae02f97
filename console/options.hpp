// Options: what a command accepts, and what it was given. Boost.Program_options does the parsing, and help,
// the man page and completion all come from the same rows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <boost/program_options/value_semantic.hpp>
#include <boost/program_options/variables_map.hpp>

#include "base/error.hpp"

namespace vcop::console {

namespace po = boost::program_options;

/// Throws a base::Error named "usage".
[[noreturn]] void usage_error(const std::string& message, std::vector<base::Remark> notes = {});
/// For T::parse(). The usage error reads "--OPTION takes `expected`, not '`word`'".
[[noreturn]] void reject_value(const std::string& expected, const std::string& word);

/// As a source or a data file would write it: `-12`, `0x0C`, `0b1100` or `1.2e1`.
std::optional<std::int64_t> read_integer(std::string_view word);

template <std::int64_t Least, std::int64_t Most = INT64_MAX>
struct Integer {
  static std::int64_t parse(const std::string& word) {
    const std::optional<std::int64_t> value = read_integer(word);
    if (value && *value >= Least && *value <= Most) return *value;
    reject_value(Most == INT64_MAX ? fmt::format("an integer of at least {}", Least)
                                   : fmt::format("an integer from {} to {}", Least, Most),
                 word);
  }
};

/// NAME=VALUE
struct Assignment {
  std::string name;
  std::string value;

  static Assignment parse(const std::string& word, std::string_view form = "NAME=FILE");
};

/// Tells Program_options that an option's value is what `T::parse(word)` gives, or else a string as it is.
template <class T, bool Repeats>
struct ValueOf {
  static auto parse(const std::string& word) {
    if constexpr (std::is_same_v<T, std::string>) {
      return word;
    } else {
      return T::parse(word);
    }
  }

  friend void validate(boost::any& stored, const std::vector<std::string>& words, ValueOf* /*type*/,
                       int /*priority*/) {
    auto value = parse(po::validators::get_single_string(words));
    if constexpr (Repeats) {
      using List = std::vector<decltype(value)>;
      if (stored.empty()) stored = List();
      boost::any_cast<List&>(stored).push_back(std::move(value));
    } else {
      po::validators::check_first_occurrence(stored);
      stored = std::move(value);
    }
  }
};

/// Option::type for an option that is given once, and for one that may be given again and again.
template <class T>
po::value_semantic* one() {
  return po::value<ValueOf<T, false>>();
}
template <class T>
po::value_semantic* many() {
  return po::value<ValueOf<T, true>>();
}

struct Option {
  std::string name;         ///< "in" is --in; "D" and "Werror" have one dash; "jobs,j" is --jobs and -j
  std::string placeholder;  ///< as help shows it, such as "FILE"; "[N]" may be left out; empty for a switch
  std::string help;
  po::value_semantic* (*type)() = one<std::string>;
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

/// Those that have one of these names.
std::vector<Option> select_options(std::span<const OptionGroup> groups,
                                   const std::vector<std::string>& names);

/// "--in", or "-D".
std::string dashed(std::string_view name);

class Arguments {
 public:
  /// Throws a usage error that names the option. `command` is such as "vcop run", and `help` is a note that
  /// says where its options are listed, if --help does not.
  Arguments(std::span<const OptionGroup> groups, std::span<const std::string> words,
            const std::string& command, std::string help = {});

  bool has(std::string_view name) const { return values_.count(std::string(name)) > 0; }
  /// `T` is what the option's type parses to.
  template <class T = std::string>
  std::optional<T> get(std::string_view name) const {
    return has(name) ? std::optional(values_[std::string(name)].as<T>()) : std::nullopt;
  }
  /// Every value of an option that repeats, in order.
  template <class T = std::string>
  std::vector<T> all(std::string_view name) const {
    return get<std::vector<T>>(name).value_or(std::vector<T>());
  }
  /// Each option as it was given, in order: its name, and its value or nothing.
  const std::vector<Assignment>& given() const { return given_; }

  const std::vector<std::string>& operands() const { return operands_; }
  /// The only operand. Errors call it `what`.
  const std::string& operand(std::string_view what) const;

 private:
  po::variables_map values_;
  std::vector<Assignment> given_;
  std::vector<std::string> operands_;
};

}  // namespace vcop::console
