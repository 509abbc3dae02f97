#include "emu/jit/plan.hpp"

#include <algorithm>
#include <cstring>

#include "emu/jit/loop_strides.hpp"

namespace vcop::emu::jit {
namespace {

constexpr int max_unrolled_trips = 9;
constexpr Range nothing{1, 0};

bool overlap(Range a, Range b) { return std::max(a.lo, b.lo) <= std::min(a.hi, b.hi); }

/// Unrolls the short loops inside the outermost one.
void plan_loops(Shape& shape, const CommandRun& run, const Outline& outline) {
  int outermost = 0;
  while (outermost < isa::loop_count - 1 && run.parameters.trips(outermost) == 1) {
    shape.trips[outermost++] = 1;
  }
  std::int64_t room = outline.max_unrolled;
  for (int loop = isa::loop_count - 1; loop >= outermost; --loop) {
    const std::int64_t trips = run.parameters.trips(loop);
    if (trips == 1) {
      shape.trips[loop] = loop == outermost ? 0 : 1;
      continue;
    }
    const bool unrolls = loop > outermost && trips <= std::min<std::int64_t>(room, max_unrolled_trips) &&
                         run.counters[loop] == 0 && (outline.tiled_loops >> loop & 1) == 0;
    room = unrolls ? room / trips : 0;
    if (unrolls) shape.trips[loop] = static_cast<std::uint8_t>(trips);
    for (int n = 0; n < isa::agen_count; ++n) {
      if (run.increments[n][loop] != 0) shape.moves[n] |= 1U << loop;
      if (unrolls) shape.increments[n][loop] = run.increments[n][loop];
    }
  }
}

Window window_of(const Memory& memory, Range buffer) {
  const std::optional<Cell> cell = memory.locate_range(buffer.lo, buffer.hi + 1);
  return cell ? Window{buffer, *cell} : Window{};
}

class SitePlanner {
 public:
  SitePlanner(const Context& context, const Site& site)
      : context_(context),
        run_(context.run),
        site_(site),
        base_(isa::Base::decode(run_.parameters.pair(site.base))),
        offset_(site.agen ? run_.agens[site.agen->number] : run_.pointers[site.statement]),
        span_(site.span(run_.parameters)) {}

  void plan(SitePlan& plan, SiteShape& shape, Range& room) const {
    plan = {.base = base_, .touched = nothing};
    shape.circular_code = static_cast<std::uint8_t>(base_.circular_code);
    room = nothing;
    if (base_.circular_code > isa::Base::max_circular_code) return;

    const Range offsets = extent();
    const Range starts{base_.address + offsets.lo, base_.address + offsets.hi};
    plan.window = window();
    plan.touched = touched(plan.window, starts);
    if (!plan.window.is_empty()) room = room_in(plan.window.addresses, starts);
    shape.last_line_bytes = static_cast<std::uint8_t>(site_.last_line_bytes);
    shape.roams = roams();
    shape.far = !starts.fits(29);
    shape.may_misalign = may_misalign();
    shape.may_be_wide = may_be_wide() && wants(base::Warning::WideAccess);
    shape.may_conflict = site_.is_parallel && wants(base::Warning::BankConflict);
    if (site_.kind == Site::Kind::Bins) {
      shape.marked = is_marked(plan.window);
      shape.may_be_unset = !shape.marked && wants(base::Warning::UninitBins);
    }
  }

 private:
  bool wants(base::Warning warning) const {
    return context_.log.wants(run_.command->body[site_.statement], warning);
  }

  bool roams() const {
    return !site_.buffer && (site_.kind == Site::Kind::Scatter || site_.kind == Site::Kind::Table);
  }

  Range extent() const {
    if (site_.agen) return extent_of(run_, site_.agen->number);
    const std::uint64_t left = run_.parameters.iterations() - run_.iterations - 1;
    const auto steps = static_cast<std::int64_t>(std::min(left, std::uint64_t{1} << 50));
    return {offset_, offset_ + steps * isa::lane_count * site_.element_size()};
  }

  Window window() const {
    const Memory& memory = context_.machine.memory;
    const bool is_confined =
        site_.writes || site_.kind == Site::Kind::Table || wants(base::Warning::OverRead);
    if (site_.buffer && is_confined) return window_of(memory, *site_.buffer);
    const Window here = window_around(memory, base_.at(offset_) + span_.lo);
    return here.is_empty() ? window_around(memory, base_.address) : here;
  }

  Range touched(const Window& window, Range starts) const {
    if (roams()) return Range::of_bits(32);
    if (base_.is_circular() || (site_.kind != Site::Kind::Span && site_.kind != Site::Kind::Stream)) {
      return window.addresses;
    }
    const Range bytes =
        site_.kind == Site::Kind::Span ? span_ : Range{0, isa::lane_count * site_.element_size() - 1};
    return common(window.addresses, {starts.lo + bytes.lo, starts.hi + bytes.hi});
  }

  Range room_in(Range window, Range starts) const {
    // Such tables have their padding in the middle of a line, where no range leaves it out.
    if (site_.last_line_bytes != 0 && window.lo % isa::line_bytes != 0) return nothing;
    if (!base_.is_circular()) return {window.lo - starts.lo, window.hi - starts.hi};
    const isa::Address ring = base_.address & -base_.ring_bytes();
    return window.contains(Range{ring, ring + base_.ring_bytes() - 1}) ? Range::of_bits(64) : nothing;
  }

