#include "kernelc/lower/round_sat.hpp"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/words.hpp"
#include "kernelc/lower/address.hpp"

namespace vcop::kernelc {
namespace {

using base::ElementType;

struct SaturationBounds {
  SpelledScalar lo;
  SpelledScalar lo_set;
  SpelledScalar hi;
  SpelledScalar hi_set;
  bool has_replacements = false;
};

class SaturationLowering {
 public:
  SaturationLowering(const ast::Expression& method, ElementType type, Saturated what, KernelContext& context)
      : method_(method),
        type_(type),
        what_(what),
        context_(context),
        half_(isa::range_of(is_signed(type) ? ElementType::S16 : ElementType::U16)),
        word_(isa::range_of(is_signed(type) ? ElementType::S32 : ElementType::U32)) {}

  /// Chooses the mode, and returns the request for its bounds.
  ParameterRequest lower(isa::Saturation& mode) {
    const SaturationBounds bounds = read_bounds();
    if (what_ == Saturated::HistogramIndex) {
      warn_of_host_if(greater(bounds.hi_set.scalar.value, max_of(type_)),
                      Message() << "the index may reach " << bounds.hi_set.scalar.value
                                << ", but TI's host emulation cuts it to the type of the bins",
                      "wider bins have room for it on both");
    }
    if (!bounds.has_replacements && bounds.lo.scalar.is_constant() && bounds.hi.scalar.is_constant()) {
      const std::int64_t lo = bounds.lo.scalar.number();
      const std::int64_t hi = bounds.hi.scalar.number();
      if (std::optional<ParameterRequest> request = one_bound(lo, hi, mode)) return *request;
      if (!half_.contains(lo) || !half_.contains(hi)) fail_no_mode(lo, hi);
    }
    mode = isa::Saturation::FourParameter;
    ParameterRequest request{ParameterRequest::Use::Bounds, "", {}, method_.span};
    for (const SpelledScalar* bound : {&bounds.hi, &bounds.hi_set, &bounds.lo, &bounds.lo_set}) {
      request.text += bound->folded_text() + ",";
      request.halfwords.push_back(bound->scalar.value);
      if (bounds.has_replacements || bound == &bounds.hi || bound == &bounds.lo) warn_if_cut(bound->scalar);
    }
    return request;
  }

 private:
  SaturationBounds read_bounds() {
    switch (method_.operands.size() - 1) {
      case 0:
        warn_of_host_if(what_ == Saturated::LookupIndex,
                        Message() << "TI's host emulation makes nonsense of saturate() on a lookup's index",
                        "give the bounds, as in saturate(0, 255)");
        return range_of_bits({Scalar::of(8 * size_of(type_)), ""}, is_signed(type_));
      case 1: return given_bits();
      case 2: {
        const SpelledScalar lo = bound(1, true);
        const SpelledScalar hi = bound(2, false);
        warn_of_host_if(hi.scalar.is_constant() && hi.scalar.number() > max_of(ElementType::S32),
                        Message() << "TI's host emulation makes nonsense of a bound of 2^31 or more",
                        "saturate() gives the range of the pointer's type on both");
        return {lo, lo, hi, hi};
      }
      case 4: return {bound(1, true), bound(2, true), bound(3, true), bound(4, true), true};
      default:
        throw base::Error(
            "operand", method_.span,
            fmt::format("saturate takes 0, 1, 2 or 4 arguments, not {}", method_.operands.size() - 1),
            {"write saturate(), saturate(bits), saturate(lo, hi) or saturate(lo, lo_set, hi, hi_set)"});
    }
  }

  /// Only a constant upper bound can usefully be 2^31 or more, so any other is read as an int.
  SpelledScalar bound(std::size_t operand, bool is_int) {
    const ast::Expression& expression = method_[operand];
    const Scalar value = context_.scalars.scalar(expression);
    return {is_int || !value.is_constant() || has_leading_minus(expression) ? value.as_int() : value,
            canonical_text(expression)};
  }

  SaturationBounds given_bits() {
    const bool has_sign = is_signed(type_) && what_ != Saturated::LookupIndex;
    SpelledScalar bits = bound(1, true);
    const isa::Range allowed{has_sign ? 1 : 0, 32};
    if (bits.scalar.is_constant()) {
      isa::check_range(bits.scalar.number(), allowed, "the number of bits", method_[1].span);
    }
    bits.scalar.value =
        bits.scalar.value.within(allowed, "the number of bits to saturate to", method_[1].span);
    warn_of_host_if(!has_sign && bits.scalar.value.is(32),
                    Message() << "TI's host emulation makes nonsense of saturate(32) for an unsigned type",
                    "saturate() gives the range of the pointer's type on both");
    return range_of_bits(bits, has_sign);
  }

  SaturationBounds range_of_bits(const SpelledScalar& bits, bool has_sign) const {
    const isa::Formula count = isa::Formula(1) << (has_sign ? bits.scalar.value - 1 : bits.scalar.value);
    const auto make = [&](const isa::Formula& value, std::string_view which) {
      return SpelledScalar{
          {value, false, {min_of(ElementType::S32), max_of(ElementType::U32)}, bits.scalar.parts},
          fmt::format("{} {} {}", which, has_sign, bits.text)};
    };
    const SpelledScalar lo = has_sign ? make(0 - count, "least") : SpelledScalar{Scalar::of(0), "0"};
    const SpelledScalar hi = make(count - 1, "most");
    return {lo, lo, hi, hi};
  }

