// The names of a kernel, and what each stands for where it is used.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "isa/registers.hpp"
#include "kernelc/ir.hpp"
#include "kernelc/syntax/ast.hpp"

namespace vcop::kernelc {

struct Symbol {
  enum class Kind : std::uint8_t {
    Parameter,      ///< `index` is among the kernel's parameters
    Vector,         ///< `index` is an ir::VectorId
    Generator,      ///< `index` counts the kernel's generators
    Counter,        ///< of a `for`; `index` is its loop, where I1 is 0
    RepeatCounter,  ///< of a `foreach`
  };

  Kind kind;
  std::uint32_t index = 0;
  std::size_t level = 0;  ///< how many scopes lie around its own
  base::Span span{};
};

/// Throws base::Error for the name of a function, a method or a ring.
void check_not_reserved(const ast::Identifier& name);

class Scope {
 public:
  void open() { levels_.emplace_back(); }
  void close();

  /// Throws base::Error if the name is reserved, or already declared in the innermost scope.
  void declare(const ast::Identifier& name, Symbol::Kind kind, std::uint32_t index = 0);
  ir::VectorId declare_vector(const ast::Identifier& name);
  /// A vector of the compiler's own, which no name leads to.
  ir::VectorId add_spare_vector(std::string name, base::Span span);

  /// None unless the expression is a name that is in scope.
  std::optional<Symbol> find(const ast::Expression& name);
  bool is(const ast::Expression& name, Symbol::Kind kind);
  /// Whether such a name stands anywhere in the expression, but for the operand of `sizeof`.
  bool mentions(const ast::Expression& expression, Symbol::Kind kind);
  /// Throws base::Error unless the expression is a vector's name. `role` starts the message: "a predicate".
  ir::VectorId vector(const ast::Expression& name, std::string_view role);
  [[noreturn]] void fail_unknown(const ast::Expression& name);

  /// A statement could not be parsed. It may have declared or set anything, so what follows from that is no
  /// error.
  void mark_incomplete() { is_incomplete_ = true; }
  bool is_incomplete() const { return is_incomplete_; }

  const std::vector<ir::Vector>& vectors() const { return vectors_; }
  /// In quotes.
  std::string quote(ir::VectorId vector) const { return "'" + vectors_[vector].name + "'"; }

 private:
  ir::VectorId named_register(isa::VReg number, const std::string& name, base::Span span);

  std::unordered_map<std::string, std::vector<Symbol>> symbols_;  ///< the innermost last
  std::vector<std::vector<std::string>> levels_;                  ///< the names that each open scope declares
  std::vector<ir::Vector> vectors_;
  std::array<std::optional<ir::VectorId>, isa::vector_count> registers_;
  std::vector<std::string> reported_;  ///< unknown names
  bool is_incomplete_ = false;
};

}  // namespace vcop::kernelc
