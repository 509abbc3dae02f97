#include "asm/statements/calls.hpp"

#include <utility>

#include <fmt/ranges.h>

#include "asm/scanner.hpp"
#include "base/words.hpp"

namespace vcop::assembler {
namespace {

constexpr std::string_view import_form = R"(.import "file.k", MACRO = value)";

}  // namespace

/// An expression that the assembler can work out gives its number. Any other text is the preprocessor's.
std::string Kernels::read_macro_value(const Line& line, const Head& head, std::string_view text) {
  try {
    const Head part{.word = head.word, .rest = text};
    Operands operands(line, part, import_form, context_);
    const Node& node = operands.next("a value");
    operands.finish();
    if (node.kind == Node::Kind::Number) return std::string(text);  // C reads its own literals
    const std::int64_t number = operands.number(node);
    return number < 0 ? fmt::format("({})", number) : std::to_string(number);
  } catch (const base::Error&) {
    return std::string(text);
  }
}

void Kernels::read_import(const Line& line, const Head& head) {
  const bool was_incomplete = std::exchange(incomplete_, true);
  const std::vector<std::string_view> parts = split_at_commas(head.rest);
  const Head first{.word = head.word, .rest = parts.empty() ? head.rest : parts[0]};
  Operands operands(line, first, import_form, context_);
  const Node& name = operands.next("a file name");
  operands.finish();

  std::map<std::string, std::string> macros;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::size_t equals = part.find('=');
    const std::string_view macro = base::trimmed(part.substr(0, equals));
    if (!base::is_identifier(macro)) {
      operands.reject_with(line.span(part),
                           fmt::format("expected a macro's name, but found {}", base::quote(macro)));
    }
    macros[std::string(macro)] = equals == std::string_view::npos
                                     ? "1"
                                     : read_macro_value(line, head, base::trimmed(part.substr(equals + 1)));
  }

  const base::SourceFile file =
      context_.files.read(operands.string(name, "a file name"), operands.span(name));
  if (!context_.options.compile) {
    base::fail("include", operands.span(name), "Kernel-C cannot be compiled here");
  }
  const bool had_failed = context_.reporter.failed();
  for (isa::Kernel& kernel :
       context_.options.compile({file, std::move(macros), context_.program.source, context_.reporter})) {
    const base::Span span = kernel.span;
    const auto [place, is_new] = kernels_.try_emplace(kernel.name, std::move(kernel));
    if (is_new) continue;
    throw base::Error(
        "duplicate-name", operands.span(name),
        fmt::format("there is already a kernel {}", base::quote(place->first)),
        {{"this file defines it here", span}, {"it was first defined here", place->second.span}});
  }
  incomplete_ = was_incomplete || had_failed || context_.reporter.failed();
}

const isa::Kernel& Kernels::find(const Operands& operands, const Node& name) const {
  if (const auto found = kernels_.find(name.text); found != kernels_.end()) return found->second;
  if (incomplete_ || context_.symbols.lost_lines()) throw base::FollowOn{};
  const std::vector<std::string> known =
      base::names_in(kernels_, [](const auto& entry) { return entry.first; });
  throw base::Error(
      "unknown-kernel", operands.span(name),
      fmt::format("{} is not a kernel{}", base::quote(name.text), base::suggestion(name.text, known)),
      {known.empty() ? R"(bring in its file first, with .import "file.k")"
                     : "the kernels are " + base::listed(known)});
}

link::Argument Kernels::read_argument(const Operands& operands, const Node& node) {
  link::Argument argument{.span = operands.span(node)};
  const Symbol* symbol = node.kind == Node::Kind::Name ? context_.symbols.find(node.text) : nullptr;
  if (node.kind == Node::Kind::List) {
    argument.items.emplace();
    for (const Node& item : node.children) argument.items->push_back(read_argument(operands, item));
  } else if (symbol != nullptr && symbol->kind == Symbol::Kind::List) {
    argument.items.emplace();
    for (const isa::Formula& item : symbol->items) {
      argument.items->push_back({.value = item, .span = argument.span});
    }
  } else {
    argument.value = operands.value(node, {isa::on_anything});
  }
  return argument;
}

std::vector<link::PendingCommand> Kernels::read_call(Operands& operands) {
  const Node& call = operands.next("a kernel and its arguments");
  operands.finish();
  if (call.kind != Node::Kind::Call) operands.reject(call, "a kernel and its arguments in parentheses");
  const isa::Kernel& kernel = find(operands, call.children[0]);
  const std::span<const Node> nodes = std::span(call.children).subspan(1);
  if (nodes.size() != kernel.parameters.size()) {
    throw base::Error("call", operands.span(call.children[0]),
                      fmt::format("{} takes {}, but is given {}", base::quote(kernel.name),
                                  base::counted(std::ssize(kernel.parameters), "argument"), nodes.size()),
                      {{"it is " + signature(kernel), kernel.span}});
  }
  std::vector<link::Argument> arguments;
  arguments.reserve(nodes.size());
  for (const Node& node : nodes) arguments.push_back(read_argument(operands, node));
  return link::instantiate(kernel, arguments, context_.program, operands.span());
}

}  // namespace vcop::assembler
