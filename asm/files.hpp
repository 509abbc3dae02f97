#pragma once

// The source files of one assembly. Each is read and outlined once, however often it is included.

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
  Files(const Options& options, isa::Source& source) : options_(options), source_(source) {}

  /// Throws an Error if the file passes a limit.
  const Outline& add(const isa::SourceFile& file);
  /// The file that an `.include` at `span` names.
  const Outline& include(std::string_view name, isa::Span span);
  /// The path of `name`, taken from the folder of the file that holds `span`.
  std::string beside(isa::Span span, std::string_view name) const;

  const std::deque<Outline>& outlines() const { return outlines_; }

 private:
  const Outline* open(const std::string& path, isa::Span span);

  const Options& options_;
  isa::Source& source_;
  std::deque<Outline> outlines_;
  std::map<std::string, const Outline*> by_path_;  ///< null where there is no file
  std::size_t bytes_ = 0;
};

}  // namespace vcop::assembler
