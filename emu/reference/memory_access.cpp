#include "emu/reference/memory_access.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include <fmt/format.h>

#include "emu/element.hpp"
#include "emu/timing/access_timer.hpp"
#include "emu/used_lanes.hpp"
#include "isa/names.hpp"

namespace vcop::emu::reference {
namespace {

void for_each_enabled(const Access& access, auto visit) {
  if (access.enabled == 0xFF) {
#pragma GCC unroll 8
    for (int e = 0; e < isa::lane_count; ++e) visit(e);
    return;
  }
  for (unsigned left = access.enabled; left != 0; left &= left - 1) visit(std::countr_zero(left));
}

bool crosses_ring_end(const isa::Base& base, isa::Address first, int bytes) {
  return first + bytes > (base.address | (base.ring_bytes() - 1)) + 1;
}

}  // namespace

std::optional<int> MemoryAccess::find_element(auto is_bad) const {
  return access.find([&](int e) { return is_bad(access.addresses[e]); });
}

bool MemoryAccess::admit_consecutive(const isa::Base& base) {
  first_ = access.start;
  end_ = access.start + access.span;
  if (!base.is_circular() || !crosses_ring_end(base, access.start, access.span)) return check_extent();
  context_.fault(
      statement_, "misaligned",
      fmt::format("this access of {} bytes crosses the end of a circular buffer of {}", access.span,
                  base.ring_bytes()),
      {.address = access.start, .hint = "keep the base and the strides multiples of the access's size"});
  return false;
}

bool MemoryAccess::check_ring_elements(const isa::Base& base) const {
  if (!base.is_circular()) return true;
  const int size = size_of(access.type);
  const auto split =
      find_element([&](isa::Address address) { return crosses_ring_end(base, address, size); });
  if (!split) return true;
  context_.fault(statement_, "misaligned",
                 fmt::format("an element of {} bytes crosses the end of a circular buffer of {}", size,
                             base.ring_bytes()),
                 detail_of(access, *split, "keep each address a multiple of the element's size"));
  return false;
}

bool MemoryAccess::admit_elements(const isa::Base& base) {
  find_extent();
  return check_ring_elements(base) && check_extent();
}

bool MemoryAccess::check_extent() {
  if (!check_bounds() || !check_mapping()) return false;
  if (access.is_wide()) warn_of_width();
  return true;
}

void MemoryAccess::warn_of_width() const {
  if (!context_.log.wants(statement_, base::Warning::WideAccess)) return;
  const isa::Address words = ((access.start & 3) + access.span + 3) / isa::bank_bytes;
  context_.warn(
      statement_, base::Warning::WideAccess,
      fmt::format("this access covers {} aligned words, and silicon moves at most 8", words),
      {.address = access.start,
       .hint = access.span > isa::line_bytes ? "split it into two accesses" : "start it on a multiple of 4"});
}

bool MemoryAccess::admit_table(const isa::Base& base, int tables, int points, const isa::Lanes& indices) {
  if (!check_ring_elements(base)) return false;
  find_extent();
  const isa::Buffer* table = buffer();
  if (table == nullptr) return check_mapping();

  // The padding of the last line counts as outside, where the instruction sees the tables as they are
  // declared.
  const bool as_declared = table->tables == tables && table->slack == isa::Slack{};
  const isa::Address begin = table->reserved_begin();
  const isa::Address end = table->reserved_end();
  const isa::Address safe_end = as_declared ? end - isa::line_bytes : end;
  if (first_ >= begin && end_ <= safe_end) return check_mapping();
  const auto stray = find_element([&](isa::Address address) {
    const isa::Address last = address + size_of(access.type) - 1;
    return address < begin || last >= end || (as_declared && !table->index_at(last - table->address));
  });
  if (!stray) return check_mapping();

  const bool is_bin = context_.run.command->kind == isa::CommandKind::Hist;
  const std::int64_t entries =
      (as_declared ? table->pitch() : table->bytes() / tables) / size_of(access.type);
  const int lane = *stray / points;
  std::string message =
      fmt::format("{} {} is outside '{}', whose {} are 0 to {}", is_bin ? "bin" : "index",
                  indices[lane] + *stray % points, table->name, is_bin ? "bins" : "entries", entries - 1);
  const Detail where{lane, access.addresses[*stray],
                     "make the table longer, or limit " +
                         isa::worded_for(*context_.run.command, "V2 with RND_SAT: sat(lo, hi)",
                                         "the index with .saturate(lo, hi)")};
  if (!context_.run.may_pass_bounds) {
    context_.fault(statement_, "out-of-bounds", std::move(message), where);
    return false;
  }
  context_.warn(statement_, is_bin ? base::Warning::OverWrite : base::Warning::OverRead, std::move(message),
                where);
  return check_mapping();
}

void MemoryAccess::find_extent() {
  if (access.enabled == 0) return;
  isa::Address lowest = std::numeric_limits<isa::Address>::max();
  isa::Address highest = std::numeric_limits<isa::Address>::min();
  for_each_enabled(access, [&](int e) {
    lowest = std::min(lowest, access.addresses[e]);
    highest = std::max(highest, access.addresses[e]);
  });
  first_ = lowest;
  end_ = highest + size_of(access.type);
}

bool MemoryAccess::check_bounds() const {
  const isa::Buffer* own = buffer();
  return own == nullptr || (first_ >= own->reserved_begin() && end_ <= own->reserved_end()) ||
         report_bounds();
}

bool MemoryAccess::report_bounds() const {
  const bool faults = access.is_store && !context_.run.may_pass_bounds;
  const base::Warning warning = access.is_store ? base::Warning::OverWrite : base::Warning::OverRead;
  if (!faults && !context_.log.wants(statement_, warning)) return true;
  const isa::Buffer* own = buffer();
  const isa::Address last_start = own->reserved_end() - size_of(access.type);
  const auto stray = find_element(
      [&](isa::Address address) { return address < own->reserved_begin() || address > last_start; });
  if (!stray || *stray >= used_elements(*context_.run.command, statement_)) return true;

  const isa::Address address = access.addresses[*stray];
  std::string message =
      fmt::format("this {} {} of '{}', which has {} bytes", access.is_store ? "store writes" : "load reads",
                  address < own->address ? "before the start" : "past the end", own->name, own->bytes());
  const std::optional<isa::BufferId> other = context_.program.buffer_at(address);
  const std::string hint =
      other && other != statement_.buffer ? "that is " + context_.program.describe(address) : "";
  if (faults) {
    context_.fault(statement_, "out-of-bounds", std::move(message), detail_of(access, *stray, hint));
  } else {
    context_.warn(statement_, warning, std::move(message), detail_of(access, *stray, hint));
  }
  return !faults;
}

bool MemoryAccess::check_mapping() {
  const PhysicalAddress physical = context_.machine.memory.locate(first_).value_or(-1);
  is_in_one_page_ = physical >= 0 && physical % Memory::page_bytes + (end_ - first_) <= Memory::page_bytes;
  to_physical_ = physical - first_;
  return is_in_one_page_ || check_each_mapping();
}

bool MemoryAccess::check_each_mapping() const {
  const Memory& memory = context_.machine.memory;
  const int last = size_of(access.type) - 1;
  const auto stray =
      find_element([&](isa::Address a) { return !memory.locate(a) || !memory.locate(a + last); });
  if (!stray) return true;
  const isa::Address first = access.addresses[*stray];
  const Refusal refusal = memory.refusal(memory.locate(first) ? first + last : first, isa::Owner::Vcop);
  context_.fault(statement_, refusal.name, refusal.message, detail_of(access, *stray, refusal.hint));
  return false;
}

PhysicalAddress MemoryAccess::physical_of(isa::Address address) const {
  return is_in_one_page_ ? static_cast<PhysicalAddress>(address + to_physical_)
                         : *context_.machine.memory.locate(address);
}

void MemoryAccess::warn_of_bank_conflict() const {
  unsigned banks = 0;
  const auto second = find_element([&](isa::Address address) {
    const unsigned before = std::exchange(banks, banks | 1U << isa::bank_of(address));
    return banks == before;
  });
  if (!second || !context_.log.wants(statement_, base::Warning::BankConflict)) return;
  const int bank = isa::bank_of(access.addresses[*second]);
  const int first = *find_element([&](isa::Address address) { return isa::bank_of(address) == bank; });
  context_.warn(statement_, base::Warning::BankConflict,
                fmt::format("lanes {} and {} both write to bank {}, and {} needs a bank for each", first,
                            *second, bank, isa::worded_for(*context_.run.command, "PDDA", "p_scatter")),
                detail_of(access, *second,
                          "the bank is (address / 4) % 8; spread the lanes, or use " +
                              isa::worded_for(*context_.run.command, "SDDA", "s_scatter")));
}

void MemoryAccess::warn_of_unset_bins() const {
  const auto marks = context_.machine.memory.marks();
  const auto unset = find_element([&](isa::Address address) {
    for (int byte = 0; byte < size_of(access.type); ++byte) {
      if (marks[physical_of(address + byte)] == 0) return true;
    }
    return false;
  });
  if (!unset || !context_.log.wants(statement_, base::Warning::UninitBins)) return;
  context_.warn(statement_, base::Warning::UninitBins, "this histogram adds to a bin that nothing has set",
                detail_of(access, *unset,
                          "silicon does not clear bins: store zeros first, or " +
                              isa::worded_for(*context_.run.command, "declare the buffer with '= 0'",
                                              "give the buffer zeros")));
}

void MemoryAccess::read() {
  const auto bytes = context_.machine.memory.bytes();
  if (is_in_one_page_) {
    with_host_type(access.type, [&, to_physical = to_physical_](auto element) {
      for_each_enabled(access, [&](int e) {
        access.values[e] = read_as(element, &bytes[access.addresses[e] + to_physical]);
      });
    });
    return;
  }
  // An element may then straddle two memories.
  for_each_enabled(access, [&](int e) {
    std::array<std::uint8_t, 4> element{};
    for (int byte = 0; byte < size_of(access.type); ++byte) {
      element[byte] = bytes[physical_of(access.addresses[e] + byte)];
    }
    access.values[e] = read_element(element.data(), access.type);
  });
}

void MemoryAccess::announce() const {
  for (Observer* observer : context_.observers) observer->accessing(context_, statement_, access);
  if (context_.timer != nullptr) context_.timer->access(context_.run.next, access);
}

void MemoryAccess::write() const {
  const auto bytes = context_.machine.memory.bytes();
  const auto marks = context_.machine.memory.marks();
  if (is_in_one_page_) {
    with_host_type(access.type, [&, to_physical = to_physical_](auto element) {
      for_each_enabled(access, [&](int e) {
        const isa::Address physical = access.addresses[e] + to_physical;
        std::memcpy(&bytes[physical], &access.values[e], sizeof element);
        std::memset(&marks[physical], 1, sizeof element);
      });
    });
    return;
  }
  for_each_enabled(access, [&](int e) {
    for (int byte = 0; byte < size_of(access.type); ++byte) {
      const PhysicalAddress physical = physical_of(access.addresses[e] + byte);
      bytes[physical] = static_cast<std::uint8_t>(access.values[e] >> 8 * byte);
      marks[physical] = 1;
    }
  });
}

}  // namespace vcop::emu::reference
