#include "driver/kernel/buffers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/words.hpp"

namespace vcop::driver {
namespace {

/// A flat buffer has no rows. This many elements stand for one, since kernels round their counts up to at
/// most that.
constexpr std::int64_t flat_row_elements = 64;

/// Data that no buffer can take gets a flat one, and the run then says what is wrong with it.
base::Shape shape_of(const io::Data& data, base::ElementType type) {
  if (const std::optional<base::Shape> list = io::shape_for_rank(data, 1, type)) return *list;
  const base::Shape& shape = data.array.shape();
  if (data.array.size() != 0 && !shape.empty() && shape.size() <= isa::max_rank) return shape;
  return {std::max<std::int64_t>(static_cast<std::int64_t>(data.array.size()), 1)};
}

/// Empty if the caller has not told it in any way.
base::Shape given_shape(const isa::Buffer& buffer, const KernelRequest& request, const Inputs& inputs,
                        const Inputs& expected) {
  if (const auto shape = request.shapes.find(buffer.name); shape != request.shapes.end()) {
    const base::Shape& dimensions = shape->second;
    if (!dimensions.empty() && dimensions.size() <= isa::max_rank && std::ranges::min(dimensions) > 0) {
      return dimensions;
    }
    base::fail("bad-buffer", buffer.span,
               "'{}' cannot have the shape {}: a shape is 1 to {} positive numbers", buffer.name,
               base::format_shape(dimensions), isa::max_rank);
  }
  for (const Inputs* files : {&inputs, &expected}) {
    if (const auto data = files->find(buffer.name); data != files->end()) {
      return shape_of(data->second, buffer.type);
    }
  }
  return {};
}

/// As many elements as the addresses reach, shaped like the first of `models` that has as many.
base::Shape shape_from_reach(const isa::Buffer& buffer, const SurveyedPointer& pointer,
                             const std::vector<base::Shape>& models) {
  isa::Address end = 1;
  for (const PointerUse& use : pointer.uses) {
    if (!use.reach) {
      throw base::Error(
          missing_shape_error, use.span,
          fmt::format("the size of '{}' is not known, since how far this reaches depends on data",
                      buffer.name),
          {{"give it a shape", base::Remedy{base::Remedy::Kind::SetShape, {buffer.name}}}});
    }
    end = std::max(end, use.reach->end);
  }
  const std::int64_t count = (end - 1) / size_of(buffer.type) + 1;
  const auto model = std::ranges::find(models, count, base::element_count);
  return model != models.end() ? *model : base::Shape{count};
}

/// How far past its data a kernel may reach without a warning: a row, and at least a vector.
std::int64_t row_bytes(const isa::Buffer& buffer) {
  const std::int64_t count = buffer.element_count();
  const std::int64_t row =
      buffer.shape.size() == 1 ? std::min(count, flat_row_elements) : count / buffer.shape[0];
  return std::max<std::int64_t>(row, isa::lane_count) * size_of(buffer.type);
}

/// Warns of the load that reaches furthest, or of the store.
void warn_of_far_reach(const isa::Buffer& buffer, const SurveyedPointer& pointer, bool stores,
                       base::Reporter& reporter) {
  const PointerUse* furthest = nullptr;
  std::int64_t distance = row_bytes(buffer);
  for (const PointerUse& use : pointer.uses) {
    if (!use.reach || use.is_store != stores || use.may_fall_short) continue;
    const std::int64_t outside = std::max(-use.reach->first, use.reach->end - buffer.bytes());
    if (outside <= distance) continue;
    distance = outside;
    furthest = &use;
  }
  if (furthest == nullptr) return;
  reporter.warn(stores ? base::Warning::OverWrite : base::Warning::OverRead, furthest->span,
                fmt::format("this {} up to {} {} of '{}', which is {} {}", stores ? "writes" : "reads",
                            base::counted(distance, "byte"),
                            -furthest->reach->first == distance ? "before the start" : "past the end",
                            buffer.name, name(buffer.type), base::format_shape(buffer.shape)),
                {"that is more than a row, so check the kernel's arguments against the shape"});
}

void add_slack(isa::Buffer& buffer, const SurveyedPointer& pointer, base::Reporter& reporter) {
  for (const PointerUse& use : pointer.uses) {
    if (!use.reach) continue;
    buffer.slack.before = std::max(buffer.slack.before, -use.reach->first);
    buffer.slack.after = std::max(buffer.slack.after, use.reach->end - buffer.bytes());
  }
  for (const bool stores : {false, true}) warn_of_far_reach(buffer, pointer, stores, reporter);
}

isa::Buffer declare_buffer(const isa::Kernel& kernel, const SurveyedPointer& pointer,
                           const Inputs& expected) {
  const isa::KernelParameter& parameter = kernel.parameters[pointer.parameter];
  isa::Buffer buffer{.name = buffer_name(kernel, pointer), .type = parameter.type, .span = parameter.span};
  const bool is_read = !std::ranges::all_of(pointer.uses, &PointerUse::is_store);
  buffer.input = is_read && !pointer.is_written();
  // One that is both written and read may be only the kernel's scratch, which it need not fill.
  buffer.output = pointer.is_written() && (!is_read || pointer.holds_bins || expected.contains(buffer.name));
  // The chip does not clear bins, so its caller does.
  if (pointer.holds_bins) buffer.contents.resize(size_of(buffer.type));
  return buffer;
}

/// Each key of `named` must be the name of one of the buffers.
void check_pointer_names(const auto& named, const isa::Kernel& kernel,
                         const std::vector<isa::Buffer>& buffers, base::Reporter& reporter) {
  const std::vector<std::string> names = base::names_in(buffers, &isa::Buffer::name);
  for (const auto& entry : named) {
    if (std::ranges::count(names, entry.first) != 0) continue;
    reporter.add(
        base::Error("unknown-buffer", kernel.span,
                    fmt::format("'{}' has no vector pointer called {}{}", kernel.name,
                                base::quote(entry.first), base::suggestion(entry.first, names)),
                    {names.empty() ? "it has none" : "its vector pointers are " + base::listed(names)}));
  }
}

}  // namespace

std::string buffer_name(const isa::Kernel& kernel, const SurveyedPointer& pointer) {
  const std::string& name = kernel.parameters[pointer.parameter].name;
  return pointer.item ? fmt::format("{}_{}", name, *pointer.item) : name;
}

std::vector<isa::Buffer> make_buffers(const isa::Kernel& kernel, const Survey& survey,
                                      const KernelRequest& request, const Inputs& inputs,
                                      const Inputs& expected, base::Reporter& reporter) {
  std::vector<isa::Buffer> buffers;
  std::vector<base::Shape> input_shapes;
  for (const SurveyedPointer& pointer : survey.pointers) {
    isa::Buffer& buffer = buffers.emplace_back(declare_buffer(kernel, pointer, expected));
    buffer.shape = given_shape(buffer, request, inputs, expected);
    if (inputs.contains(buffer.name)) input_shapes.push_back(buffer.shape);
  }
  check_pointer_names(request.shapes, kernel, buffers, reporter);
  check_pointer_names(request.places, kernel, buffers, reporter);
  check_pointer_names(inputs, kernel, buffers, reporter);
  check_pointer_names(expected, kernel, buffers, reporter);
  for (std::size_t n = 0; n < buffers.size(); ++n) {
    reporter.attempt([&] {
      if (buffers[n].shape.empty()) {
        buffers[n].shape = shape_from_reach(buffers[n], survey.pointers[n], input_shapes);
      }
      add_slack(buffers[n], survey.pointers[n], reporter);
    });
  }
  return buffers;
}

}  // namespace vcop::driver
