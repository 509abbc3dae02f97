// Words each base::Remedy as the options that bring it about.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "console/diagnostics.hpp"

namespace vcop::console {

std::string wording(const base::Note& note) {
  using enum base::Remedy::Kind;
  const std::vector<std::string>& words = note.remedy.words;
  switch (note.remedy.kind) {
    case None: break;
    case AddIncludeFolder: return note.message + "; -I adds a folder to look in";
    case SetDimensions: return note.message + "; -D sets the program's dimensions";
    case DropArguments:
      return fmt::format("it fits without -D {}: an input's shape sets only the arguments that are not given",
                         fmt::join(words, " -D "));
    case SupplyInput:
      return fmt::format("{0} with --in {1}=FILE, or in.{1} in a test case", note.message, words.at(0));
    case ConvertToGrey:
      return note.message +
             ": `vcop run rgb_to_gray --in src=IMAGE --out dst=gray.png`, or "
             "ImageMagick's `convert IMAGE -colorspace Gray gray.png`";
    case RaiseIterationLimit: return "--max-iterations sets the limit";
    case UseReferenceEngine: return "leave out --engine jit, and " + note.message;
    case Probe:
      return fmt::format("{0}, with --probe {1}=FILE, or probe.{1} in a test case", note.message,
                         words.at(0));
    case ChooseKernel: return note.message + ", with --kernel NAME, or `kernel` in a test case";
    case SetArgument:
      return fmt::format("{}, with -D {}=VALUE, or `args` in a test case", note.message,
                         fmt::join(words, "=VALUE -D "));
    case SetShape:
      return fmt::format("{0}, with --shape {1}=HxW, or shape.{1} in a test case", note.message, words.at(0));
    case SetPlace:
      return fmt::format("{0}, with --place {1}=MEMORY, or place.{1} in a test case", note.message,
                         words.at(0));
  }
  return note.message;
}

}  // namespace vcop::console
