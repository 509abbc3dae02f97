#include "console/c_source.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/words.hpp"
#include "isa/bytecode/file.hpp"

namespace vcop::console {
namespace {

using ParameterKind = isa::KernelParameter::Kind;

std::vector<std::string> words_of(std::string_view text) {
  const auto is_letter = [](char c) { return base::continues_name(c) || c == '$'; };
  std::vector<std::string> words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_letter(text[at])) continue;
    if (at == 0 || !is_letter(text[at - 1])) words.emplace_back();
    words.back() += text[at];
  }
  return words;
}

/// A parameter as both C and C++ can declare it, with no help from the bench's own headers.
struct CParameter {
  std::string before;  ///< its name
  std::string after;
  bool is_dropped = false;  ///< a value of a type that only the bench knows, which a macro replaces by 0

  explicit CParameter(const isa::KernelParameter& parameter) {
    const std::string& text = parameter.declaration;
    const std::size_t first_bound = std::min(text.find('['), text.size());
    const std::size_t second_bound = std::min(text.find("][", first_bound), text.size());
    const bool is_address = text.find_first_of("*[") != std::string::npos;
    const std::string type = c_element_type(parameter);
    before = type + " ";
    // A `const` between two stars is part of the type.
    for (std::size_t star = text.find('*'); star < first_bound; star = text.find('*', star + 1)) {
      const std::size_t next = text.find('*', star + 1);
      before += next < first_bound && text.find("const", star) < next ? "*const " : "*";
    }
    if (first_bound < text.size()) {
      after = "[" + (second_bound < text.size() ? text.substr(second_bound) : "]");
    }

    const std::set<std::string> built_in{"const", "volatile", "signed", "unsigned",
                                         "int",   "long",     "float",  "double"};
    const bool is_unknown = parameter.kind == ParameterKind::Opaque &&
                            !std::ranges::all_of(words_of(type), [&](const std::string& word) {
                              return built_in.contains(word);
                            });
    const bool has_variable_rows = std::ranges::any_of(words_of(after), [](const std::string& word) {
      return !base::is_digit(word[0]) && word != "VCOP_SIMD_WIDTH";
    });
    if (!is_unknown && !has_variable_rows) return;
    is_dropped = !is_address && !type.starts_with("__vptr_");
    before = is_dropped ? "int " : "const volatile void *";
    after.clear();
  }
};

/// The text for one kernel. A parameter's own name may be a macro or a keyword in the bench, so it appears
/// only in comments.
class KernelWriter {
 public:
  KernelWriter(const isa::Kernel& kernel, std::size_t index) : kernel_(kernel), index_(index) {
    for (const isa::KernelCommand& command : kernel.commands) {
      halfwords_ += command.command.block_size() * command.most_runs.value_or(1);
      foreach_loops_ += command.most_runs ? 1 : 0;
    }
    for (std::size_t n = 0; n < kernel.parameters.size(); ++n) {
      const isa::KernelParameter& parameter = kernel.parameters[n];
      const CParameter c(parameter);
      const std::string name = fmt::format("a{}", n);
      declared_.push_back(fmt::format("{}/* {} */{}", c.before.ends_with('*') ? c.before + " " : c.before,
                                      parameter.name, c.after));
      defined_.push_back(c.before + name + c.after);
      names_.push_back(name);
      passed_.push_back(c.is_dropped ? "0" : name);
      if (parameter.kind == ParameterKind::Opaque) {
        filling_ += fmt::format("  (void){};\n", name);
      } else if (parameter.kind == ParameterKind::Scalar && parameter.list_depth == 0) {
        filling_ += fmt::format("  arguments[{}].number = (long long){};\n", n, name);
      } else {
        filling_ += fmt::format("  arguments[{}].address = {};\n", n, name);
      }
      if (parameter.kind == ParameterKind::Scalar && parameter.list_depth > 0) {
        filling_ += fmt::format("  arguments[{}].element_size = sizeof({});\n", n, c_element_type(parameter));
      }
    }
  }

