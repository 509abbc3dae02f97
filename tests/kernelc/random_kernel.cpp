#include "tests/kernelc/random_kernel.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "tests/support/rng.hpp"

namespace vcop::kernelc_tests {
namespace {

constexpr int lanes = 8;
constexpr int vector_count = 16;
constexpr int most_nests = 4;
constexpr int most_depth = 3;
/// Accesses and inits each take two parameters, and the generators need the rest.
constexpr int most_parameter_pairs = 20;
/// In bytes, from the innermost loop out. No increment that follows from them is 0.
constexpr std::array src_strides{16, 64, 256};
constexpr std::array dst_strides{64, 192, 384};
constexpr int bytes_for_each_store = 768;

using Vector = std::array<std::int64_t, lanes>;

std::int64_t low_bits(std::int64_t x, int bits) { return x << (64 - bits) >> (64 - bits); }

struct State {
  RandomKernel& kernel;
  std::array<Vector, vector_count> v{};
  std::array<int, most_depth> counters{};  ///< the outermost first
};

struct Line {
  std::string text;
  std::function<void(State&)> run;
};

/// Level 0 is outside the loops, and level n inside n of them.
struct Nest {
  std::vector<int> trips;
  std::array<std::vector<Line>, most_depth + 1> before;
  std::array<std::vector<Line>, most_depth + 1> after;

  void run(State& state, std::size_t level = 0) const {
    for (const Line& line : before[level]) line.run(state);
    for (int n = 0; level < trips.size() && n < trips[level]; ++n) {
      state.counters[level] = n;
      run(state, level + 1);
    }
    for (const Line& line : after[level]) line.run(state);
  }
};

/// `d = f(a, b, d)` in each lane. The text has {0} for d, {1} for a and {2} for b.
struct LaneOperation {
  const char* text;
  bool reads_target;
  std::int64_t (*apply)(std::int64_t a, std::int64_t b, std::int64_t d);
};

// clang-format off
const std::array<LaneOperation, 11> lane_operations{{
  {"{0} = {1};",                  false, [](auto a, auto, auto) { return a; }},
  {"{0} = {1} + {2};",            false, [](auto a, auto b, auto) { return a + b; }},
  {"{0} = {1} - {2};",            false, [](auto a, auto b, auto) { return a - b; }},
  {"{0} = {1} ^ {2};",            false, [](auto a, auto b, auto) { return a ^ b; }},
  {"{0} = {1} > {2};",            false, [](auto a, auto b, auto) { return std::int64_t{a > b}; }},
  {"{0} = abs({1});",             false, [](auto a, auto, auto) { return std::abs(a); }},
  {"{0} = {1} * {2};",            false, [](auto a, auto b, auto) { return low_bits(a, 17) * low_bits(b, 17); }},
  {"{0} += {1} * {2};",           true,  [](auto a, auto b, auto d) { return d + low_bits(a, 17) * low_bits(b, 17); }},
  {"{0} += {1} - {2};",           true,  [](auto a, auto b, auto d) { return d + a - b; }},
  {"{0} += abs({1} - {2});",      true,  [](auto a, auto b, auto d) { return d + std::abs(low_bits(a - b, 40)); }},
  {"{0} = select({1}, {2}, {0});", true, [](auto a, auto b, auto d) { return a != 0 ? b : d; }},
}};
// clang-format on

class KernelWriter {
 public:
  KernelWriter(std::uint64_t seed, Discipline discipline)
      : rng_(seed), obeys_machine_(discipline != Discipline::Free) {
    in_use_ = obeys_machine_ ? vector_count : rng_.between(6, vector_count);
    for (int n = 0; n < vector_count; ++n) {
      const bool is_named = discipline == Discipline::Named && rng_.percent(40);
      names_.push_back(fmt::format("{}{}", is_named ? "V" : "x", n));
    }
  }

