#include "isa/lifetimes.hpp"

#include <algorithm>

namespace vcop::isa {
namespace {

class Tracker {
 public:
  explicit Tracker(const Program& program) : program_(program), lives_(program.buffers.size()) {}

  std::vector<std::optional<Lifetime>> track() && {
    for (const Step& step : program_.steps) {
      std::visit([&](const auto& any) { visit(any); }, step);
      ++now_;
    }
    land_dma();
    const int end = std::max(now_ - 1, 0);
    for (std::uint32_t n = 0; n < program_.buffers.size(); ++n) {
      const Buffer& buffer = program_.buffers[n];
      if (is_preset(buffer)) extend(BufferId{n}, {0, 0});
      if (buffer.output) extend(BufferId{n}, {end, end});
      if (buffer.length) extend(*buffer.length, {end, end});
    }
    return std::move(lives_);
  }

 private:
  static bool is_preset(const Buffer& buffer) { return buffer.input || !buffer.contents.empty(); }

  void use(BufferId id) {
    const Buffer& buffer = program_[id];
    const bool carried = now_ <= block_.last && (!buffer.is_local() || is_preset(buffer) ||
                                                 region_at(buffer.address) == Region::Wbuf);
    extend(id, carried ? block_ : Lifetime{now_, now_});
  }

  void extend(BufferId id, Lifetime span) {
    std::optional<Lifetime>& life = lives_[static_cast<std::size_t>(id)];
    life = life ? Lifetime{std::min(life->first, span.first), std::max(life->last, span.last)} : span;
  }

  void land_dma() {
    for (const BufferId id : in_flight_) use(id);
    in_flight_.clear();
  }

  void visit(const Command& command) {
    for (const Statement& statement : command.body) {
      if (statement.buffer) use(*statement.buffer);
    }
  }

  void visit(const Transfer& transfer) {
    use(transfer.frame);
    use(transfer.buffer);
    if (transfer.append_count) use(*transfer.append_count);
  }

  void visit(const Dma& dma) {
    for (const BufferId id : {dma.descriptor.source.buffer, dma.descriptor.target.buffer}) {
      use(id);
      in_flight_.push_back(id);
    }
  }

  void visit(const Wait& wait) {
    if (wait.unit != Wait::Unit::Vcop) land_dma();
  }

  /// What one core waits for is still in flight on the others.
  void visit(const SelectCores& select) {
    if (select.only) {
      elsewhere_ = in_flight_;
    } else {
      in_flight_.insert(in_flight_.end(), elsewhere_.begin(), elsewhere_.end());
      std::ranges::sort(in_flight_);
      in_flight_.erase(std::unique(in_flight_.begin(), in_flight_.end()), in_flight_.end());
    }
  }

  void visit(const TileBlock& block) {
    block_ = Lifetime{now_, now_ + static_cast<int>(block.commands.size()) + 1};
    for (const Transfer& fetch : block.fetches) visit(fetch);
    for (const Command& command : block.commands) {
      ++now_;
      visit(command);
    }
    ++now_;
    for (const Transfer& drain : block.drains) visit(drain);
    land_dma();
  }

  static void visit(const Assertion& /*assertion*/) {}
  static void visit(const Switch& /*change*/) {}
  static void visit(const SetView& /*change*/) {}

  const Program& program_;
  std::vector<std::optional<Lifetime>> lives_;
  std::vector<BufferId> in_flight_;
  std::vector<BufferId> elsewhere_;  ///< in flight on the cores that skip a `.core`
  Lifetime block_{-1, -1};           ///< of the latest tile block
  int now_ = 0;
};

}  // namespace

std::vector<std::optional<Lifetime>> lifetimes(const Program& program) { return Tracker(program).track(); }

}  // namespace vcop::isa
