#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace vcop::io {

/// A place in a file. Lines and columns count from 1, and are 0 where there is none.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
};

/// A file that cannot be read, understood, fitted to a buffer or written. what() is the cause, without the
/// place.
class Error : public std::runtime_error {
 public:
  Error(std::string name, Place place, const std::string& message, std::vector<std::string> notes = {})
      : std::runtime_error(message),
        name_(std::move(name)),
        place_(std::move(place)),
        notes_(std::move(notes)) {}

  /// The diagnostic's name, such as "shape-mismatch".
  const std::string& name() const { return name_; }
  const Place& place() const { return place_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  std::string name_;
  Place place_;
  std::vector<std::string> notes_;
};

}  // namespace vcop::io
