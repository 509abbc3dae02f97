// The rules for DMA, FETCH and DRAIN.

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "isa/legality.hpp"
#include "isa/legality/rules.hpp"
#include "isa/overlap.hpp"

namespace vcop::isa {
namespace {

/// The first of `count` steps from `start` that leaves [lo, hi], if one does.
std::optional<std::int64_t> first_outside(std::int64_t start, std::int64_t stride, std::int64_t count,
                                          std::int64_t lo, std::int64_t hi) {
  if (start < lo || start > hi) return 0;
  if (stride == 0) return std::nullopt;
  const std::int64_t step = (stride > 0 ? hi - start : start - lo) / std::abs(stride) + 1;
  return step < count ? std::optional(step) : std::nullopt;
}

/// Checks one end of a descriptor.
struct EndCheck {
  const Program& program;
  const Dma& dma;
  const Endpoint& end;
  Findings findings;

  bool is_target() const { return &end == &dma.descriptor.target; }

  bool permission() const {
    const Buffer& frame = program[program.storage_of(end.buffer)];
    if (!frame.secure) return true;
    return findings.error(
        "not-permitted", program.source.narrow(dma.span, program[end.buffer].name),
        fmt::format("'{}' is secure, so DMA may not {} it", frame.name, is_target() ? "write" : "read"),
        {{"use FETCH or DRAIN, which the scalar core then does"}});
  }

  void strides() const {
    const Buffer& buffer = program[end.buffer];
    const int element = size_of(buffer.type);
    for (int n = 0; n < 2 && !dma.allowed.contains(base::Warning::DmaStride); ++n) {
      const std::int64_t stride = end.strides[n];
      const bool in_elements =
          element > 1 && buffer.shape.size() > 1 && std::abs(stride) == buffer.shape.back();
      if (dma.descriptor.counts[n] < 2 || (!in_elements && stride % element == 0)) continue;
      const std::string word = fmt::format("{}_STRIDE{}", is_target() ? "DST" : "SRC", n == 0 ? "" : "2");
      const std::string cause =
          in_elements ? fmt::format("which is a row of '{}' counted in elements", buffer.name)
                      : fmt::format("which is not a whole number of the {}-byte elements of '{}'", element,
                                    buffer.name);
      findings.warn(base::Warning::DmaStride, program.source.narrow(dma.span, word),
                    fmt::format("{} is {}, {}", word, stride, cause),
                    {{fmt::format("strides are in bytes: pitch({}) is {}", buffer.name, buffer.pitch())}});
    }
  }

  /// What lies in the bytes [first, last) of local memory, apart from this end's own buffer.
  std::optional<std::string> neighbour(Address first, Address last) const {
    const Buffer* nearest = nullptr;
    for (const Buffer& other : program.buffers) {
      if (!other.is_local() || &other == &program[end.buffer] || other.address >= last ||
          other.end() <= first) {
        continue;
      }
      if (nearest == nullptr || other.address < nearest->address) nearest = &other;
    }
    if (nearest != nullptr) return fmt::format("'{}'", nearest->name);
    for (const Command* command : program.commands()) {
      if (command->block < last && command->block_address(command->runs) > first) {
        return "the parameter blocks";
      }
    }
    return std::nullopt;
  }

  std::string trespass(std::int64_t offset) const {
    const Buffer& buffer = program[end.buffer];
    const std::string_view verb = is_target() ? "overwrite" : "read";
    if (buffer.is_local()) {
      const Address first = buffer.address + offset;
      const Address last = first + dma.descriptor.length;
      const auto hit = offset < 0 ? neighbour(first, std::min(last, buffer.address))
                                  : neighbour(std::max(first, buffer.end()), last);
      if (hit) return fmt::format("{} {}", verb, *hit);
    }
    return fmt::format("{} whatever lies {} it in {}", verb, offset < 0 ? "before" : "after",
                       buffer.is_local() ? name(info(buffer.region()).port) : "DDR");
  }