  /// The modes that work the lower bound out from the upper one.
  std::optional<ParameterRequest> one_bound(std::int64_t lo, std::int64_t hi, isa::Saturation& mode) const {
    using enum isa::Saturation;
    const bool is_symmetric = lo == (is_signed(type_) ? -hi : 0);
    if (!word_.contains(hi) || !(is_symmetric || (is_signed(type_) && lo == -hi - 1))) return std::nullopt;
    const bool is_single = half_.contains(hi);
    mode = is_single ? (is_symmetric ? Symmetric : Asymmetric) : (is_symmetric ? Symmetric32 : Asymmetric32);
    return ParameterRequest{ParameterRequest::Use::Bounds, std::to_string(hi),
                            is_single ? std::vector<isa::Formula>{hi} : halves(hi), method_.span};
  }

  [[noreturn]] void fail_no_mode(std::int64_t lo, std::int64_t hi) const {
    throw base::Error(
        "saturation", method_.span,
        fmt::format("no saturation mode holds the bounds {} and {} for {} pointer", lo, hi,
                    is_signed(type_) ? "a signed" : "an unsigned"),
        {fmt::format(
            "any bounds from {} to {} will do; beyond that, only {}, with hi up to {}", half_.lo, half_.hi,
            is_signed(type_) ? "saturate(-hi, hi) or saturate(-hi - 1, hi)" : "saturate(0, hi)", word_.hi)});
  }

  void warn_if_cut(const Scalar& bound) const {
    if (half_.contains(bound.range.lo) && half_.contains(bound.range.hi)) return;
    const isa::Formula cut = bound.value.as(is_signed(type_) ? ElementType::S16 : ElementType::U16);
    warn_of_host_if(outside(bound.value, half_),
                    Message() << "the bound " << bound.value << " is cut to 16 bits, and becomes " << cut,
                    "only two constant bounds can be wider; TI's host emulation keeps any bound whole");
  }

  void warn_of_host_if(const isa::Formula& condition, const Message& message, const char* note) const {
    context_.checks.warn_if(condition, base::Warning::HostDiffers, method_.span, message, note);
  }

  const ast::Expression& method_;
  ElementType type_;
  Saturated what_;
  KernelContext& context_;
  isa::Range half_;  ///< what a parameter holds, with the signedness of the type
  isa::Range word_;  ///< and a pair
};

}  // namespace

void expect_arguments(const ast::Expression& call, std::size_t count, std::string_view form) {
  const std::size_t given = call.operands.size() - (call.kind == ast::Expression::Kind::Method ? 1 : 0);
  if (given == count) return;
  throw base::Error("operand", call.span,
                    fmt::format("{} takes {}, not {}", call.text,
                                base::counted(static_cast<std::int64_t>(count), "argument"), given),
                    {fmt::format("it is written: {}", form)});
}

Modifiers split_modifiers(const ast::Expression& expression) {
  Modifiers result{&expression};
  for (; result.subject->kind == ast::Expression::Kind::Method; result.subject = &(*result.subject)[0]) {
    const ast::Expression& method = *result.subject;
    if (method.text == "predicate") {
      if (&method != &expression) {
        throw base::Error("operand", method.span, "the predicate is the last modifier",
                          {"write v.round(s).saturate().predicate(p)"});
      }
      expect_arguments(method, 1, "v.predicate(p)");
      result.predicate = &method[1];
    } else if (method.text == "saturate") {
      if (std::exchange(result.saturation, &method) != nullptr) {
        base::fail("operand", expression.span, "a value can be saturated only once");
      }
    } else if (method.text == "round" || method.text == "truncate") {
      if (std::exchange(result.rounding, &method) != nullptr) {
        base::fail("operand", expression.span, "a value can be rounded or truncated only once");
      }
      expect_arguments(method, 1, "v." + method.text + "(bits)");
    } else {
      const std::vector<std::string> names{"round", "truncate", "saturate", "predicate"};
      throw base::Error(
          "unknown-function", method.span,
          fmt::format("there is no modifier '{}'{}", method.text, base::suggestion(method.text, names)),
          {fmt::format("the modifiers are {}; an operation is a statement of its own", base::listed(names))});
    }
  }
  return result;
}

isa::PReg request_round_sat(const Modifiers& modifiers, ElementType type, Saturated what,
                            ParameterBlock& block, KernelContext& context) {
  if (modifiers.rounding == nullptr && modifiers.saturation == nullptr) return {};
  isa::RoundSat fields;
  ParameterRequest word{
      .use = ParameterRequest::Use::RoundSat,
      .span = (modifiers.rounding != nullptr ? modifiers.rounding : modifiers.saturation)->span};
  isa::Formula shift = 0;
  if (modifiers.rounding != nullptr) {
    constexpr isa::Range shifts{0, 31};
    const ast::Expression& given = (*modifiers.rounding)[1];
    const SpelledScalar bits{context.scalars.scalar(given).as_int(), canonical_text(given)};
    fields.scale.mode = modifiers.rounding->text == "round" ? isa::Rounding::Round : isa::Rounding::Truncate;
    shift = bits.scalar.value & shifts.hi;
    word.text = bits.folded_text();
    context.checks.warn_if(outside(bits.scalar.value, shifts), base::Warning::HostDiffers, given.span,
                           Message() << "the machine keeps 5 bits of the shift " << bits.scalar.value
                                     << ", and shifts by " << shift,
                           "TI's host emulation shifts as written");
  }
  if (modifiers.saturation != nullptr) {
    word.bounds = block.request(
        SaturationLowering(*modifiers.saturation, type, what, context).lower(fields.saturation));
  }
  word.text += fmt::format(",{}", fields.encode());
  word.halfwords = {shift | fields.encode()};
  return block.request(std::move(word));
}

}  // namespace vcop::kernelc
