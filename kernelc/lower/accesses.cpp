#include "kernelc/lower/accesses.hpp"

#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "kernelc/lower/distributions.hpp"
#include "kernelc/lower/round_sat.hpp"
#include "kernelc/lower/tables.hpp"

namespace vcop::kernelc {
namespace {

using Node = ast::Expression::Kind;

int circular_code(const ast::Expression* ring) {
  if (ring == nullptr) return 0;
  for (int code = 1; code <= isa::Base::max_circular_code; ++code) {
    if (ring->text == fmt::format("CIRC_{}K", isa::Base{0, code}.ring_bytes() / 1024)) return code;
  }
  base::fail("operand", ring->span,
             "a ring is CIRC_1K, CIRC_2K, CIRC_4K, CIRC_8K, CIRC_16K or CIRC_32K, not {}", ring->text);
}

bool has_method(const AccessSyntax& access, std::string_view name) {
  return access.method != nullptr && access.method->text == name;
}

void refuse_method(const AccessSyntax& access) {
  if (access.method == nullptr) return;
  base::fail("operand", access.method->span, "{}() is the distribution, so the access takes no method",
             access.index->text);
}

/// The one or two vectors of a load or a store, as its distribution asks.
std::pair<ir::VectorId, std::optional<ir::VectorId>> moved_vectors(const ast::Expression& vectors,
                                                                   bool is_pair, std::string_view role,
                                                                   std::string_view pair_form, Scope& scope) {
  if (is_pair != (vectors.kind == Node::Pair)) {
    throw base::Error(
        "operand", vectors.span,
        is_pair ? "this access moves a pair of vectors" : "this access moves one vector, not a pair",
        {fmt::format("a pair is written: {}", pair_form)});
  }
  if (!is_pair) return {scope.vector(vectors, role), std::nullopt};
  const ir::VectorId first = scope.vector(vectors[0], role);
  const ir::VectorId second = scope.vector(vectors[1], role);
  if (first == second) {
    base::fail("operand", vectors.span, "the vectors of a pair must differ, and both are {}",
               scope.quote(first));
  }
  return {first, second};
}

void check_load_depth(const Address& address, base::Span span, const CommandBuilder& command) {
  const int loop = command.position.loop();
  if (command.marker() || loop <= address.innermost_loop()) return;
  const std::string& counter = command.loops[loop]->counter.text;
  throw base::Error(
      "misplaced", span,
      fmt::format("the address '{}' does not move with '{}', so the load must stand outside that loop",
                  address.generator.text, counter),
      {{fmt::format(
            "the machine loads only when the generator moves; to keep the load here, add the term 0 * {}",
            counter),
        address.generator.span}});
}

}  // namespace

std::optional<AccessSyntax> split_access(const ast::Expression& expression) {
  AccessSyntax access;
  const ast::Expression* rest = &expression;
  if (rest->is(Node::Binary, "%") && (*rest)[1].kind == Node::Name && (*rest)[1].text.starts_with("CIRC_")) {
    access.ring = &(*rest)[1];
    rest = &(*rest)[0];
  }
  if (rest->kind == Node::Method) {
    access.method = rest;
    rest = &(*rest)[0];
  }
  if (rest->kind != Node::Index) return std::nullopt;
  access.base = &(*rest)[0];
  access.index = &(*rest)[1];
  return access;
}

void AccessLowering::assign_generator(const ast::Assignment& assignment, CommandBuilder& command) {
  const auto& [target, op, value] = assignment;
  std::optional<GeneratorValue>& held = generators_[scope_.find(target)->index];
  held.reset();
  if (op != "=") {
    throw base::Error("bad-address", target.span, fmt::format("a generator cannot be changed with '{}'", op),
                      {"give its whole address, as in g = y * pitch + x * 8"});
  }
  held = {lower_address(target, value, context_), command.index(), assignments_++};
  command.count_generator(target.span);
}

bool AccessLowering::moves_vectors(const AccessSyntax& access) {
  const ast::Expression& index = *access.index;
  if (index.kind == Node::Name && access.method != nullptr && !scope_.find(index)) scope_.fail_unknown(index);
  return scope_.is(index, Symbol::Kind::Generator) || index.is(Node::Call, "expand") ||
         index.is(Node::Call, "collate");
}

void AccessLowering::load(const ast::Expression& target, const AccessSyntax& access, base::Span span,
                          CommandBuilder& command) {
  if (access.index->is(Node::Call, "expand")) return expand(target, access, span, command);
  if (access.index->kind == Node::Call) {
    base::fail("operand", access.index->span,
               "collate() is for stores; a load unpacks a stream with expand()");
  }
  if (has_method(access, "lookup") || has_method(access, "hist_update")) {
    return table_access(target, access, span, command);
  }
  plain_load(target, access, span, command);
}

void AccessLowering::plain_load(const ast::Expression& target, const AccessSyntax& access, base::Span span,
                                CommandBuilder& command) {
  ir::Load load{.loops_out = command.position.loops_out()};
  if (has_method(access, "dist")) load.instruction.pattern = request_pattern(*access.method, command);
  const auto [pointer, address, agen, base] = operand(access, command);
  load.instruction.type = pointer.type;
  load.instruction.distribution = load_distribution(access.method, pointer.type, command.marker());
  load.instruction.base = base;
  load.instruction.agen = agen;
  std::tie(load.target, load.second) =
      moved_vectors(target, load.instruction.distribution == isa::LoadDistribution::Dintrlv,
                    "a load's target", "(v, w) = base[g].deinterleave()", scope_);
  check_load_depth(*address, span, command);
  command.add({load, span, pointer.parameter});
  if (has_method(access, "weight_load")) command.loaded_weight = load.target;
  command.note_access({false, pointer, *address, load.target, command.position.loop(), false, span});
}

isa::PReg AccessLowering::request_pattern(const ast::Expression& method, CommandBuilder& command) {
  constexpr isa::Range nibble{0, 15};
  constexpr std::string_view what = "the element for a lane of dist()";
  const bool is_list = method.operands.size() == 2;
  if (!is_list) {
    expect_arguments(method, isa::lane_count, "dist(c0, c1, c2, c3, c4, c5, c6, c7), or dist(list)");
  }
  const std::vector<Scalar> listed =
      is_list ? context_.scalars.elements(method[1], isa::lane_count) : std::vector<Scalar>();
  isa::Formula pattern = 0;
  for (int lane = 0; lane < isa::lane_count; ++lane) {
    const ast::Expression& given = method[is_list ? 1 : 1 + lane];
    const isa::Formula element = is_list ? listed[lane].value : context_.scalars.constant(given, what);
    pattern = pattern | element.within(nibble, what, given.span) << 4 * lane;
  }
  if (!is_list) pattern = pattern.evaluate({});
  return command.block.request({ParameterRequest::Use::Pattern,
                                is_list ? canonical_text(method[1]) : std::to_string(pattern.evaluate({})),
                                halves(pattern), method.span});
}

void AccessLowering::table_access(const ast::Expression& target, const AccessSyntax& access, base::Span span,
                                  CommandBuilder& command) {
  const ast::Expression& method = *access.method;
  const bool is_lookup = method.text == "lookup";
  const Marker& marker =
      expect_marker(is_lookup ? Marker::Kind::Lookup : Marker::Kind::Histogram, method, command);
  expect_arguments(method, is_lookup ? 1 : 2,
                   is_lookup ? "y = table[g].lookup(x)" : "y = bins[g].hist_update(x, weight)");
  const Modifiers modifiers = split_modifiers(method[1]);
  if (modifiers.predicate != nullptr) {
    base::fail("operand", modifiers.predicate->span,
               "an index may be rounded and saturated, but has no predicate");
  }
  const ir::VectorId index = scope_.vector(*modifiers.subject, "an index");
  const ir::VectorId result = scope_.vector(target, "a result");
  const auto [pointer, address, agen, base] = operand(access, command);
  const isa::PReg round_sat = request_round_sat(
      modifiers, pointer.type, is_lookup ? Saturated::LookupIndex : Saturated::HistogramIndex, command.block,
      context_);
  const auto tables = static_cast<std::uint8_t>(marker.tables);
  if (is_lookup) {
    const isa::TableLoad instruction{pointer.type, tables, static_cast<std::uint8_t>(marker.points),
                                     base,         agen,   round_sat};
    command.add({ir::Lookup{instruction, index, result}, span, pointer.parameter});
  } else {
    const isa::HistLoad instruction{pointer.type, tables, base, agen, round_sat};
    command.add({ir::HistogramUpdate{instruction, index, scope_.vector(method[2], "a weight"), result}, span,
                 pointer.parameter});
  }
}

void AccessLowering::expand(const ast::Expression& target, const AccessSyntax& access, base::Span span,
                            CommandBuilder& command) {
  expect_marker(Marker::Kind::Expand, *access.index, command);
  expect_arguments(*access.index, 1, "y = stream[expand(x)]");
  refuse_method(access);
  const Operand stream = operand(access, command);
  const ir::VectorId flags = scope_.vector((*access.index)[0], "the argument of expand");
  command.add({ir::Lookup{isa::ExpandLoad{stream.pointer.type, stream.base}, flags,
                          scope_.vector(target, "a result")},
               span, stream.pointer.parameter});
  note_stream(stream.pointer, span);
}

void AccessLowering::store(const AccessSyntax& access, const ast::Expression& value, base::Span span,
                           CommandBuilder& command) {
  const bool collates = access.index->is(Node::Call, "collate");
  if (!collates && !scope_.is(*access.index, Symbol::Kind::Generator)) {
    if (access.index->kind == Node::Name && !scope_.find(*access.index)) scope_.fail_unknown(*access.index);
    throw base::Error(
        "operand", access.index->span,
        fmt::format("a store needs a generator's name in its [ ], and {} is not one", quote(*access.index)),
        {"declare one, as in '__agen g = i * 16;'; a constant offset belongs in the base, as in (p + 2)[g]"});
  }
  const Position& at = command.position;
  const auto [pointer, address, agen, base] = operand(access, command);
  const Modifiers modifiers = split_modifiers(value);
  ir::Store store{{.type = pointer.type,
                   .when = command.marker() ? isa::Condition::Always : at.last_iteration(),
                   .base = base,
                   .agen = agen}};
  isa::StoreDistribution& distribution = store.instruction.distribution;
  distribution = collates ? isa::StoreDistribution::Collat
                          : store_distribution(access.method, pointer.type, command.marker());
  std::tie(store.source, store.second) =
      moved_vectors(*modifiers.subject, distribution == isa::StoreDistribution::Intrlv, "what a store takes",
                    "base[g].interleave() = (v, w)", scope_);
  if (modifiers.predicate != nullptr) {
    if (collates || store.second) {
      base::fail("operand", modifiers.predicate->span, "a store with {} takes no predicate{}",
                 collates ? "collate()" : "interleave()", collates ? " but that of collate()" : "");
    }
    store.predicate = scope_.vector(*modifiers.predicate, "a predicate");
  }
  if (collates) {
    expect_arguments(*access.index, 1, "base[collate(p)] = v");
    refuse_method(access);
    store.predicate = scope_.vector((*access.index)[0], "a predicate");
  } else if (isa::is_scatter(distribution)) {
    store.offsets = scope_.vector((*access.method)[1], "a scatter's offsets");
  }
  store.instruction.round_sat =
      request_round_sat(modifiers, pointer.type, Saturated::Store, command.block, context_);
  command.add({store, span, pointer.parameter});
  if (collates) return note_stream(pointer, span);
  if (command.marker()) {
    compare_lanes_with_host(*command.marker(),
                            has_method(access, "table_npt") || has_method(access, "table_skip"), span,
                            context_.reporter);
  }
  if (!store.offsets) {
    command.note_access({true, pointer, *address, store.source, at.loop(),
                         !at.is_innermost() && !at.is_after && !command.marker(), span});
  }
}

AccessLowering::Operand AccessLowering::operand(const AccessSyntax& access, CommandBuilder& command) {
  Operand result{context_.scalars.vector_pointer(*access.base)};
  isa::Formula& offset = result.pointer.offset;
  std::string text = canonical_text(*access.base);
  if (access.index->kind == Node::Name) {
    const GeneratorValue& value = generator(*access.index, command);
    result.address = &value.address;
    result.agen = command.use_generator(value, access.index->span);
    if (const std::optional<SpelledScalar>& stride = value.address.repeat_stride) {
      offset = offset + isa::Formula::leaf(isa::on_repeat) * stride->scalar.value;
      text += " in steps of " + stride->text;
    }
  }
  isa::Formula word = offset.is(0) ? result.pointer.address : result.pointer.address + offset;
  if (const int code = circular_code(access.ring); code != 0) {
    word = word + isa::Base{0, code}.encode();
    text += " % " + access.ring->text;
  }
  result.base =
      command.block.request({ParameterRequest::Use::Base, std::move(text), halves(word), access.base->span});
  return result;
}

const GeneratorValue& AccessLowering::generator(const ast::Expression& name, const CommandBuilder& command) {
  const auto found = generators_.find(scope_.find(name)->index);
  if (found == generators_.end() && !scope_.is_incomplete()) {
    throw base::Error("bad-address", name.span,
                      fmt::format("the generator '{}' has no address yet", name.text),
                      {fmt::format("assign one before the access, as in '{} = i * 16;'", name.text)});
  }
  if (found == generators_.end() || !found->second) throw base::FollowOn{};
  const GeneratorValue& value = *found->second;
  if (value.command == command.index() || value.address.is_zero) return value;
  if (scope_.is_incomplete()) throw base::FollowOn{};
  throw base::Error("bad-address", name.span,
                    fmt::format("the address of '{}' belongs to an earlier nest", name.text),
                    {{"only a 0 serves later nests; assign the generator again in this one",
                      value.address.generator.span}});
}

void AccessLowering::rewind_stream(const ast::Expression& base) {
  const ast::Expression* pointer = &base;
  while (pointer->kind == Node::Binary) pointer = &(*pointer)[0];
  advanced_streams_.erase(canonical_text(*pointer));
  if (repeats_) rewound_each_repeat_.insert(canonical_text(*pointer));
}

void AccessLowering::set_repeats(std::optional<isa::Formula> repeats) {
  repeats_ = std::move(repeats);
  rewound_each_repeat_.clear();
}

void AccessLowering::note_stream(const VectorPointer& pointer, base::Span span) {
  // A pointer with an offset is a new object on the host each time that it is written.
  if (!pointer.offset.is(0)) return;
  isa::Formula goes_on = !advanced_streams_.insert(pointer.text).second;
  if (repeats_ && !pointer.address.depends_on(isa::on_repeat) &&
      !rewound_each_repeat_.contains(pointer.text)) {
    goes_on = either(goes_on, greater(*repeats_, 1));
  }
  context_.checks.warn_if(goes_on, base::Warning::HostDiffers, span,
                          Message() << "the machine starts again at '" << pointer.text
                                    << "', but TI's host emulation goes on from the last position",
                          "each store, nest and repeat starts at its base; a marker just before the nest "
                          "makes the host do so too");
}

}  // namespace vcop::kernelc