  bool bounds() const {
    const Descriptor& d = dma.descriptor;
    const Buffer& buffer = program[end.buffer];
    const std::int64_t highest = buffer.bytes() - d.length;
    const auto stray_row = [&](std::int64_t j) {
      return first_outside(end.row(0, j), end.strides[0], d.counts[0], 0, highest);
    };

    std::optional<std::int64_t> j = 0;
    if (!stray_row(0)) {
      const std::int64_t reach = end.strides[0] * (d.counts[0] - 1);
      j = first_outside(end.offset, end.strides[1], d.counts[1], std::max<std::int64_t>(-reach, 0),
                        highest - std::max<std::int64_t>(reach, 0));
      if (!j) return true;
    }
    const std::int64_t i = *stray_row(*j);
    const std::int64_t offset = end.row(i, *j);
    const std::string row =
        d.counts[1] > 1 ? fmt::format("row {} of plane {}", i, *j) : fmt::format("row {}", i);
    return findings.error("dma-bounds", program.source.narrow(dma.span, buffer.name),
                          fmt::format("{} leaves '{}', and would {}", row, buffer.name, trespass(offset)),
                          {{fmt::format("the row covers bytes {} to {}, and '{}' has {} bytes", offset,
                                        offset + d.length - 1, buffer.name, buffer.bytes())}});
  }
};

bool has_32_bit_fields(const Descriptor& d) {
  const auto is_count = [](std::int64_t n) { return fits(n, base::ElementType::U32); };
  const auto is_offset = [](std::int64_t n) { return fits(n, base::ElementType::S32); };
  return std::ranges::all_of(std::array{d.length, d.counts[0], d.counts[1]}, is_count) &&
         std::ranges::all_of(std::array{d.source.offset, d.source.strides[0], d.source.strides[1],
                                        d.target.offset, d.target.strides[0], d.target.strides[1]},
                             is_offset);
}

constexpr bool is_tile_memory(Region region) { return region == Region::IbufLA || region == Region::IbufHA; }

struct TransferCheck {
  const Program& program;
  const Transfer& transfer;
  const TileBlock* block;
  Findings findings;

  bool fail(const Buffer& about, std::string message, std::vector<base::Note> notes = {}) const {
    return findings.error("bad-transfer", program.source.narrow(transfer.span, about.name),
                          std::move(message), std::move(notes));
  }

  bool ends() const {
    if (!exists(program, transfer.frame) || !exists(program, transfer.buffer)) {
      return findings.malformed(transfer.span, "a transfer names a buffer that does not exist");
    }
    const Buffer& frame = program[transfer.frame];
    const Buffer& buffer = program[transfer.buffer];
    if (frame.is_local()) {
      return fail(frame, fmt::format("'{}' is a buffer, where a frame is needed", frame.name));
    }
    if (!buffer.is_local()) {
      return fail(buffer, fmt::format("'{}' is a frame, where a buffer is needed", buffer.name));
    }
    if (size_of(frame.type) != size_of(buffer.type)) {
      return fail(buffer, fmt::format("'{}' is {} and '{}' is {}, but DMA cannot convert elements",
                                      frame.name, name(frame.type), buffer.name, name(buffer.type)));
    }
    if (buffer.tables > 1) {
      return fail(buffer,
                  fmt::format("'{}' holds interleaved tables, which DMA cannot rearrange", buffer.name),
                  {{"transfer a plain buffer, and let a command copy between the two"}});
    }
    if (!fits(transfer.border, buffer.type)) {
      return fail(buffer,
                  fmt::format("the border {} does not fit {}, whose range is {} to {}", transfer.border,
                              name(buffer.type), min_of(buffer.type), max_of(buffer.type)));
    }
    if (block == nullptr || is_tile_memory(buffer.region())) return true;
    return fail(buffer,
                fmt::format("'{}' is in {}, which no transfer may touch inside .tiles", buffer.name,
                            info(buffer.region()).name),
                {{"put it in IBUFL or IBUFH, or move the transfer out of the block"}});
  }

  bool list() const {
    if (!exists(program, *transfer.append_count) || transfer.direction != Transfer::Direction::Drain) {
      return findings.malformed(transfer.span, "an APPEND is no drain, or its count is in no buffer");
    }
    const Buffer& frame = program[transfer.frame];
    const Buffer& buffer = program[transfer.buffer];
    const Buffer& count = program[*transfer.append_count];
    if (!frame.length || program[*frame.length].is_local() ||
        (!frame.length_in_rows && frame.shape.size() > 1)) {
      return fail(frame, fmt::format("'{}' is not a list", frame.name),
                  {{"declare it with rows: and the name of a frame that holds its count"}});
    }
    if (!std::equal(frame.shape.begin() + 1, frame.shape.end(), buffer.shape.begin() + 1,
                    buffer.shape.end())) {
      return fail(buffer,
                  fmt::format("'{}' is {} and '{}' is {}, but their rows must be alike", buffer.name,
                              base::format_shape(buffer.shape), frame.name, base::format_shape(frame.shape)),
                  {{"only the first dimension may differ"}});
    }
    if (count.is_local() && is_tile_memory(count.region())) return true;
    return fail(count, fmt::format("the count '{}' must be a buffer in IBUFL or IBUFH", count.name));
  }