  std::string declarations() const {
    return fmt::format(R"(
#define PARAM_SIZE_{0} {1}
#define CTRL_SIZE_{0} {2}
extern unsigned short __pblock_{0}[{3}];
unsigned {0}_param_count(void);
unsigned {0}_ctrl_count(void);
void {0}({4});
void {0}_custom({5});
unsigned {0}_init({5});
void {0}_vloops(unsigned short /* pblock */[]);
)",
                       kernel_.name, halfwords_, foreach_loops_, std::max(halfwords_, 1),
                       list(declared_, "", "void"), list(declared_, "unsigned short /* pblock */[]"));
  }

  /// For the header alone.
  std::string macros() const {
    if (passed_ == names_) return "";
    return fmt::format(
        "#define {0}({1}) {0}({2})\n#define {0}_custom({1}, pblock) {0}_custom({2}, pblock)\n#define "
        "{0}_init({1}, pblock) {0}_init({2}, pblock)\n",
        kernel_.name, list(names_), list(passed_));
  }

  std::string definitions(const std::string& bytecode) const {
    const std::string arguments = fmt::format("  vcop_argument arguments[{}] = {{{{0, 0, 0}}}};\n{}",
                                              std::max<std::size_t>(names_.size(), 1), filling_);
    return fmt::format(R"(
static vcop_kernel vcop_kernel_of_{0} = {{{1}, sizeof {1}, {2}, 0}};
VCOP_BLOCK_ALIGNMENT unsigned short __pblock_{0}[{3}];

unsigned {0}_param_count(void) {{ return PARAM_SIZE_{0}; }}
unsigned {0}_ctrl_count(void) {{ return CTRL_SIZE_{0}; }}
void {0}({4}) {{ {0}_custom({5}); }}

void {0}_custom({6}) {{
{7}  vcop_kernel_call(&vcop_kernel_of_{0}, arguments, pblock);
}}

unsigned {0}_init({6}) {{
{7}  vcop_kernel_init(&vcop_kernel_of_{0}, arguments, pblock);
  return PARAM_SIZE_{0};
}}

void {0}_vloops(unsigned short pblock[]) {{ vcop_kernel_run(&vcop_kernel_of_{0}, pblock); }}
)",
                       kernel_.name, bytecode, index_, std::max(halfwords_, 1), list(defined_, "", "void"),
                       list(names_, "__pblock_" + kernel_.name), list(defined_, "unsigned short pblock[]"),
                       arguments);
  }

 private:
  static std::string list(std::vector<std::string> items, const std::string& last = "",
                          const std::string& if_empty = "") {
    if (!last.empty()) items.push_back(last);
    return items.empty() ? if_empty : fmt::to_string(fmt::join(items, ", "));
  }

  const isa::Kernel& kernel_;
  std::size_t index_;
  int halfwords_ = 0;
  int foreach_loops_ = 0;
  std::vector<std::string> declared_;
  std::vector<std::string> defined_;
  std::vector<std::string> names_;
  std::vector<std::string> passed_;
  std::string filling_;  ///< the statements that fill `arguments`
};

std::string with_c_linkage(std::string_view include, const std::string& code) {
  return fmt::format(
      "#include <stdbool.h>\n#include <{}>\n\n#ifdef __cplusplus\nextern \"C\" {{\n#endif\n{}\n#ifdef "
      "__cplusplus\n}}\n#endif\n",
      include, code);
}

}  // namespace

std::string c_element_type(const isa::KernelParameter& parameter) {
  const std::string& text = parameter.declaration;
  const std::size_t end = text.find_first_of("*[");
  std::vector<std::string> words = words_of(text.substr(0, end));
  if (end == std::string::npos || text[end] == '[') words.pop_back();
  std::erase_if(words, [](const std::string& word) {
    return word == "register" || word == "restrict" || word == "__restrict";
  });
  return fmt::to_string(fmt::join(words, " "));
}

CSource generate_c(const isa::KernelLibrary& library) {
  const std::string notice = std::string(generated_c_notice) + "\n";
  constexpr std::size_t bytes_in_a_line = 24;
  // No two kernels of a bench have one name, so neither do two files' first kernels.
  const std::string& first = library.kernels.front().name;
  const std::string bytecode = "vcop_bytecode_of_" + first;
  const std::vector<std::uint8_t> bytes = isa::encode_kernels(library);
  std::string definitions = fmt::format("\nstatic const unsigned char {}[] = {{\n", bytecode);
  for (std::size_t at = 0; at < bytes.size(); at += bytes_in_a_line) {
    definitions += fmt::format(
        "  {},\n",
        fmt::join(std::span(bytes).subspan(at, std::min(bytes_in_a_line, bytes.size() - at)), ","));
  }
  definitions += "};\n";

  std::string declarations;
  std::string macros;
  for (std::size_t n = 0; n < library.kernels.size(); ++n) {
    const KernelWriter writer(library.kernels[n], n);
    declarations += writer.declarations();
    macros += writer.macros();
    definitions += writer.definitions(bytecode);
  }
  return {fmt::format("{0}#ifndef VCOP_KERNELS_{1}_H\n#define VCOP_KERNELS_{1}_H\n\n{2}\n#endif\n", notice,
                      first, with_c_linkage("vcop/vcop.h", declarations + macros)),
          notice + with_c_linkage("vcop/kernel.h", declarations + definitions)};
}

}  // namespace vcop::console