  RandomKernel write() && {
    kernel_.src.resize(512);
    for (std::int16_t& value : kernel_.src)
      value = static_cast<std::int16_t>(rng_.value(base::ElementType::S16));
    for (int n = 0; n < 512; ++n) kernel_.offsets.push_back(static_cast<std::uint8_t>(n * 5 % lanes * 4));
    kernel_.dst.resize(most_nests * 8 * bytes_for_each_store / 4);

    kernel_.text =
        "void random_kernel(__vptr_int16 src, __vptr_uint8 offsets, __vptr_int32 dst, __vptr_int16 halves, "
        "int one, int two, int three)\n{\n";
    for (const std::string& name : names_) {
      if (name[0] != 'V') kernel_.text += fmt::format("  __vector {};\n", name);
    }
    State state{kernel_};
    for (int nests = rng_.between(1, most_nests); nests > 0; --nests) {
      add_nest();
      print_level(0);
      nest_.run(state);
    }
    kernel_.text += "}\n";
    return std::move(kernel_);
  }

 private:
  int depth() const { return static_cast<int>(nest_.trips.size()); }

  std::optional<int> pick(const std::function<bool(int)>& suits) {
    std::vector<int> choices;
    for (int n = 0; n < in_use_; ++n) {
      if (suits(n)) choices.push_back(n);
    }
    return choices.empty() ? std::nullopt : std::optional(rng_.pick(choices));
  }
  int pick_set() {
    return *pick([&](int n) { return set_.contains(n); });
  }

  /// The offset in bytes that the generator of a level gives. It has the loops from `first` on.
  std::function<int(const State&)> address(const std::array<int, most_depth>& strides, int level,
                                           int first = 0) const {
    return [strides, level, first, loops = depth()](const State& state) {
      int offset = 0;
      for (int n = first; n < level; ++n) offset += state.counters[n] * strides[loops - 1 - n];
      return offset;
    };
  }

  /// Declares that generator if the nest has not yet, and gives its name.
  std::string generator(const char* role, const std::array<int, most_depth>& strides, int level,
                        int first = 0) {
    std::string name = fmt::format("{}{}_{}", role, kernel_.operations.size(), level);
    std::string terms;
    for (int n = first; n < level; ++n) {
      terms += fmt::format("{}i{} * {}", terms.empty() ? "" : " + ", n, strides[depth() - 1 - n]);
    }
    if (generators_.insert(name).second) {
      nest_.before[level].push_back(
          {fmt::format("__agen {} = {};", name, terms.empty() ? "0" : terms), [](State&) {}});
    }
    return name;
  }

  void add_nest() {
    nest_ = {};
    fresh_ = frozen_ = computed_ = stored_ = {};
    offsets_.reset();
    kernel_.operations.push_back(0);
    nest_.trips.resize(rng_.between(1, most_depth));
    for (int& trips : nest_.trips) trips = rng_.between(1, &trips == &nest_.trips.back() ? 3 : 2);

    const int stores = rng_.between(1, 8);
    const int loads = rng_.percent(30) ? 8 : rng_.between(1, 6);
    for (int n = 0; n < loads; ++n) add_load(n == 0 && rng_.percent(25));
    for (int n = rng_.between(0, most_parameter_pairs - loads - stores); n > 0 && fresh_.size() < 15; --n)
      add_init();
    for (int level = 0; level < depth(); ++level) {
      if (rng_.percent(25)) add_outer_copy(nest_.before[level], level);
    }
    const int length =
        (rng_.percent(40) ? 40 : rng_.between(depth(), 40)) - (obeys_machine_ ? 0 : rng_.below(6));
    const int copies_after = rng_.percent(25) ? depth() - 1 : 0;
    for (int tries = 0; tries < 200 && kernel_.operations.back() < length - copies_after; ++tries) {
      rng_.percent(20) ? add_pair_operation() : add_lane_operation();
    }
    for (int level = depth(), left = stores; level > 0; --level) {
      if (level < depth() && copies_after > 0) add_outer_copy(nest_.after[level], level);
      for (int n = level == 1 ? left : rng_.between(0, left); n > 0; --n, --left) add_store(level);
    }
  }

  void note_setter(int vector, int level) {
    set_.insert(vector);
    fresh_.insert(vector);
    setter_level_[vector] = level;
  }

