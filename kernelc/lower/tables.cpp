#include "kernelc/lower/tables.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <variant>

#include "base/table.hpp"

namespace vcop::kernelc {
namespace {

struct MarkerInfo {
  Marker::Kind id;
  std::string_view name;
  std::string_view form;
  std::size_t least_arguments;
  std::size_t most_arguments;
  std::string_view error;  ///< the diagnostic's name
  std::string_view body;
};

constexpr auto marker_table = base::table<MarkerInfo>({
    {Marker::Kind::Lookup, "_LOOKUP", "_LOOKUP(tables, points);", 2, 4, "bad-lookup",
     "x = in[g]; y = table[h].lookup(x); out[k].table_npt() = y;"},
    {Marker::Kind::Expand, "_EXPAND", "_EXPAND(stream);", 1, 1, "bad-lookup",
     "x = in[g]; y = stream[expand(x)]; out[k] = y;"},
    {Marker::Kind::Histogram, "_HISTOGRAM", "_HISTOGRAM(copies);", 1, 2, "bad-histogram",
     "x = in[g]; y = bins[h].hist_update(x, w); with w from an init or from weight_load()"},
});

int lanes_constant(const ast::Expression& count, std::string_view what, KernelContext& context) {
  const std::int64_t value = context.scalars.constant(count, what);
  if (value < 1 || value > isa::lane_count || !std::has_single_bit(static_cast<unsigned>(value))) {
    base::fail("range", count.span, "{} is {}, but must be 1, 2, 4 or 8", what, value);
  }
  return static_cast<int>(value);
}

class TableBodyCheck {
 public:
  TableBodyCheck(const CommandBuilder& command, const Scope& scope)
      : command_(command),
        marker_(*command.marker()),
        row_(base::row(marker_table, marker_.kind)),
        scope_(scope) {}

  void run() {
    for (const ir::Statement& statement : command_.body()) sort(statement);
    if (access_ == nullptr) {
      refuse(marker_.span, fmt::format("the nest after {} has no table access", row_.name));
    }
    const auto* update = std::get_if<ir::HistogramUpdate>(&access_->action);
    const ir::VectorId index =
        update != nullptr ? update->index : std::get<ir::Lookup>(access_->action).index;
    if (load_ == nullptr || std::get<ir::Load>(load_->action).target != index) {
      refuse(access_->span,
             fmt::format("the index {} must come from the command's load", scope_.quote(index)));
    }
    if (update != nullptr) {
      check_weight(*update);
    } else {
      check_store(std::get<ir::Lookup>(access_->action));
    }
  }

 private:
  void sort(const ir::Statement& statement) {
    const auto take = [&](const ir::Statement*& slot, std::string_view what) {
      if (slot != nullptr) {
        refuse(statement.span, fmt::format("a command after {} has only one {}", row_.name, what));
      }
      slot = &statement;
    };
    const auto forbid = [&](std::string_view what) {
      refuse(statement.span, fmt::format("a command after {} has no {}", row_.name, what));
    };
    std::visit(isa::Overloaded{
                   [](const ir::Init&) {},
                   [&](const ir::Load& load) {
                     load.target == command_.loaded_weight ? take(weight_load_, "weight")
                                                           : take(load_, "load of indices");
                   },
                   [&](const ir::Operation&) { forbid("operations, copies or exits"); },
                   [&](const ir::Store&) {
                     marker_.kind == Marker::Kind::Histogram ? forbid("store") : take(store_, "store");
                   },
                   [&](const auto&) { take(access_, "table access"); },
               },
               statement.action);
  }

  void check_store(const ir::Lookup& lookup) const {
    if (store_ == nullptr) {
      refuse(access_->span, fmt::format("the command must store {}", scope_.quote(lookup.result)));
    }
    const auto& store = std::get<ir::Store>(store_->action);
    if (store.instruction.distribution == isa::StoreDistribution::Collat) {
      refuse(store_->span, "a table command cannot collate");
    }
    if (store.source != lookup.result) {
      refuse(store_->span, fmt::format("the command can store only {}", scope_.quote(lookup.result)));
    }
    if (store.predicate && (store.predicate != lookup.index || lookup.index == lookup.result)) {
      refuse(store_->span, "the store's predicate can only be the index, as it was loaded");
    }
  }

