#include "emu/dma/copy.hpp"

#include <algorithm>
#include <vector>

#include "emu/element.hpp"

namespace vcop::emu {
namespace {

class RowCopier {
 public:
  RowCopier(const isa::Program& program, Machine& machine, const Move& move)
      : descriptor_(move.descriptor),
        move_(move),
        memory_(machine.memory),
        source_(machine.frame(program, descriptor_.source.buffer)),
        target_(machine.frame(program, descriptor_.target.buffer)),
        type_(program[descriptor_.target.buffer].type) {}

  void run() {
    const isa::Descriptor& d = descriptor_;
    // A side border repeats one element along a row, and is far quicker to make a whole row at a time.
    const bool spreads = move_.physical_target && d.source.strides[0] == 0 && d.target.strides[0] == d.length;
    const bool is_plain = d.role != isa::Descriptor::Role::Fill && !spreads &&
                          move_.physical_source.has_value() != move_.physical_target.has_value();
    for (std::int64_t j = 0; j < d.counts[1] && !d.is_empty(); ++j) {
      if (is_plain) {
        move_.physical_target ? fetch_plane(j) : drain_plane(j);
        continue;
      }
      for (std::int64_t i = 0; i < (spreads ? 1 : d.counts[0]); ++i) {
        if (move_.physical_target) {
          to_local(d.source.row(i, j), d.target.row(i, j), spreads ? d.counts[0] : 1);
        } else {
          to_frame(d.source.row(i, j), d.target.row(i, j));
        }
      }
    }
  }

 private:
  void fetch_plane(std::int64_t j) const {
    const isa::Descriptor& d = descriptor_;
    const auto first = static_cast<PhysicalAddress>(*move_.physical_target + d.target.row(0, j));
    const SpacedRows rows{d.length, d.counts[0], d.source.strides[0], d.target.strides[0]};
    source_.read(d.source.row(0, j), &memory_.bytes()[first], rows);
    if (!memory_.keeps_marks(first)) return;
    if (rows.host_stride == rows.length) return memory_.mark(first, rows.count * rows.length, true);
    for (std::int64_t i = 0; i < rows.count; ++i) {
      memory_.mark(static_cast<PhysicalAddress>(first + i * rows.host_stride), rows.length, true);
    }
  }

  void drain_plane(std::int64_t j) const {
    const isa::Descriptor& d = descriptor_;
    target_.write(d.target.row(0, j), &memory_.bytes()[*move_.physical_source + d.source.row(0, j)],
                  {d.length, d.counts[0], d.target.strides[0], d.source.strides[0]});
  }

  std::span<std::uint8_t> local(PhysicalAddress physical, std::int64_t offset, std::int64_t length) const {
    return memory_.bytes().subspan(physical + offset, length);
  }

  void to_local(std::int64_t from, std::int64_t to, std::int64_t copies) const {
    const std::span<std::uint8_t> row = local(*move_.physical_target, to, descriptor_.length * copies);
    std::size_t made = descriptor_.length;
    if (descriptor_.role == isa::Descriptor::Role::Fill) {
      write_element(row.data(), type_, descriptor_.fill);
      made = size_of(type_);
    } else if (move_.physical_source) {
      std::copy_n(local(*move_.physical_source, from, descriptor_.length).begin(), made, row.begin());
    } else {
      source_.read(from, row.first(made));
    }
    repeat_start(row, made);
    memory_.mark(static_cast<PhysicalAddress>(*move_.physical_target + to), row.size(), true);
  }

  void to_frame(std::int64_t from, std::int64_t to) {
    if (descriptor_.role == isa::Descriptor::Role::Fill) {
      staging_.resize(descriptor_.length);
      write_element(staging_.data(), type_, descriptor_.fill);
      repeat_start(staging_, size_of(type_));
      target_.write(to, staging_);
      return;
    }
    for (std::int64_t done = 0; done < descriptor_.length; done += PagedBytes::page_bytes) {
      staging_.resize(std::min(PagedBytes::page_bytes, descriptor_.length - done));
      source_.read(from + done, staging_);
      target_.write(to + done, staging_);
    }
  }

  const isa::Descriptor& descriptor_;
  const Move& move_;
  Memory& memory_;
  const PagedBytes& source_;  ///< empty for an end in local memory
  PagedBytes& target_;
  base::ElementType type_;
  std::vector<std::uint8_t> staging_;
};

}  // namespace

void copy_rows(const isa::Program& program, Machine& machine, const Move& move) {
  RowCopier(program, machine, move).run();
}

}  // namespace vcop::emu
