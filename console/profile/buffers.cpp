#include "base/text.hpp"
#include "base/words.hpp"
#include "console/profile/table.hpp"
#include "console/profile/view.hpp"

namespace vcop::console {

std::string describe_pointers(Style style, const isa::Program& program) {
  Table table("<<<<>>", {"Pointer", "Type", "Shape", "Memory", "Slack before", "After"});
  for (const isa::Buffer& buffer : program.buffers) {
    if (!buffer.is_local()) continue;
    table.add({base::printable(buffer.name), std::string(name(buffer.type)), base::format_shape(buffer.shape),
               std::string(isa::info(buffer.region()).name), base::grouped(buffer.slack.before),
               base::grouped(buffer.slack.after)});
  }
  return table.render(style) + "A caller on the chip must leave each pointer its slack, which is in bytes.\n";
}

}  // namespace vcop::console
