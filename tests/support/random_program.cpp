#include "tests/support/random_program.hpp"

#include <deque>
#include <string>
#include <utility>

#include "tests/support/random_body.hpp"
#include "tests/support/random_command_builder.hpp"
#include "tests/support/random_moves.hpp"
#include "tests/support/random_program_builder.hpp"

namespace vcop::test_support {
namespace {

class ProgramWriter {
 public:
  ProgramWriter(std::uint64_t seed, const RandomOptions& options)
      : builder_(seed, options), rng_(builder_.rng) {}

  isa::Program write() && {
    const bool frames = builder_.options.frames;
    for (int n = rng_.between(2, 3); n > 0; --n) {
      const isa::Region where = frames && flat_.data.empty() ? isa::Region::Wbuf : builder_.region();
      flat_.data.push_back(builder_.filled(add_data(where)));
    }
    flat_.ring = builder_.filled(builder_.add_ring(frames ? isa::Region::Wbuf : builder_.region()));

    const int commands = rng_.between(1, builder_.options.max_commands);
    while (static_cast<int>(commands_.size()) < commands) {
      if (frames && rng_.percent(50)) add_move();
      if (frames && rng_.percent(50)) {
        add_tiles(rng_.between(1, commands - static_cast<int>(commands_.size())));
      } else {
        add_command(frames && rng_.percent(15));
      }
    }
    if (frames && rng_.percent(50)) add_move();
    add_patches();
    finish_commands();
    builder_.program.source.files.emplace_back("random.vasm", std::string(builder_.line_count(), '\n'));
    return std::move(builder_.program);
  }

 private:
  struct Pending {
    RandomCommandBuilder command;
    isa::CommandKind kind;
    std::size_t step;
  };

  std::vector<isa::Step>& steps() { return builder_.program.steps; }

  isa::BufferId add_data(isa::Region where) {
    const base::ElementType type = builder_.type();
    return builder_.add_data(where, type, rng_.between(1, isa::max_rank));
  }

  /// What is in WBUF, which both views reach.
  Scope resident() const { return {.data = {flat_.data[0]}, .ring = flat_.ring, .aliased = true}; }

  /// For the last step.
  void add_body(const Scope& scope, int tiles) {
    using enum isa::CommandKind;
    const isa::CommandKind kind = rng_.percent(builder_.options.filters ? 85 : 70) ? Comp
                                  : builder_.options.filters                       ? Tlu
                                                                                   : rng_.pick({Tlu, Hist});
    commands_.push_back({RandomCommandBuilder(builder_, scope, tiles), kind, steps().size() - 1});
    write_body(commands_.back().command, kind);
  }

  void add_command(bool aliased) {
    const auto change_view = [&](isa::View view) {
      steps().emplace_back(isa::Wait{isa::Wait::Unit::Vcop, builder_.span()});
      steps().emplace_back(isa::SetView{view, builder_.span()});
    };
    if (aliased) change_view(isa::View::Aliased);
    steps().emplace_back(isa::Command{});
    add_body(aliased && !builder_.allow_fault() ? resident() : flat_, 0);
    if (aliased) change_view(isa::View::Flat);
  }

  void add_move() {
    const isa::BufferId buffer = rng_.pick(flat_.data);
    if (rng_.percent(35)) return add_random_dma(builder_, buffer);
    steps().emplace_back(random_transfer(builder_, buffer));
  }

  void add_tiles(int commands) {
    if (!tiled_) {
      tiled_ = resident();
      tiled_->data.push_back(add_data(isa::Region::IbufLA));
      tiled_->data.push_back(add_data(isa::Region::IbufHA));
    }
    isa::TileBlock block = random_tiles(builder_, tiled_->data[1], tiled_->data[2]);
    const auto tiles = static_cast<int>(block.tile_count());
    steps().emplace_back(std::move(block));
    for (int n = 0; n < commands; ++n) add_body(*tiled_, tiles);
  }

  /// A command may patch a later one, or its own last repeat.
  void add_patches() {
    for (std::size_t n = 0; n < commands_.size(); ++n) {
      RandomCommandBuilder& command = commands_[n].command;
      const std::size_t first_victim = command.parameters().runs() > 1 ? n : n + 1;
      if (commands_[n].kind != isa::CommandKind::Comp || first_victim == commands_.size() ||
          rng_.percent(80)) {
        continue;
      }
      command.patch(commands_[first_victim + rng_.below(commands_.size() - first_victim)].command);
    }
  }

  void finish_commands() {
    isa::Address block = builder_.first_block();
    for (Pending& pending : commands_) block = pending.command.place(block);
    for (Pending& pending : commands_) {
      isa::Step& step = steps()[pending.step];
      if (auto* tiles = std::get_if<isa::TileBlock>(&step)) {
        tiles->commands.push_back(pending.command.finish(pending.kind));
      } else {
        step = pending.command.finish(pending.kind);
      }
    }
  }

  RandomProgramBuilder builder_;
  Rng& rng_;
  Scope flat_;
  std::optional<Scope> tiled_;
  std::deque<Pending> commands_;
};

}  // namespace

isa::Program random_program(std::uint64_t seed, const RandomOptions& options) {
  return ProgramWriter(seed, options).write();
}

}  // namespace vcop::test_support
