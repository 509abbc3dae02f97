// The source files of one assembly. Each is read and indexed once, however often it is included.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>

#include "asm/assemble.hpp"
#include "asm/statement_index.hpp"

namespace vcop::assembler {

class Files {
 public:
  /// The files go into `source`.
  Files(const Options& options, base::Source& source) : options_(options), source_(source) {}

  /// Throws base::Error if the file passes a limit.
  const StatementIndex& add(const base::SourceFile& file);
  /// The file that an `.include` at `span` names.
  const StatementIndex& include(std::string_view name, base::Span span);
  /// The same for an `.import`, whose text is the compiler's.
  base::SourceFile read(std::string_view name, base::Span span);
  /// The path of `name`, taken from the folder of the file that holds `span`.
  std::string beside(base::Span span, std::string_view name) const;

  const std::deque<StatementIndex>& indexes() const { return indexes_; }

 private:
  std::vector<std::string> candidates(std::string_view name, base::Span span) const;
  std::optional<std::string> text_of(const std::string& path, base::Span span) const;
  const StatementIndex* open(const std::string& path, base::Span span);

  const Options& options_;
  base::Source& source_;
  std::deque<StatementIndex> indexes_;
  std::map<std::string, const StatementIndex*> by_path_;  ///< null where there is no file
  std::size_t bytes_ = 0;
};

}  // namespace vcop::assembler