  bool numbers() const {
    Window window = transfer.window;
    bool sound = block != nullptr || transfer.columns.empty();
    for (int slot = 0; slot < Window::slot_count; ++slot) {
      sound = sound && fits(window.slot(slot), base::ElementType::S32);
    }
    sound = sound && transfer.columns.size() <= Window::slot_count;
    for (const Column& column : transfer.columns) {
      sound = sound && column.slot < Window::slot_count && column.values.size() == block->tile_count() &&
              !block->has_late_count();
    }
    for (const LateSlot& late : transfer.late_slots) {
      sound = sound && late.slot < Window::slot_count &&
              FormulaRules{program, block, on_tile | on_frame | on_core}.accept(late.value);
    }
    return sound || findings.malformed(transfer.span, "a transfer's window or tile table is out of range");
  }

  bool window(std::size_t tile) const {
    const Buffer& buffer = program[transfer.buffer];
    const Window w = transfer.window_at(tile);
    const Extent limit = padded(buffer.shape);
    const bool is_empty = std::ranges::count(w.shape, 0) != 0;
    for (int n = 0; n < max_rank; ++n) {
      if (w.shape[n] >= 0 && (is_empty || (w.at[n] >= 0 && w.at[n] + w.shape[n] <= limit[n]))) continue;
      std::vector<base::Note> notes;
      if (block != nullptr) notes.push_back({"in the tile " + block->describe(tile)});
      const int dimension = std::max(n - (max_rank - static_cast<int>(buffer.shape.size())), 0);
      return findings.error("dma-bounds", program.source.narrow(transfer.span, buffer.name),
                            fmt::format("SHAPE {} at {} leaves '{}', whose dimension {} has {} elements",
                                        w.shape[n], w.at[n], buffer.name, dimension, limit[n]),
                            std::move(notes));
    }
    return true;
  }
};

}  // namespace

void check_dma(const Program& program, const Dma& dma, base::Diagnostics& found) {
  const Findings findings{program.source, found};
  const Descriptor& d = dma.descriptor;
  if (!exists(program, d.source.buffer) || !exists(program, d.target.buffer) ||
      d.role != Descriptor::Role::Copy) {
    findings.malformed(dma.span, "a descriptor names a buffer that does not exist, or is no copy");
    return;
  }
  if (!has_32_bit_fields(d)) {
    findings.error("bad-transfer", dma.span, "lengths and counts must fit u32, and offsets and strides s32");
    return;
  }
  if (d.is_empty()) return;
  const EndCheck source{program, dma, d.source, findings};
  const EndCheck target{program, dma, d.target, findings};
  if (!source.permission() || !target.permission()) return;
  source.strides();
  target.strides();
  if (!target.bounds() || !source.bounds()) return;
  const Overlap overlap = find_overlap(program, d);
  if (overlap == Overlap::Rows || overlap == Overlap::Source) {
    found.push_back(diagnose_overlap(program, d, dma.span, overlap, base::Severity::Error));
  }
}

void check_transfer(const Program& program, const Transfer& transfer, const TileBlock* block,
                    base::Diagnostics& found) {
  const TransferCheck check{program, transfer, block, {program.source, found}};
  if (!check.ends() || !check.numbers() || (transfer.append_count && !check.list())) return;
  // The scalar core comes back here once it has worked out a window that depends on data.
  if (!transfer.late_slots.empty()) return;
  const std::size_t tiles = block == nullptr ? 1 : block->tile_count();
  const std::size_t distinct = transfer.columns.empty() ? std::min<std::size_t>(tiles, 1) : tiles;
  for (std::size_t tile = 0; tile < distinct; ++tile) {
    if (!check.window(tile)) return;
  }
}

}  // namespace vcop::isa
