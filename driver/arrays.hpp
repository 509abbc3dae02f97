// Between a program's buffers and shaped arrays. Failures throw base::Error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "emu/machine.hpp"
#include "io/data.hpp"

namespace vcop::driver {

/// What errors about its data call a buffer.
std::string quoted(const isa::Buffer& buffer);

/// An error at a buffer's declaration.
base::Error error_at(const isa::Program& program, const isa::Buffer& buffer, std::string_view name,
                     const std::string& message, std::vector<base::Remark> notes = {});

/// The error for an unknown name lists the known ones.
isa::BufferId find_buffer(const isa::Program& program, std::string_view name);

enum class When : std::uint8_t { Start, End };

/// Refuses to supply or to read a scratch buffer outside its lifetime, which the caller's use does not
/// lengthen.
void check_not_shared(const isa::Program& program, isa::BufferId id, When when);

/// `data` as isa::Buffer::contents holds it.
std::vector<std::uint8_t> to_contents(io::Data data, const isa::Buffer& buffer);

/// A buffer as it is saved, printed and compared: tables untangled, and cut to its `length:` or `rows:`.
io::Array read_array(const isa::Program& program, const emu::Machine& machine, isa::BufferId id);

}  // namespace vcop::driver
