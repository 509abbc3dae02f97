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
  ProgramPoint program_point;
  base::Span span;
  const isa::Command* command = nullptr;
};

/// A line of Kernel-C may become several instructions, and a breakpoint stops at only one. That is the first
/// operation or else the first store, since a loop's loads all happen before any line's arithmetic.
bool stands_for_its_line(const isa::Command& command, const isa::Statement& statement) {
  const auto rank = [&](const isa::Statement& other) {
    const isa::Stage stage = isa::stage_of(other.instruction);
    const bool shares_line = other.span.file == statement.span.file &&
                             other.span.line == statement.span.line &&
                             other.span.expansion == statement.span.expansion;
    if (!shares_line || std::holds_alternative<isa::Agen>(other.instruction)) return 3;
    return stage == isa::Stage::Operate ? 0 : stage == isa::Stage::Store ? 1 : 2;
  };
  // What the compiler adds of its own has the line of the loop, where a breakpoint stops before the command.
  const bool is_added = statement.span == command.span;
  return !is_added && &*std::ranges::min_element(command.body, {}, rank) == &statement;
}

/// All that a run can stand before, in the order of the program. A VAGEN only describes how loops step.
std::vector<Candidate> candidates(const isa::Program& program) {
  std::vector<Candidate> all;
  const auto add_command = [&](const isa::Command& command) {
    if (command.origin && command.origin->position == 0 && command.origin->call.line != 0) {
      all.push_back({&command, command.origin->call});
    }
    all.push_back({&command, command.span, &command});
    for (const isa::Statement& statement : command.body) {
      if (std::holds_alternative<isa::Agen>(statement.instruction)) continue;
      if (!command.origin || stands_for_its_line(command, statement)) {
        all.push_back({&statement, statement.span, &command});
      }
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
  // Each CALL of a kernel enters the kernel's own expansions afresh.
  std::set<std::pair<int, int>> entered;
  int calls = 0;
  for (Candidate candidate : candidates(program)) {
    const bool in_kernel = candidate.command != nullptr && candidate.command->origin;
    if (in_kernel && candidate.program_point == candidate.command &&
        candidate.command->origin->position == 0) {
      ++calls;
    }
    all.push_back(candidate);
    while (candidate.span.expansion >= 0 &&
           candidate.span.expansion < std::ssize(program.source.expansions) &&
           entered.emplace(candidate.span.expansion, in_kernel ? calls : 0).second) {
      candidate.span = program.source.expansions[candidate.span.expansion].call;
      all.push_back(candidate);
    }
  }
  return all;
}

/// Whether `tail` is a path, or its last parts.
bool ends_path(std::string_view path, std::string_view tail) {
  return path.ends_with(tail) && (path.size() == tail.size() || path[path.size() - tail.size() - 1] == '/');
}

int file_named(const isa::Program& program, std::string_view name) {
  const auto& files = program.source.files;
  std::vector<std::string> all;
  std::vector<std::string> matches;
  int found = 0;
  for (int file = 0; file < std::ssize(files); ++file) {
    if (files[file].name() == name) return file;
    all.emplace_back(short_name(program, file));
    if (!ends_path(files[file].name(), name) || std::ranges::count(matches, all.back()) != 0) continue;
    matches.push_back(all.back());
    found = file;
  }
  if (matches.empty()) fail("the program has no file {}; it has {}", base::quote(name), base::listed(all));
  if (matches.size() > 1) fail("{} could be {}", base::quote(name), base::listed(matches, "or"));
  return found;
}

bool is_label(std::string_view where) {
  return !where.empty() && base::starts_name(where[0]) && where.find(':') == std::string_view::npos;
}

BreakpointLocation find_label(const isa::Program& program, std::string_view label) {
  for (const isa::Command* command : program.commands()) {
    if (command->label != label) continue;
    return {command->span.file, command->span.line, command->label, {command}, command};
  }
  BreakpointLocation calls{.label = std::string(label)};
  for (const isa::Command* command : program.commands()) {
    if (!command->origin || command->origin->kernel != label || command->origin->position != 0) continue;
    calls = {command->span.file, command->span.line, calls.label, calls.program_points, command};
    calls.program_points.push_back(command);
  }
  std::ranges::sort(calls.program_points, std::less{});
  if (calls.command != nullptr) return calls;

  const std::vector<std::string> known = labels(program);
  std::string advice = base::suggestion(label, known);
  if (advice.empty()) {
    advice = known.empty() ? "; give a line number" : "; there is " + base::listed(known);
  }
  fail("there is no label {}{}", base::quote(label), advice);
}

}  // namespace

ProgramPoint program_point_of(const State& state) {
  if (const isa::Statement* statement = state.statement()) return statement;
  if (state.ended()) return nullptr;
  if (const isa::Command* command = state.command()) return command;
  if (state.tile().block == nullptr) {
    // A core that waits at the end of a SPLIT block has left its `.tiles` behind.
    if (state.waits() && std::get_if<isa::Wait>(state.program_step()) == nullptr) return nullptr;
    return state.transfer() != nullptr ? ProgramPoint{state.transfer()} : state.program_step();
  }
  // A block that depends on data runs from a copy, so this finds the transfer in the program's own.
  const auto& block = std::get<isa::TileBlock>(*state.program_step());
  const std::size_t part = state.position().part;
  return part < block.fetches.size() ? &block.fetches[part]
                                     : &block.drains[part - block.fetches.size() - block.commands.size()];
}

FileLine find_line(const isa::Program& program, std::string_view where) {
  if (is_label(where)) {
    const BreakpointLocation location = find_label(program, where);
    return {location.file, location.line};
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

BreakpointLocation find_location(const isa::Program& program, std::string_view where) {
  if (is_label(where)) return find_label(program, where);
  const FileLine found = find_line(program, where);
  return find_location(program, found.file, found.line);
}

BreakpointLocation find_location(const isa::Program& program, int file, int line) {
  BreakpointLocation location{.file = file, .line = std::numeric_limits<int>::max()};
  for (const Candidate& candidate : candidates_with_calls(program)) {
    if (candidate.span.file != file || candidate.span.line < line || candidate.span.line > location.line) {
      continue;
    }
    if (candidate.span.line < location.line) {
      location = {file, candidate.span.line, {}, {}, candidate.command};
    }
    location.program_points.push_back(candidate.program_point);
  }
  if (location.program_points.empty()) {
    fail("nothing happens on {} or after it", line_name(program, file, line));
  }
  std::ranges::sort(location.program_points, std::less{});
  return location;
}

BreakpointLocation follow_location(const BreakpointLocation& location, const isa::Program& from,
                                   const isa::Program& to) {
  if (!location.label.empty()) return find_label(to, location.label);
  if (location.file >= std::ssize(from.source.files) || to.source.files.empty()) {
    return find_location(to, location.file, location.line);
  }
  const base::SourceFile& before = from.source.files[location.file];
  const int file = location.file == 0 ? 0 : file_named(to, before.name());
  const base::SourceFile& after = to.source.files[file];
  const std::string_view text = base::trimmed(before.line(location.line));
  for (int distance = 0; distance <= std::max(after.line_count(), location.line); ++distance) {
    for (const int line : {location.line + distance, location.line - distance}) {
      if (base::trimmed(after.line(line)) == text) return find_location(to, file, line);
    }
  }
  return find_location(to, file, location.line);
}

std::vector<std::string> labels(const isa::Program& program) {
  std::vector<std::string> all;
  for (const isa::Command* command : program.commands()) {
    if (!command->label.empty()) all.push_back(command->label);
    if (command->origin && std::ranges::count(all, command->origin->kernel) == 0) {
      all.push_back(command->origin->kernel);
    }
  }
  return all;
}

std::string_view short_name(const isa::Program& program, int file) {
  const std::string_view path = program.source.files[file].name();
  for (std::size_t slash = path.rfind('/'); slash != 0 && slash != std::string_view::npos;
       slash = path.rfind('/', slash - 1)) {
    const std::string_view tail = path.substr(slash + 1);
    const auto is_twin = [&](const base::SourceFile& other) {
      return other.name() != path && ends_path(other.name(), tail);
    };
    if (std::ranges::none_of(program.source.files, is_twin)) return tail;
  }
  return path;
}

std::string line_name(const isa::Program& program, int file, int line) {
  if (file < 0 || file >= std::ssize(program.source.files)) return fmt::format("line {}", line);
  return fmt::format("{}:{}", short_name(program, file), line);
}

}  // namespace vcop::debugger