  /// The largest power of two, up to `limit`, that divides `also` and every step.
  std::int64_t alignment(std::int64_t limit, std::int64_t also) const {
    std::int64_t bits = limit | also | (site_.agen ? 0 : site_.element_size());
    for (int loop = 0; site_.agen && loop < isa::loop_count; ++loop) {
      if (run_.parameters.trips(loop) > 1) bits |= run_.increments[site_.agen->number][loop];
    }
    return bits & -bits;
  }

  bool may_misalign() const {
    const isa::Address start = base_.address + offset_;
    if (site_.kind == Site::Kind::Span) return base_.is_circular() && alignment(64, start) <= span_.hi;
    const bool needs_line = site_.kind == Site::Kind::Bins || site_.tables > 1;
    return needs_line && alignment(isa::line_bytes, start) < isa::line_bytes;
  }

  bool may_be_wide() const {
    const bool is_span = site_.kind == Site::Kind::Span;
    if (!is_span && site_.kind != Site::Kind::Stream) return false;
    const std::int64_t bytes = is_span ? span_.hi - span_.lo + 1 : isa::lane_count * site_.element_size();
    if (bytes + isa::bank_bytes - 1 <= isa::line_bytes) return false;
    const std::int64_t step = alignment(isa::bank_bytes, 0);
    const std::int64_t latest = ((base_.address + offset_ + span_.lo) & (step - 1)) + isa::bank_bytes - step;
    return latest + bytes > isa::line_bytes;
  }

  bool is_marked(const Window& window) const {
    const std::uint8_t* marks = &context_.machine.memory.marks()[window.first_cell];
    return std::memchr(marks, 0, window.addresses.hi + 1 - window.addresses.lo) == nullptr;
  }

  const Context& context_;
  const CommandRun& run_;
  const Site& site_;
  isa::Base base_;
  std::int64_t offset_;
  Range span_;
};

bool stands_apart(std::span<const SitePlan> sites, const SitePlan& site) {
  return std::ranges::none_of(
      sites, [&](const SitePlan& other) { return &other != &site && overlap(other.touched, site.touched); });
}

bool can_be_staged(std::span<const SitePlan> sites, const SitePlan& collat) {
  return !collat.base.is_circular() && collat.window.addresses.contains(collat.base.address) &&
         stands_apart(sites, collat);
}

/// Of the span at a site's present address.
Range elements_ahead(const Context& context, const Site& site, const SitePlan& plan) {
  if (site.kind != Site::Kind::Span) return Range::of(site.type);
  const isa::Address start = plan.base.at(context.run.agens[site.agen->number]);
  const Range bytes = Range::only(start) + site.span(context.run.parameters);
  if (!plan.window.addresses.contains(bytes)) return Range::of(site.type);
  std::optional<Range> range;
  for (isa::Address address = bytes.lo; address < bytes.hi + 1; address += site.element_size()) {
    std::int64_t bits = 0;
    std::memcpy(&bits, context.machine.memory.bytes().data() + plan.window.cell_of(address), 4);
    const Range element = Range::only(base::extend(bits, site.type));
    range = hull(range.value_or(element), element);
  }
  return *range;
}

}  // namespace

Plan::Plan(const Context& context, const Outline& outline, std::span<const Tap> taps) {
  const CommandRun& run = context.run;
  shape.fresh = last_level(run) == Frame::first_level;
  plan_loops(shape, run, outline);
  for (const isa::PReg p : outline.words) shape.words.values[p.number] = run.parameters[p];

  const std::size_t count = outline.sites.size();
  for (std::size_t n = 0; n < count; ++n) {
    SitePlanner(context, outline.sites[n]).plan(sites[n], shape.sites[n], rooms[n]);
  }
  for (std::size_t n = 0; n < count; ++n) {
    const Site& site = outline.sites[n];
    shape.sites[n].staged = site.kind == Site::Kind::Stream && site.writes &&
                            can_be_staged(std::span(sites).first(count), sites[n]);
    shape.sites[n].apart =
        site.kind == Site::Kind::Bins && stands_apart(std::span(sites).first(count), sites[n]);
    if (const auto tap = std::ranges::find(taps, site.statement, &Tap::statement); tap != taps.end()) {
      shape.sites[n].tapped = true;
      shape.sites[n].tapped_lanes = tap->addresses;
    }
  }
}

Window window_around(const Memory& memory, isa::Address address) {
  if (!memory.locate(address)) return {};
  const isa::Address page = address & -isa::Address{Memory::page_bytes};
  Range pages{page, page + Memory::page_bytes - 1};
  while (memory.locate_range(pages.lo - 1, pages.lo + 1)) pages.lo -= Memory::page_bytes;
  while (memory.locate_range(pages.hi, pages.hi + 2)) pages.hi += Memory::page_bytes;
  return window_of(memory, pages);
}

Range observe(const Context& context, const Outline& outline, const Plan& plan, Fact fact) {
  const isa::Parameters& parameters = context.run.parameters;
  if (fact.index < Fact::first_register) {
    return Range::only(static_cast<std::int16_t>(parameters.values[fact.index]));
  }
  if (fact.index < Fact::first_counter) {
    const auto [lo, hi] = std::ranges::minmax(context.machine.vectors[fact.index - Fact::first_register]);
    return {lo, hi};
  }
  if (fact.index < Fact::first_load) return {0, parameters.trips(fact.index - Fact::first_counter) - 1};
  const std::size_t site = fact.index - Fact::first_load;
  return site < outline.sites.size() ? elements_ahead(context, outline.sites[site], plan.sites[site])
                                     : Range{};
}

}  // namespace vcop::emu::jit
