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
  ProgramWriter(std::uint64_t seed, const RandomOptions& options) : shop_(seed, options), dice_(shop_.dice) {}

  isa::Program write() && {
    const bool frames = shop_.options.frames;
    for (int n = dice_.between(2, 3); n > 0; --n) {
      const isa::Region where = frames && flat_.data.empty() ? isa::Region::Wbuf : shop_.region();
      flat_.data.push_back(shop_.filled(add_data(where)));
    }
    flat_.ring = shop_.filled(shop_.add_ring(frames ? isa::Region::Wbuf : shop_.region()));

    const int commands = dice_.between(1, shop_.options.max_commands);
    while (static_cast<int>(drafts_.size()) < commands) {
      if (frames && dice_.percent(50)) add_move();
      if (frames && dice_.percent(50)) {
        add_tiles(dice_.between(1, commands - static_cast<int>(drafts_.size())));
      } else {
        add_command(frames && dice_.percent(15));
      }
    }
    if (frames && dice_.percent(50)) add_move();
    add_patches();
    finish_commands();
    shop_.program.source.files.emplace_back("random.vasm", std::string(shop_.line_count(), '\n'));
    return std::move(shop_.program);
  }

 private:
  struct Pending {
    Draft draft;
    isa::CommandKind kind;
    std::size_t step;
  };

  std::vector<isa::Step>& steps() { return shop_.program.steps; }

  isa::BufferId add_data(isa::Region where) {
    const base::ElementType type = shop_.type();
    return shop_.add_data(where, type, dice_.between(1, isa::max_rank));
  }

  /// What is in WBUF, which both views reach.
  Scope resident() const { return {.data = {flat_.data[0]}, .ring = flat_.ring, .aliased = true}; }

  /// For the last step.
  void add_draft(const Scope& scope, int tiles) {
    using enum isa::CommandKind;
    const isa::CommandKind kind = dice_.percent(70) ? Comp : dice_.pick({Tlu, Hist});
    drafts_.push_back({Draft(shop_, scope, tiles), kind, steps().size() - 1});
    write_body(drafts_.back().draft, kind);
  }

  void add_command(bool aliased) {
    const auto change_view = [&](isa::View view) {
      steps().emplace_back(isa::Wait{isa::Wait::Unit::Vcop, shop_.span()});
      steps().emplace_back(isa::SetView{view, shop_.span()});
    };
    if (aliased) change_view(isa::View::Aliased);
    steps().emplace_back(isa::Command{});
    add_draft(aliased && !shop_.gamble() ? resident() : flat_, 0);
    if (aliased) change_view(isa::View::Flat);
  }

  void add_move() {
    const isa::BufferId buffer = dice_.pick(flat_.data);
    if (dice_.percent(35)) return add_random_dma(shop_, buffer);
    steps().emplace_back(random_transfer(shop_, buffer));
  }

  void add_tiles(int commands) {
    if (!tiled_) {
      tiled_ = resident();
      tiled_->data.push_back(add_data(isa::Region::IbufLA));
      tiled_->data.push_back(add_data(isa::Region::IbufHA));
    }
    isa::TileBlock block = random_tiles(shop_, tiled_->data[1], tiled_->data[2]);
    const auto tiles = static_cast<int>(block.tile_count());
    steps().emplace_back(std::move(block));
    for (int n = 0; n < commands; ++n) add_draft(*tiled_, tiles);
  }

  /// A command may patch a later one, or its own last repeat.
  void add_patches() {
    for (std::size_t n = 0; n < drafts_.size(); ++n) {
      Draft& draft = drafts_[n].draft;
      const std::size_t first_victim = draft.parameters().runs() > 1 ? n : n + 1;
      if (drafts_[n].kind != isa::CommandKind::Comp || first_victim == drafts_.size() || dice_.percent(80)) {
        continue;
      }
      draft.patch(drafts_[first_victim + dice_.below(drafts_.size() - first_victim)].draft);
    }
  }

  void finish_commands() {
    isa::Address block = shop_.first_block();
    for (Pending& pending : drafts_) block = pending.draft.place(block);
    for (Pending& pending : drafts_) {
      isa::Step& step = steps()[pending.step];
      if (auto* tiles = std::get_if<isa::TileBlock>(&step)) {
        tiles->commands.push_back(pending.draft.finish(pending.kind));
      } else {
        step = pending.draft.finish(pending.kind);
      }
    }
  }

  Workshop shop_;
  Dice& dice_;
  Scope flat_;
  std::optional<Scope> tiled_;
  std::deque<Pending> drafts_;
};

}  // namespace

isa::Program random_program(std::uint64_t seed, const RandomOptions& options) {
  return ProgramWriter(seed, options).write();
}

}  // namespace vcop::test_support
