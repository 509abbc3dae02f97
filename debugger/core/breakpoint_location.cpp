#include "debugger/core/breakpoint_location.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <set>

#include "base/words.hpp"
#include "debugger/core/error.hpp"

namespace vcop::debugger {
namespace {

struct Candidate {
  Site site;
  base::Span span;
  const isa::Command* command = nullptr;
};

/// In the order of the program. A VAGEN is none, since it only describes the step.
std::vector<Candidate> candidates(const isa::Program& program) {
  std::vector<Candidate> all;
  const auto add_command = [&](const isa::Command& command) {
    all.push_back({&command, command.span, &command});
    for (const isa::Statement& statement : command.body) {
      if (std::holds_alternative<isa::Agen>(statement.instruction)) continue;
      all.push_back({&statement, statement.span, &command});
    }
  };
  const auto add_transfer = [&](const isa::Transfer& transfer) { all.push_back({&transfer, transfer.span}); };
  for (const isa::Step& step : program.steps) {
    const auto add_other = [&](const auto& other) { all.push_back({&step, other.span}); };
    const auto add_block = [&](const isa::TileBlock& block) {
      add_other(block);
      std::ranges::for_each(block.fetches, add_transfer);
      std::ranges::for_each(block.commands, add_command);
      std::ranges::for_each(block.drains, add_transfer);
    };
    std::visit(isa::Overloaded{add_command, add_transfer, add_block, add_other}, step);
  }
  return all;
}

/// The candidates, and the first of them in each macro call or include once more, at the line of the call.
std::vector<Candidate> candidates_with_calls(const isa::Program& program) {
  std::vector<Candidate> all;
  std::set<int> entered;
  for (Candidate candidate : candidates(program)) {
    all.push_back(candidate);
    while (candidate.span.expansion >= 0 &&
           candidate.span.expansion < std::ssize(program.source.expansions) &&
           entered.insert(candidate.span.expansion).second) {
      candidate.span = program.source.expansions[candidate.span.expansion].call;
      all.push_back(candidate);
    }
  }
  return all;
}

int file_named(const isa::Program& program, std::string_view name) {
  std::vector<std::string> names;
  for (const base::SourceFile& file : program.source.files) {
    if (file.name() == name || short_name(file) == name) return static_cast<int>(names.size());
    names.emplace_back(short_name(file));
  }
  fail("the program has no file {}; it has {}", base::quote(name), base::listed(names));
}

bool is_label(std::string_view where) {
  return !where.empty() && base::starts_name(where[0]) && where.find(':') == std::string_view::npos;
}

Spot find_label(const isa::Program& program, std::string_view label) {
  for (const isa::Command* command : program.commands()) {
    if (command->label != label) continue;
    return {command->span.file, command->span.line, command->label, {command}, command};
  }
  const std::vector<std::string> known = labels(program);
  std::string advice = base::suggestion(label, known);
  if (advice.empty()) {
    advice = known.empty() ? "; give a line number" : "; there is " + base::listed(known);
  }
  fail("there is no label {}{}", base::quote(label), advice);
}

}  // namespace

Site site_of(const emu::Sequencer& sequencer) {
  if (const isa::Statement* statement = sequencer.statement()) return statement;
  if (sequencer.stopped()) return nullptr;
  if (const isa::Command* command = sequencer.command()) return command;
  if (const isa::Transfer* transfer = sequencer.transfer()) return transfer;
  return &sequencer.program().steps[sequencer.position().step];
}

SourceLine find_line(const isa::Program& program, std::string_view where) {
  if (is_label(where)) {
    const Spot spot = find_label(program, where);
    return {spot.file, spot.line};
  }
  const std::size_t colon = where.rfind(':');
  const std::string_view digits = where.substr(colon + 1);
  int line = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), line);
  if (problem != std::errc{} || end != digits.data() + digits.size() || line < 1) {
    fail("{} is no place; give a line number from 1, FILE:LINE or a label", base::quote(where));
  }
  return {colon == std::string_view::npos ? 0 : file_named(program, where.substr(0, colon)), line};
}

Spot find_spot(const isa::Program& program, std::string_view where) {
  if (is_label(where)) return find_label(program, where);
  const SourceLine found = find_line(program, where);
  return find_spot(program, found.file, found.line);
}

Spot find_spot(const isa::Program& program, int file, int line) {
  Spot spot{.file = file, .line = std::numeric_limits<int>::max()};
  for (const Candidate& candidate : candidates_with_calls(program)) {
    if (candidate.span.file != file || candidate.span.line < line || candidate.span.line > spot.line) {
      continue;
    }
    if (candidate.span.line < spot.line) spot = {file, candidate.span.line, {}, {}, candidate.command};
    spot.sites.push_back(candidate.site);
  }
  if (spot.sites.empty()) fail("nothing happens on {} or after it", line_name(program, file, line));
  std::ranges::sort(spot.sites, std::less{});
  return spot;
}

Spot follow_spot(const Spot& spot, const isa::Program& from, const isa::Program& to) {
  if (!spot.label.empty()) return find_label(to, spot.label);
  if (spot.file >= std::ssize(from.source.files) || to.source.files.empty()) {
    return find_spot(to, spot.file, spot.line);
  }
  const base::SourceFile& before = from.source.files[spot.file];
  const int file = spot.file == 0 ? 0 : file_named(to, before.name());
  const base::SourceFile& after = to.source.files[file];
  const std::string_view text = base::trimmed(before.line(spot.line));
  for (int distance = 0; distance <= std::max(after.line_count(), spot.line); ++distance) {
    for (const int line : {spot.line + distance, spot.line - distance}) {
      if (base::trimmed(after.line(line)) == text) return find_spot(to, file, line);
    }
  }
  return find_spot(to, file, spot.line);
}

std::vector<std::string> labels(const isa::Program& program) {
  std::vector<std::string> all;
  for (const isa::Command* command : program.commands()) {
    if (!command->label.empty()) all.push_back(command->label);
  }
  return all;
}

std::string_view short_name(const base::SourceFile& file) {
  return std::string_view(file.name()).substr(file.name().rfind('/') + 1);
}

std::string line_name(const isa::Program& program, int file, int line) {
  if (file < 0 || file >= std::ssize(program.source.files)) return fmt::format("line {}", line);
  return fmt::format("{}:{}", short_name(program.source.files[file]), line);
}

}  // namespace vcop::debugger
