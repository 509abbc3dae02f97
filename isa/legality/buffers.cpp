// The rules for buffers, frames and views.

#include <algorithm>
#include <bit>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/words.hpp"
#include "isa/legality.hpp"
#include "isa/legality/rules.hpp"

namespace vcop::isa {
namespace {

struct BufferCheck {
  const Program& program;
  const Buffer& buffer;
  Findings findings;

  bool fail(std::string message) const {
    return findings.error("bad-buffer", buffer.span, std::move(message));
  }

  bool shape() const {
    if (buffer.shape.empty() || buffer.shape.size() > max_rank) {
      return fail(
          fmt::format("'{}' has {} dimensions; it may have 1 to 4", buffer.name, buffer.shape.size()));
    }
    if (const std::int64_t least = std::ranges::min(buffer.shape); least < 1) {
      return fail(fmt::format("'{}' has a dimension of {}; each must be at least 1", buffer.name, least));
    }
    if (buffer.tables == 0) return true;
    if (buffer.tables < 0 || buffer.tables > lane_count ||
        !std::has_single_bit(static_cast<unsigned>(buffer.tables))) {
      return fail(fmt::format("there may be 1, 2, 4 or 8 parallel tables, not {}", buffer.tables));
    }
    return buffer.shape.size() == 1 || fail("parallel tables have one dimension: the length of each");
  }

  bool local() const {
    const std::optional<Region> region = region_at(buffer.address);
    if (!region || buffer.end() > info(*region).end()) {
      return fail(fmt::format("the {} bytes of '{}', at {:#x}, do not lie in one memory", buffer.bytes(),
                              buffer.name, buffer.address));
    }
    const RegionInfo& memory = info(*region);
    if (!Range{0, buffer.address - memory.start}.contains(buffer.slack.before) ||
        !Range{0, memory.end() - buffer.end()}.contains(buffer.slack.after)) {
      return fail(fmt::format("the slack of '{}' does not lie in {}", buffer.name, memory.name));
    }
    if (buffer.scratch && buffer.slack != Slack()) return fail("a scratch buffer cannot have slack");
    if (buffer.state && (region != Region::Wbuf || buffer.scratch)) {
      return fail("only a frame, or a buffer in WBUF that is not scratch, can be state");
    }
    if (!buffer.circular) return true;
    if (buffer.bytes() < 1024 || !std::has_single_bit(static_cast<std::uint64_t>(buffer.bytes()))) {
      return fail(fmt::format("a circular buffer has 1, 2, 4, 8, 16 or 32 KB, and '{}' has {} bytes",
                              buffer.name, buffer.bytes()));
    }
    return buffer.address % buffer.bytes() == 0 ||
           fail(fmt::format("a circular buffer starts on a multiple of its size, {} bytes", buffer.bytes()));
  }

  bool external() const {
    if (buffer.circular || buffer.tables != 0) {
      return fail("only a local buffer can be circular, or hold tables");
    }
    if (buffer.slack != Slack()) return fail("only a local buffer can have slack");
    if (buffer.kind == Buffer::Kind::Frame) return true;
    if (buffer.state) return fail("a view cannot be state; mark its frame");
    const auto frame = static_cast<std::size_t>(buffer.frame);
    if (std::cmp_greater_equal(frame, &buffer - program.buffers.data()) ||
        program.buffers[frame].kind != Buffer::Kind::Frame || program.buffers[frame].type != buffer.type) {
      return fail(fmt::format("the view '{}' needs a frame of its own type", buffer.name));
    }
    const Buffer& shown = program.buffers[frame];
    return shown.element_count() == buffer.element_count() ||
           fail(fmt::format("the view '{}' has {} elements, but its frame '{}' has {}", buffer.name,
                            buffer.element_count(), shown.name, shown.element_count()));
  }

  bool attachments() const {
    if (buffer.kind != Buffer::Kind::Frame && (buffer.secure || buffer.ddr_address)) {
      return findings.malformed(buffer.span, "only a frame can be secure, or have an address in DDR");
    }
    if (buffer.ddr_address && !Range{0, ddr_size - buffer.bytes()}.contains(*buffer.ddr_address)) {
      return fail(fmt::format("the {} bytes of '{}', at {:#x}, do not lie in the 4 GB of DDR", buffer.bytes(),
                              buffer.name, *buffer.ddr_address));
    }
    if (buffer.length && !exists(program, *buffer.length)) {
      return findings.malformed(buffer.span, fmt::format("the length of '{}' is in no buffer", buffer.name));
    }
    if (buffer.ddr_address.value_or(0) % size_of(buffer.type) != 0) {
      return fail(fmt::format("'{}' must start on a multiple of its element's {} bytes", buffer.name,
                              size_of(buffer.type)));
    }
    const auto bytes = static_cast<std::int64_t>(buffer.contents.size());
    const int element = size_of(buffer.type);
    const bool one_table = buffer.tables != 0 && bytes == buffer.pitch();
    return bytes == 0 || bytes == element || one_table || bytes == buffer.element_count() * element ||
           findings.malformed(buffer.span,
                              fmt::format("the initial contents of '{}' do not fill it", buffer.name));
  }
};

/// Frames that `at:` places are still arrays of their own, so no two may share a byte.
void check_placed_frames(std::vector<const Buffer*> placed, Findings findings) {
  std::ranges::stable_sort(placed, {}, &Buffer::ddr_address);
  for (std::size_t n = 1; n < placed.size(); ++n) {
    const Buffer& below = *placed[n - 1];
    if (*below.ddr_address + below.bytes() <= *placed[n]->ddr_address) continue;
    findings.error("bad-buffer", placed[n]->span,
                   fmt::format("'{}' overlaps '{}', which ends at {:#x}", placed[n]->name, below.name,
                               *below.ddr_address + below.bytes()),
                   {{"for another shape of the same bytes, use .view"}});
  }
}

}  // namespace

void check_buffers(const Program& program, base::Diagnostics& found) {
  const Findings findings{program.source, found};
  std::set<std::string_view> names;
  std::int64_t frame_bytes = 0;
  std::vector<const Buffer*> placed;
  for (const Buffer& buffer : program.buffers) {
    if (!base::is_identifier(buffer.name) || !names.insert(buffer.name).second) {
      findings.malformed(buffer.span, "a buffer's name is not a name, or is used twice");
      continue;
    }
    const BufferCheck check{program, buffer, findings};
    const bool sound =
        check.shape() && (buffer.is_local() ? check.local() : check.external()) && check.attachments();
    if (!sound || buffer.kind != Buffer::Kind::Frame) continue;
    if (buffer.ddr_address) placed.push_back(&buffer);
    frame_bytes += buffer.bytes();
    if (frame_bytes > max_frame_bytes) {
      findings.error("too-large", buffer.span,
                     fmt::format("with '{}', the frames take more than the limit of 1 GB", buffer.name));
      return;
    }
  }
  check_placed_frames(std::move(placed), findings);
}

}  // namespace vcop::isa
