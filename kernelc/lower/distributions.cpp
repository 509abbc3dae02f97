#include "kernelc/lower/distributions.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.hpp"
#include "kernelc/lower/round_sat.hpp"

namespace vcop::kernelc {
namespace {

/// Sets of the kinds of command.
constexpr unsigned in_plain = 1;
constexpr unsigned in_lookup = 2;  ///< `_EXPAND` too
constexpr unsigned in_histogram = 4;
constexpr unsigned in_any = in_plain | in_lookup | in_histogram;

template <class Distribution>
struct DistributionMethod {
  std::string_view name;
  Distribution distribution;
  unsigned commands;
  bool takes_words;  ///< whether it suits the 32-bit types
  int arguments;     ///< -1 if they are checked elsewhere
};

// clang-format off
constexpr auto load_methods = [] {
  using enum isa::LoadDistribution;
  return std::to_array<DistributionMethod<isa::LoadDistribution>>({
    {"npt",          Npt,     in_any,       true,  0},
    {"onept",        OnePt,   in_any,       true,  0},
    {"circ2",        Circ2,   in_plain,     true,  0},
    {"ds2",          Ds2,     in_any,       false, 0},
    {"us2",          Us2,     in_any,       true,  0},
    {"nbits",        Nbits,   in_any,       true,  0},
    {"deinterleave", Dintrlv, in_plain,     false, 0},
    {"dist",         Cust,    in_plain,     true,  -1},
    {"weight_load",  Npt,     in_histogram, true,  0},
  });
}();

constexpr auto store_methods = [] {
  using enum isa::StoreDistribution;
  return std::to_array<DistributionMethod<isa::StoreDistribution>>({
    {"npt",        Npt,      in_any,    true,  0},
    {"onept",      OnePt,    in_plain,  true,  0},
    {"ds2",        Ds2,      in_plain,  true,  0},
    {"skip",       Skip,     in_any,    false, 0},
    {"offset_np1", OffstNp1, in_plain,  true,  0},
    {"interleave", Intrlv,   in_plain,  false, 0},
    {"s_scatter",  Sdda,     in_plain,  true,  1},
    {"p_scatter",  Pdda,     in_plain,  true,  1},
    {"table_npt",  Npt,      in_lookup, true,  0},
    {"table_skip", Skip,     in_lookup, false, 0},
  });
}();
// clang-format on

template <class Rows>
auto find_distribution(const Rows& rows, std::string_view access, const ast::Expression* method,
                       base::ElementType type, const std::optional<Marker>& marker) {
  if (method == nullptr) return rows[0].distribution;
  const unsigned command = !marker                                   ? in_plain
                           : marker->kind == Marker::Kind::Histogram ? in_histogram
                                                                     : in_lookup;
  const auto* row = std::ranges::find(rows, method->text, &Rows::value_type::name);
  if (row == rows.end() || (row->commands & command) == 0) {
    std::vector<std::string> names;
    for (const auto& other : rows) {
      if ((other.commands & command) != 0) names.emplace_back(other.name);
    }
    const std::string choices = fmt::format("here a {} is {}", access, base::listed(names, "or"));
    if (row == rows.end()) {
      throw base::Error("unknown-function", method->span,
                        fmt::format("a {} has no method '{}'{}", access, method->text,
                                    base::suggestion(method->text, names)),
                        {choices});
    }
    throw base::Error("wrong-kind", method->span,
                      marker ? fmt::format("this table command cannot {} with {}()", access, row->name)
                             : fmt::format("{}() needs {} before its nest", row->name,
                                           row->commands == in_lookup ? "_LOOKUP" : "_HISTOGRAM"),
                      {choices});
  }
  if (row->arguments >= 0) {
    expect_arguments(*method, row->arguments,
                     fmt::format("base[g].{}({})", row->name, row->arguments == 0 ? "" : "offsets"));
  }
  if (!row->takes_words && size_of(type) == 4) {
    throw base::Error(
        "operand", method->span,
        fmt::format("{}() is not for 32-bit types, since sixteen words are more than one access can move",
                    row->name),
        {"use two accesses of eight words, and interleave() or deinterleave() on the pair of vectors"});
  }
  return row->distribution;
}

}  // namespace

isa::LoadDistribution load_distribution(const ast::Expression* method, base::ElementType type,
                                        const std::optional<Marker>& marker) {
  return find_distribution(load_methods, "load", method, type, marker);
}

isa::StoreDistribution store_distribution(const ast::Expression* method, base::ElementType type,
                                          const std::optional<Marker>& marker) {
  return find_distribution(store_methods, "store", method, type, marker);
}

}  // namespace vcop::kernelc
