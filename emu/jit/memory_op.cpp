#include "emu/jit/memory_op.hpp"

namespace vcop::emu::jit {
namespace {

void describe(Site& site, const isa::Load& load) {
  // In the order of isa::LoadDistribution.
  site.elements = std::array{8, 1, 2, 15, 4, 16, 0, 1}[static_cast<int>(load.distribution)];
  if (load.distribution == isa::LoadDistribution::Cust) site.pattern = load.pattern;
}

void describe(Site& site, const isa::Store& store, int lanes) {
  using enum isa::StoreDistribution;
  site.writes = true;
  site.is_parallel = store.distribution == Pdda;
  switch (store.distribution) {
    case Npt: site.elements = lanes; break;
    case OnePt: site.elements = 1; break;
    case Ds2: site.elements = lanes / 2; break;
    case Skip: site.elements = 2 * lanes - 1; break;
    case Intrlv: site.elements = 2 * lanes; break;
    case Collat: site.kind = Site::Kind::Stream; break;
    default: site.kind = Site::Kind::Scatter;
  }
}

void confine(Site& site, const isa::Buffer& buffer) {
  site.buffer = Range{buffer.address, buffer.end() - 1};
  if (site.tables == 0 || buffer.tables != site.tables) return;
  const int column = isa::line_bytes / site.tables;
  const int filled = static_cast<int>(buffer.pitch() % column);
  if (filled == 0) return;
  site.buffer->hi -= column - filled;
  if (site.tables > 1) site.last_line_bytes = filled;
}

}  // namespace

Range Site::span(const isa::Parameters& parameters) const {
  Range indices{0, elements - 1};
  if (pattern) {
    const std::uint32_t nibbles = parameters.pair(*pattern);
    indices = Range::only(nibbles & 15);
    for (int k = 1; k < isa::lane_count; ++k) indices = hull(indices, Range::only(nibbles >> (4 * k) & 15));
  }
  return {indices.lo * element_size(), (indices.hi + 1) * element_size() - 1};
}

int stored_lanes(const isa::Command& command) {
  const auto* lookup = command.find<isa::TableLoad>();
  return lookup != nullptr ? lookup->tables * lookup->points : isa::lane_count;
}

std::vector<Site> sites_of(const isa::Program& program, const isa::Command& command) {
  std::vector<Site> sites;
  for (std::size_t n = 0; n < command.body.size(); ++n) {
    const isa::Statement& statement = command.body[n];
    const std::optional<isa::MemoryOperand> operand = isa::memory_operand(statement.instruction);
    if (!operand || std::holds_alternative<isa::HistStore>(statement.instruction)) continue;
    Site site{.statement = n, .type = operand->type, .base = operand->base, .agen = operand->agen};
    std::visit(isa::Overloaded{
                   [&](const isa::Load& load) { describe(site, load); },
                   [&](const isa::Store& store) { describe(site, store, stored_lanes(command)); },
                   [&](const isa::TableLoad& load) {
                     site.kind = Site::Kind::Table;
                     site.tables = load.tables;
                   },
                   [&](const isa::HistLoad& load) {
                     site.kind = Site::Kind::Bins;
                     site.tables = load.tables;
                     site.writes = true;
                   },
                   [&](const auto& /*expand*/) { site.kind = Site::Kind::Stream; },
               },
               statement.instruction);
    if (statement.buffer) confine(site, program[*statement.buffer]);
    sites.push_back(site);
  }
  return sites;
}

}  // namespace vcop::emu::jit
