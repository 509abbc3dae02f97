#pragma once

// What a subcommand accepts, and what it was given. Help, the man page and completion all come from here.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace vcop::cli {

/// The exit status.
enum class Status : std::uint8_t {
  Success = 0,
  Failed = 1,    ///< a comparison, a test, a budget or -Werror
  BadInput = 2,  ///< usage, source or file
  Fault = 3,     ///< while running
};

struct Option {
  std::string name;   ///< "in" is --in; "D" and "Werror" have one dash; "jobs,j" is --jobs and -j
  std::string value;  ///< as help shows it, such as "FILE"; "[N]" may be left out; empty for a switch
  std::string help;
  bool repeats = false;
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

/// A value that is malformed or out of range is a usage error that names the option.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  Arguments(Values values, std::vector<std::string> operands);

  bool has(std::string_view name) const { return values_.contains(name); }
  std::optional<std::string> text(std::string_view name) const;
  /// Every value of an option that repeats, in order.
  std::vector<std::string> all(std::string_view name) const;
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t least, std::int64_t most) const;
  std::optional<double> real(std::string_view name, double least, double most) const;
  /// Every NAME=VALUE of an option that repeats, in order.
  std::vector<std::pair<std::string, std::string>> pairs(std::string_view name) const;

  const std::vector<std::string>& operands() const { return operands_; }
  /// The only operand. Errors call it `what`.
  const std::string& operand(std::string_view what) const;

 private:
  Values values_;
  std::vector<std::string> operands_;
};

struct Subcommand {
  std::string name;
  std::string operands;               ///< "PROGRAM"
  std::string summary;                ///< one short line, with no capital and no full stop
  std::string description;            ///< paragraphs, one to a line; help wraps them
  std::vector<std::string> examples;  ///< whole commands
  std::vector<OptionGroup> groups;
  /// May throw base::Error, which main() prints and answers with Status::BadInput, or Stop.
  Status (*run)(const Arguments&) = nullptr;
};

/// Ends a subcommand whose diagnostics have been printed.
struct Stop {
  Status status;
};

Arguments parse_arguments(const Subcommand& subcommand, std::span<const std::string> words);

/// Throws an base::Error named "usage".
[[noreturn]] void usage_error(const std::string& message, std::vector<base::Remark> notes = {});

/// "did you mean ...?", if one of `known` is close to `word`.
std::vector<base::Remark> suggestion(std::string_view word, std::span<const std::string> known);

/// "--in", or "-D".
std::string dashed(std::string_view name);

}  // namespace vcop::cli
