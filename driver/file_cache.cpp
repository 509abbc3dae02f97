#include "driver/file_cache.hpp"

#include <unistd.h>

#include "asm/limits.hpp"
#include "io/input.hpp"

namespace vcop::driver {

template <class Value, class Read>
const Value& FileCache::remember(std::map<std::string, Value>& known, const std::string& path,
                                 const Read& read) {
  const std::scoped_lock lock(mutex_);
  const auto found = known.find(path);
  return found != known.end() ? found->second : known.emplace(path, read()).first->second;
}

const std::vector<std::uint8_t>& FileCache::bytes(const std::string& path, std::size_t max_bytes) {
  return remember(bytes_, path, [&] { return io::read_bytes(path, max_bytes); });
}

const std::optional<std::string>& FileCache::text(const std::string& path) {
  return remember(texts_, path, [&]() -> std::optional<std::string> {
    if (has_every_text_ || ::access(path.c_str(), F_OK) != 0) return std::nullopt;
    return io::read_text(path, assembler::max_source_bytes);
  });
}

const io::Data& FileCache::data(const std::string& path) {
  return remember(data_, path, [&] { return io::read_data(path); });
}

}  // namespace vcop::driver
