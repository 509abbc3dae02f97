// What toml++ does not tell about the text of a TOML file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vcop::suite {

/// toml++ limits the nesting of values, but recurses without limit on a.key.with.many.parts.
void require_shallow_keys(std::string_view text, const std::string& path, int max_parts);

/// For the valid string that starts `text`, on line `line`: the line of the file on which each line of its
/// value starts. Escapes add lines to the value, and take them away.
std::vector<int> lines_of_string(std::string_view text, int line);

}  // namespace vcop::suite
