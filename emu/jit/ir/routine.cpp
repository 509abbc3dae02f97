#include "emu/jit/ir/routine.hpp"

namespace vcop::emu::jit {

std::optional<int> Routine::loop_of_rows() const {
  const unsigned outer = loops & ~(1U << row());
  return outer == 0 ? std::nullopt : std::optional(static_cast<int>(std::bit_width(outer)) - 1);
}

std::vector<NamedGraph> Routine::graphs() const {
  std::vector<NamedGraph> all{{"first head", &head(CallFrame::first_level)},
                              {"head of I1", &head(0)},
                              {"head of I2", &head(1)},
                              {"head of I3", &head(2)},
                              {"head of I4", &head(3)},
                              {"body", &body}};
  if (packed_loop) {
    all.insert(all.end(), {{"packed entry", &packed_loop->entry},
                           {"packed body", &packed_loop->body},
                           {"packed exit", &packed_loop->exit}});
  }
  if (packed_rows) {
    all.insert(all.end(), {{"packed entry", &packed_rows->entry},
                           {"packed head", &packed_rows->head},
                           {"packed handover", &packed_rows->handover},
                           {"packed body", &packed_rows->body},
                           {"packed keep", &packed_rows->keep},
                           {"packed exit", &packed_rows->exit}});
  }
  return all;
}

}  // namespace vcop::emu::jit
