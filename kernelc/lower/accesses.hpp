// Instruction selection for the statements that touch memory: loads, stores and table accesses.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "kernelc/lower/command_builder.hpp"
#include "kernelc/lower/context.hpp"

namespace vcop::kernelc {

/// `base[index].method() % CIRC_1K`, taken apart. The method and the ring may be null.
struct AccessSyntax {
  const ast::Expression* base = nullptr;
  const ast::Expression* index = nullptr;
  const ast::Expression* method = nullptr;
  const ast::Expression* ring = nullptr;
};

/// None unless the expression has that form.
std::optional<AccessSyntax> split_access(const ast::Expression& expression);

/// Lowers the accesses of a kernel, and keeps its generators. Each function throws base::Error unless the
/// statement is one instruction that may stand where it does.
class AccessLowering {
 public:
  explicit AccessLowering(KernelContext& context) : context_(context), scope_(context.scope) {}

  void assign_generator(const ast::Assignment& assignment, CommandBuilder& command);
  /// Whether the index is a generator, `expand()` or `collate()`. With a scalar, it is an element that the
  /// scalar core reads.
  bool moves_vectors(const AccessSyntax& access);
  void load(const ast::Expression& target, const AccessSyntax& access, base::Span span,
            CommandBuilder& command);
  void store(const AccessSyntax& access, const ast::Expression& value, base::Span span,
             CommandBuilder& command);

  /// `_COLLATE(base)` or `_EXPAND(base)`, which only tell the host to go back to the base.
  void rewind_stream(const ast::Expression& base);
  /// A `foreach` begins or ends.
  void set_repeats(std::optional<isa::Formula> repeats);

 private:
  /// What an access needs of its base and its generator.
  struct Operand {
    VectorPointer pointer;
    const Address* address = nullptr;
    isa::AReg agen{};
    isa::PReg base{};
  };

  Operand operand(const AccessSyntax& access, CommandBuilder& command);
  const GeneratorValue& generator(const ast::Expression& name, const CommandBuilder& command);
  void plain_load(const ast::Expression& target, const AccessSyntax& access, base::Span span,
                  CommandBuilder& command);
  isa::PReg request_pattern(const ast::Expression& method, CommandBuilder& command);
  void table_access(const ast::Expression& target, const AccessSyntax& access, base::Span span,
                    CommandBuilder& command);
  void expand(const ast::Expression& target, const AccessSyntax& access, base::Span span,
              CommandBuilder& command);
  void note_stream(const VectorPointer& pointer, base::Span span);

  KernelContext& context_;
  Scope& scope_;
  /// By Symbol::index. A generator whose assignment was refused has none.
  std::map<std::uint32_t, std::optional<GeneratorValue>> generators_;
  std::size_t assignments_ = 0;

  /// The pointers that the host has moved on, by `collate` or `expand`.
  std::set<std::string> advanced_streams_;
  std::set<std::string> rewound_each_repeat_;
  std::optional<isa::Formula> repeats_;
};

}  // namespace vcop::kernelc