  void add_load(bool is_offsets) {
    const auto target = pick([&](int n) {
      return !fresh_.contains(n) && (!obeys_machine_ || (is_offsets ? n == 0 : n % 2 == 0));
    });
    if (!target) return;
    const int level = rng_.percent(70) ? depth() : rng_.between(0, depth());
    // A window's increment is 0 if the innermost loop has one trip.
    const int first = level == depth() && rng_.percent(20) ? level - 1 : 0;
    const bool is_window = first > 0;
    const std::string at = generator(is_window ? "window" : "from", src_strides, level, first);
    const auto offset = address(src_strides, level, first);
    const int d = *target;
    note_setter(d, level);
    if (is_window || is_offsets) frozen_.insert(d);
    if (is_offsets) {
      offsets_ = d;
      nest_.before[level].push_back({fmt::format("{} = offsets[{}];", names_[d], at), [=](State& s) {
                                       std::copy_n(&s.kernel.offsets[offset(s)], lanes, s.v[d].begin());
                                     }});
      return;
    }

    const int start = 2 * rng_.below(100);
    const int e = d ^ 1;
    const bool is_pair = rng_.percent(25) && d % 2 == 0 && e < in_use_ && !fresh_.contains(e);
    if (is_pair) note_setter(e, level);
    if (is_pair && is_window) frozen_.insert(e);
    const std::string text =
        is_pair ? fmt::format("({}, {}) = (src + {})[{}].deinterleave();", names_[d], names_[e], start, at)
                : fmt::format("{} = (src + {})[{}];", names_[d], start, at);
    nest_.before[level].push_back({text, [=](State& s) {
                                     const std::int16_t* from = &s.kernel.src[(start + offset(s)) / 2];
                                     for (int k = 0; k < lanes; ++k) {
                                       s.v[d][k] = from[is_pair ? 2 * k : k];
                                       if (is_pair) s.v[e][k] = from[2 * k + 1];
                                     }
                                   }});
  }

  void add_init() {
    const auto target = pick([&](int n) { return !fresh_.contains(n); });
    if (!target) return;
    const int level = rng_.between(0, depth());
    const bool is_counter = level > 0 && rng_.percent(20);
    const int value = is_counter ? rng_.below(level) : rng_.between(-300, 300);
    note_setter(*target, level);
    nest_.before[level].push_back(
        {fmt::format("{} = {}{};", names_[*target], is_counter ? "i" : "", value),
         [=](State& s) { s.v[*target].fill(is_counter ? s.counters[value] : value); }});
  }

  void note_result(int vector) {
    set_.insert(vector);
    computed_.insert(vector);
  }

  /// Inits and loads move ahead of a copy, so one before the inner loop keeps clear of those that follow it.
  void add_outer_copy(std::vector<Line>& lines, int level) {
    const bool is_before = &lines == &nest_.before[level];
    const auto is_clear = [&](int n) {
      return !is_before || !fresh_.contains(n) || setter_level_[n] <= level;
    };
    const auto from = pick([&](int n) { return set_.contains(n) && is_clear(n); });
    const auto to = pick([&](int n) { return is_clear(n) && !frozen_.contains(n) && !stored_.contains(n); });
    if (!from || !to) return;
    lines.push_back(
        {fmt::format("{} = {};", names_[*to], names_[*from]), [=](State& s) { s.v[*to] = s.v[*from]; }});
    note_result(*to);
    ++kernel_.operations.back();
  }

  void add_lane_operation() {
    const LaneOperation& operation = rng_.pick(lane_operations);
    const int a = pick_set();
    const int b = pick_set();
    const auto d =
        pick([&](int n) { return !frozen_.contains(n) && (!operation.reads_target || set_.contains(n)); });
    if (!d) return;
    nest_.before[depth()].push_back(
        {fmt::format(fmt::runtime(operation.text), names_[*d], names_[a], names_[b]), [=](State& s) {
           for (int k = 0; k < lanes; ++k)
             s.v[*d][k] = low_bits(operation.apply(s.v[a][k], s.v[b][k], s.v[*d][k]), 40);
         }});
    note_result(*d);
    ++kernel_.operations.back();
  }

