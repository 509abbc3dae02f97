// The reference engine's checks on an access to memory, and the access itself.
#pragma once

#include <optional>
#include <string>

#include "emu/context.hpp"

namespace vcop::emu::reference {

/// One instruction's access to memory in one iteration: the rules that it must keep, and the bytes that it
/// moves. Each check returns false after a fault.
class MemoryAccess {
 public:
  MemoryAccess(const Context& context, const isa::Statement& statement, base::ElementType type, bool is_store)
      : context_(context), statement_(statement) {
    access.type = type;
    access.is_store = is_store;
  }

  /// The rules for rings, bounds, mapping and width. One of these three must pass before read() or write().
  bool admit_consecutive(const isa::Base& base);
  /// For an access whose elements wrap one by one in a ring.
  bool admit_elements(const isa::Base& base);
  bool admit_table(const isa::Base& base, int tables, int points, const isa::Lanes& indices);

  void warn_of_bank_conflict() const;
  void warn_of_unset_bins() const;

  /// Reads memory into the access's values.
  void read();
  /// Tells the observers and the timer.
  void announce() const;
  void write() const;

  Access access;

 private:
  const isa::Buffer* buffer() const {
    return statement_.buffer ? &context_.program[*statement_.buffer] : nullptr;
  }
  /// The first enabled element for which `is_bad(address)` holds.
  std::optional<int> find_element(auto is_bad) const;
  void find_extent();
  bool check_ring_elements(const isa::Base& base) const;
  bool check_extent();
  bool check_bounds() const;
  bool check_mapping();
  [[gnu::cold]] bool report_bounds() const;
  [[gnu::cold]] bool check_each_mapping() const;
  [[gnu::cold]] void warn_of_width() const;
  PhysicalAddress physical_of(isa::Address address) const;

  const Context& context_;
  const isa::Statement& statement_;
  isa::Address first_ = 0;  ///< the enabled elements lie in [first_, end_)
  isa::Address end_ = 0;
  bool is_in_one_page_ = false;   ///< so that one lookup maps them all
  isa::Address to_physical_ = 0;  ///< what then turns an address into its physical address
};

}  // namespace vcop::emu::reference