  void check_weight(const ir::HistogramUpdate& update) const {
    if (weight_load_ == nullptr) {
      const auto sets_weight = [&](const ir::Statement& statement) {
        const auto* init = std::get_if<ir::Init>(&statement.action);
        return init != nullptr && init->target == update.weight;
      };
      if (std::ranges::any_of(command_.body(), sets_weight)) return;
      refuse(access_->span,
             fmt::format("the weight {} must be set after _HISTOGRAM, by an init or by weight_load()",
                         scope_.quote(update.weight)));
    }
    const auto& load = std::get<ir::Load>(weight_load_->action);
    if (load.target != update.weight) {
      refuse(access_->span,
             fmt::format("the weight must be {}, which weight_load() sets", scope_.quote(load.target)));
    }
    const base::ElementType weight = load.instruction.type;
    const base::ElementType bins = update.instruction.type;
    if (is_signed(weight) == is_signed(bins) && size_of(weight) <= std::min(size_of(bins), 2)) return;
    base::fail(row_.error, weight_load_->span,
               "a loaded weight has 8 or 16 bits, the signedness of its bins and at most their width, but "
               "this is {} and they are {}",
               name(weight), name(bins));
  }

  [[noreturn]] void refuse(base::Span span, const std::string& message) const {
    throw base::Error(row_.error, span, message, {fmt::format("its body is just: {}", row_.body)});
  }

  const CommandBuilder& command_;
  const Marker& marker_;
  const MarkerInfo& row_;
  const Scope& scope_;
  const ir::Statement* load_ = nullptr;
  const ir::Statement* weight_load_ = nullptr;
  const ir::Statement* access_ = nullptr;
  const ir::Statement* store_ = nullptr;
};

}  // namespace

std::optional<Marker> lower_marker(const ast::Expression& call, KernelContext& context) {
  const auto* row = std::ranges::find(marker_table, call.text, &MarkerInfo::name);
  if (row == marker_table.end()) return std::nullopt;
  const std::size_t count = call.operands.size();
  if (count < row->least_arguments || count > row->most_arguments) {
    base::fail("operand", call.span, "this marker is written: {}", row->form);
  }
  Marker marker{.kind = row->id, .span = call.span};
  if (marker.kind == Marker::Kind::Histogram) {
    marker.tables = lanes_constant(call[0], "the number of histograms", context);
  }
  if (marker.kind != Marker::Kind::Lookup) return marker;
  marker.tables = lanes_constant(call[0], "the number of tables", context);
  marker.points = lanes_constant(call[1], "the number of points", context);
  if (marker.tables * marker.points > isa::lane_count) {
    base::fail("range", call.span, "tables times points must fit in 8 lanes, and {} times {} is {}",
               marker.tables, marker.points, marker.tables * marker.points);
  }
  if (count > 2 && context.scalars.constant(call[2], "the third argument of _LOOKUP") != 1) {
    base::fail("range", call[2].span, "the third argument of _LOOKUP must be 1");
  }
  return marker;
}

const Marker& expect_marker(Marker::Kind kind, const ast::Expression& access, const CommandBuilder& command) {
  const MarkerInfo& row = base::row(marker_table, kind);
  if (!command.marker() || command.marker()->kind != kind) {
    throw base::Error("wrong-kind", access.span,
                      fmt::format("{}() needs {} before its nest", access.text, row.name),
                      {fmt::format("write: {}", row.form)});
  }
  if (!command.position.is_innermost()) {
    base::fail("misplaced", access.span, "a table access stands in the innermost loop");
  }
  return *command.marker();
}

void check_table_body(const CommandBuilder& command, const Scope& scope) {
  TableBodyCheck(command, scope).run();
}

void compare_lanes_with_host(const Marker& marker, bool is_table_store, base::Span store,
                             base::Reporter& reporter) {
  const int lanes = marker.tables * marker.points;
  if (marker.kind == Marker::Kind::Lookup && !is_table_store && lanes < isa::lane_count) {
    reporter.warn(
        base::Warning::HostDiffers, store,
        fmt::format("the machine stores {} of the lanes here, but TI's host emulation stores all 8", lanes),
        {"table_npt() and table_skip() store the lookup's lanes on both"});
  } else if (marker.kind == Marker::Kind::Expand && is_table_store) {
    reporter.warn(
        base::Warning::HostDiffers, store,
        "the machine stores 8 lanes here, but TI's host emulation stores as many as its last lookup had",
        {"npt() and skip() store 8 lanes on both"});
  }
}

}  // namespace vcop::kernelc
