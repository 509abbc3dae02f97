// A file, cut into statements: comments are blanked, lists that span lines are joined, and each block knows
// its end. It is made once, so that a turn of `.rept` or a skipped `.if` scans nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "asm/scanner.hpp"
#include "base/reporter.hpp"
#include "base/source.hpp"

namespace vcop::assembler {

class StatementIndex {
 public:
  enum class Role : std::uint8_t {
    Blank,
    Statement,
    Opener,  ///< of a block that has an end
    Closer,  ///< `.else`, or an end
    Broken,  ///< one of problems() says why
  };

  struct Entry {
    std::uint32_t begin = 0;  ///< offsets in the file
    std::uint32_t end = 0;
    std::uint32_t lines = 1;
    std::uint32_t partner = 0;  ///< for an opener or an `.else`, the entry that ends its part; else 0
    Role role = Role::Statement;
  };

  /// `index` is the file's place in base::Source::files. Throws base::Error if the file passes a limit.
  StatementIndex(const base::SourceFile& file, int index);

  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<base::Error>& problems() const { return problems_; }
  /// The entry that follows another, and the whole of any block that it opens.
  std::uint32_t after(std::uint32_t index) const {
    while (entries_[index].partner != 0) index = entries_[index].partner;
    return index + 1;
  }

  std::string_view code(const Entry& entry) const {
    return std::string_view(code_).substr(entry.begin, entry.end - entry.begin);
  }
  /// From one offset to another, or to the end of the first one's line.
  base::Span span(std::size_t begin, std::size_t end) const;

 private:
  void split(const base::SourceFile& file);
  void match_blocks();
  base::Span span_of(std::string_view part) const;
  void reject(Entry& entry, std::string_view name, std::string_view part, std::string message);

  int file_;
  std::string code_;                   ///< the file, with a space for each byte of a comment
  std::vector<std::uint32_t> starts_;  ///< of each line
  std::vector<Entry> entries_;
  std::vector<base::Error> problems_;
};

}  // namespace vcop::assembler
