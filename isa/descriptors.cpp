#include "isa/descriptors.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace vcop::isa {
namespace {

/// Along one dimension, the part of a window that lies before the frame, inside it or after it.
struct Stretch {
  std::int64_t count = 0;
  std::int64_t in_frame = 0;  ///< outside the frame, the nearest edge
  std::int64_t in_buffer = 0;
  bool inside = false;
};

/// Inside first, so that the copy comes before the borders.
std::array<Stretch, 3> stretches(const Window& window, int dimension, std::int64_t frame_size) {
  const std::int64_t origin = window.origin[dimension];
  const std::int64_t size = window.shape[dimension];
  const std::int64_t at = window.at[dimension];
  const std::int64_t first = std::clamp<std::int64_t>(-origin, 0, size);
  const std::int64_t end = std::clamp(frame_size - origin, first, size);
  return {{{end - first, origin + first, at + first, true},
           {first, 0, at},
           {size - end, frame_size - 1, at + end}}};
}

struct Axis {
  std::int64_t count = 1;
  std::int64_t frame_stride = 0;
  std::int64_t buffer_stride = 0;
};

/// A box of elements, with its axes from the inside out. Axes that continue one another are merged.
struct Box {
  Descriptor descriptor;  ///< from the frame to the buffer, and without the axes
  std::array<Axis, max_rank> axes{};
  std::size_t rank = 0;  ///< how many of them it has

  void add(const Axis& axis) {
    if (axis.count == 1) return;
    const Axis inner = rank == 0 ? Axis{descriptor.length, 1, 1} : axes[rank - 1];
    const bool continues = axis.frame_stride == inner.count * inner.frame_stride &&
                           axis.buffer_stride == inner.count * inner.buffer_stride;
    if (!continues) {
      axes[rank++] = axis;
    } else {
      (rank == 0 ? descriptor.length : axes[rank - 1].count) *= axis.count;
    }
  }
};

/// A descriptor has two axes, so a box with more becomes one for each step along its shortest axes.
void emit(const Box& whole, std::vector<Descriptor>& list) {
  if (whole.rank <= 2) {
    Descriptor& descriptor = list.emplace_back(whole.descriptor);
    for (std::size_t n = 0; n < whole.rank; ++n) {
      descriptor.counts[n] = whole.axes[n].count;
      descriptor.source.strides[n] = whole.axes[n].frame_stride;
      descriptor.target.strides[n] = whole.axes[n].buffer_stride;
    }
    return;
  }
  Box box = whole;
  const std::span<Axis> axes = std::span(box.axes).first(box.rank--);
  const auto shortest = std::ranges::min_element(axes, {}, &Axis::count);
  const Axis axis = *shortest;
  std::shift_left(shortest, axes.end(), 1);
  for (std::int64_t n = 0; n < axis.count; ++n) {
    emit(box, list);
    box.descriptor.source.offset += axis.frame_stride;
    box.descriptor.target.offset += axis.buffer_stride;
  }
}

/// Cuts a window into boxes that lie wholly inside or wholly outside the frame.
struct Cutter {
  const Transfer& transfer;
  const Window& window;
  Extent frame_shape;
  Extent buffer_shape;
  std::vector<Descriptor>& list;

  /// Whether the window takes just the first index of this dimension and of all before it.
  bool is_flat_from(int dimension) const {
    for (int d = dimension; d >= 0; --d) {
      if (window.shape[d] != 1 || window.origin[d] != 0 || window.at[d] != 0 || frame_shape[d] == 0)
        return false;
    }
    return true;
  }

  /// `box` has the dimensions after `dimension`, and the strides are those of `dimension`. It is used up.
  void cut(Box& box, int dimension, std::int64_t frame_stride, std::int64_t buffer_stride) {
    if (is_flat_from(dimension)) {
      emit(box, list);
      return;
    }
    const auto extend = [&](Box& part, const Stretch& stretch) {
      part.descriptor.source.offset += stretch.in_frame * frame_stride;
      part.descriptor.target.offset += stretch.in_buffer * buffer_stride;
      if (!stretch.inside) {
        part.descriptor.role = transfer.replicate ? Descriptor::Role::Replicate : Descriptor::Role::Fill;
        part.descriptor.fill = transfer.border;
      }
      part.add({stretch.count, stretch.inside ? frame_stride : 0, buffer_stride});
      cut(part, dimension - 1, frame_stride * frame_shape[dimension],
          buffer_stride * buffer_shape[dimension]);
    };
    const std::array<Stretch, 3> parts = stretches(window, dimension, frame_shape[dimension]);
    if (parts[0].count == window.shape[dimension] || transfer.direction == Transfer::Direction::Drain) {
      if (parts[0].count != 0) extend(box, parts[0]);
      return;
    }
    for (const Stretch& stretch : parts) {
      if (stretch.count == 0) continue;
      Box part = box;
      extend(part, stretch);
    }
  }
};

}  // namespace

void cut_into_descriptors(const Program& program, const Transfer& transfer, const Window& window,
                          std::vector<Descriptor>& list) {
  list.clear();
  if (std::ranges::count(window.shape, 0) != 0) return;
  const Buffer& buffer = program[transfer.buffer];
  const int element = size_of(buffer.type);
  Cutter cutter{transfer, window, padded(program[transfer.frame].shape), padded(buffer.shape), list};
  Box box{.descriptor = {.source = {transfer.frame}, .target = {transfer.buffer}, .length = element}};
  cutter.cut(box, max_rank - 1, element, element);
  if (transfer.direction == Transfer::Direction::Drain) {
    for (Descriptor& descriptor : list) std::swap(descriptor.source, descriptor.target);
  }
}

std::vector<Descriptor> descriptors(const Program& program, const Transfer& transfer, std::size_t tile) {
  std::vector<Descriptor> list;
  cut_into_descriptors(program, transfer, transfer.window_at(tile), list);
  return list;
}

}  // namespace vcop::isa