  void add_pair_operation() {
    const auto d = pick([&](int n) { return set_.contains(n) && !frozen_.contains(n); });
    const auto e = pick([&](int n) { return set_.contains(n) && !frozen_.contains(n) && n != d; });
    if (!d || !e) return;
    const bool in_place = obeys_machine_ || rng_.percent(70);
    const int a = in_place ? *d : pick_set();
    const int b = in_place ? *e : pick_set();
    const bool interleaves = rng_.percent(50);
    const std::string results = in_place ? "" : fmt::format("({}, {}) = ", names_[*d], names_[*e]);
    nest_.before[depth()].push_back(
        {fmt::format("{}({}, {}).{}();", results, names_[a], names_[b],
                     interleaves ? "interleave" : "addsub"),
         [=](State& s) {
           const std::array old{s.v[a], s.v[b]};
           for (int k = 0; k < lanes; ++k) {
             s.v[*d][k] = interleaves ? old[k % 2][k / 2] : low_bits(old[0][k] + old[1][k], 40);
             s.v[*e][k] = interleaves ? old[k % 2][4 + k / 2] : low_bits(old[0][k] - old[1][k], 40);
           }
         }});
    note_result(*d);
    note_result(*e);
    ++kernel_.operations.back();
  }

  void add_store(int level) {
    const auto can_store = [&](int n) {
      return set_.contains(n) && (!obeys_machine_ || n < 4 || computed_.contains(n));
    };
    const auto source = pick(can_store);
    if (!source) return;
    const int a = *source;
    const int b = a ^ 1;
    const bool is_pair = rng_.percent(40) && a % 2 == 0 && can_store(b) && computed_.contains(b);
    const bool scatters = !is_pair && offsets_ && rng_.percent(50);
    const auto predicate = is_pair || rng_.percent(75) ? std::nullopt : pick([&](int n) {
      return set_.contains(n) && (obeys_machine_ ? n >= 1 && n <= 3 : n < 3);
    });
    const int offsets = offsets_.value_or(0);
    const int start = bytes_for_each_store * stores_++;
    const auto offset = address(dst_strides, level);
    stored_.insert({a, is_pair ? b : a, predicate.value_or(a)});

    std::string text =
        fmt::format("({} + {})[{}]", is_pair ? "halves" : "dst", start, generator("to", dst_strides, level));
    if (scatters) text += fmt::format(".s_scatter({})", names_[offsets]);
    text += is_pair ? fmt::format(".interleave() = ({}, {})", names_[a], names_[b]) : " = " + names_[a];
    if (predicate) text += fmt::format(".predicate({})", names_[*predicate]);
    nest_.after[level].push_back({text + ";", [=](State& s) {
                                    std::int32_t* to = &s.kernel.dst[(start + offset(s)) / 4];
                                    for (int k = 0; k < lanes; ++k) {
                                      if (predicate && s.v[*predicate][k] == 0) continue;
                                      const std::int64_t word =
                                          is_pair ? (s.v[a][k] & 0xFFFF) | s.v[b][k] << 16 : s.v[a][k];
                                      to[scatters ? s.v[offsets][k] / 4 : k] =
                                          static_cast<std::int32_t>(word);
                                    }
                                  }});
  }

  void print_level(int level) {
    const std::string indent(2 * level + 2, ' ');
    for (const Line& line : nest_.before[level]) kernel_.text += indent + line.text + "\n";
    if (level < depth()) {
      const int trips = nest_.trips[level];
      const std::string count =
          rng_.percent(70) ? std::array{"one", "two", "three"}[trips - 1] : std::to_string(trips);
      kernel_.text += fmt::format("{0}for (int i{1} = 0; i{1} < {2}; i{1}++) {{\n", indent, level, count);
      print_level(level + 1);
      kernel_.text += indent + "}\n";
    }
    for (const Line& line : nest_.after[level]) kernel_.text += indent + line.text + "\n";
  }

  test_support::Rng rng_;
  bool obeys_machine_;
  int in_use_ = 0;  ///< how many of the vectors
  std::vector<std::string> names_;
  RandomKernel kernel_;
  std::set<int> set_;  ///< the vectors that have values
  std::set<std::string> generators_;
  int stores_ = 0;

  // About the latest nest.
  Nest nest_;
  std::set<int> fresh_;  ///< set by an init or a load
  std::array<int, vector_count> setter_level_{};
  std::set<int> frozen_;  ///< that no operation may change
  std::set<int> computed_;
  std::set<int> stored_;
  std::optional<int> offsets_;
};

}  // namespace

RandomKernel random_kernel(std::uint64_t seed, Discipline discipline) {
  return KernelWriter(seed, discipline).write();
}

}  // namespace vcop::kernelc_tests
