#include "isa/bytecode/file.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "isa/bytecode/schema.hpp"
#include "isa/bytecode/stream.hpp"
#include "isa/legality.hpp"

namespace vcop::isa {
namespace bytecode {
namespace {

/// As in PNG: no text starts like this, and a transfer that changes line ends or drops a bit spoils it.
constexpr std::array<std::uint8_t, 8> magic{0x89, 'V', 'B', 'C', '\r', '\n', 0x1A, '\n'};
constexpr std::size_t signature_bytes = 4;
constexpr std::size_t header_bytes = 24;

std::uint32_t checksum(std::span<const std::uint8_t> bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

/// Checks the header against the rest of the file, and returns the format version.
std::uint32_t verify(std::span<const std::uint8_t> bytes) {
  if (!is_bytecode(bytes)) throw malformed("this is not bytecode: it does not start as a .vbc file does");
  if (bytes.size() < header_bytes) throw malformed("the file is cut short inside its header");
  Reader file("the header", bytes, 0);
  if (!std::ranges::equal(file.take(magic.size()), magic)) {
    throw malformed("the file's magic number is damaged, as it would be by copying the file as text");
  }
  std::uint32_t version = 0;
  std::uint32_t expected = 0;
  std::uint64_t size = 0;
  file.fixed(version);
  file.fixed(expected);
  file.fixed(size);
  if (version < 1 || version > format_version) {
    throw malformed(fmt::format("the file has format version {}, and this vcop reads versions 1 to {}",
                                version, format_version));
  }
  if (size != bytes.size()) {
    throw malformed(fmt::format("the file is {}: it has {} bytes, and its header says {}",
                                size > bytes.size() ? "cut short" : "too long", bytes.size(), size));
  }
  if (checksum(bytes.subspan(header_bytes)) != expected) {
    throw malformed("the file is damaged: its checksum does not match its contents");
  }
  return version;
}

Sections<Reader> find_sections(std::span<const std::uint8_t> bytes) {
  Reader file("the list of sections", bytes.subspan(header_bytes), header_bytes);
  Sections<Reader> sections;
  std::size_t found = 0;
  while (file.left() > 0) {
    const std::span<const std::uint8_t> tag = file.take(4);
    std::uint32_t size = 0;
    file.fixed(size);
    const std::size_t start = file.position();
    const std::span<const std::uint8_t> contents = file.take(size);
    if (tag[0] >= 'a' && tag[0] <= 'z') continue;  // one that a reader can do without
    if (found == sections.size() || !std::ranges::equal(tag, section_tags[found])) {
      file.fail("a section is unknown, or out of order");
    }
    sections[found] = Reader(fmt::format("section {}", section_tags[found]), contents, start);
    ++found;
  }
  if (found < sections.size()) file.fail(fmt::format("section {} is missing", section_tags[found]));
  return sections;
}

std::vector<std::uint8_t> encode(const auto& contents) {
  Sections<Writer> sections;
  write_sections(contents, sections);
  Writer body;
  for (std::size_t n = 0; n < sections.size(); ++n) {
    body.raw(section_tags[n]);
    body.fixed(static_cast<std::uint32_t>(sections[n].bytes().size()));
    body.raw(std::move(sections[n]).bytes());
  }
  Writer file;
  file.raw(magic);
  file.fixed(format_version);
  file.fixed(checksum(body.bytes()));
  file.fixed(std::uint64_t{header_bytes + body.bytes().size()});
  file.raw(body.bytes());
  return std::move(file).bytes();
}

template <class Contents>
Contents decode(std::span<const std::uint8_t> bytes) {
  const std::uint32_t version = verify(bytes);
  Sections<Reader> sections = find_sections(bytes);
  Contents contents;
  read_sections(sections, version, contents);
  return contents;
}

}  // namespace
}  // namespace bytecode

bool is_bytecode(std::span<const std::uint8_t> bytes) {
  return bytes.size() >= bytecode::signature_bytes &&
         std::equal(bytes.begin(), bytes.begin() + bytecode::signature_bytes, bytecode::magic.begin());
}

std::vector<std::uint8_t> encode_program(const Program& program) { return bytecode::encode(program); }

std::vector<std::uint8_t> encode_kernels(const KernelLibrary& library) { return bytecode::encode(library); }

KernelLibrary decode_kernels(std::span<const std::uint8_t> bytes) {
  return bytecode::decode<KernelLibrary>(bytes);
}

Decoded decode_program(std::span<const std::uint8_t> bytes, const std::string& path) {
  Decoded result;
  std::string cause = "the file holds a program that is not legal";
  try {
    Program program = bytecode::decode<Program>(bytes);
    result.diagnostics = check(program);
    if (!has_errors(result.diagnostics)) return {std::move(program), std::move(result.diagnostics)};
  } catch (const base::Error& problem) {
    cause = problem.message;
  }
  const base::Error error("bad-bytecode", {path}, cause, {"make it again from its source, with `vcop asm`"});
  result.diagnostics.push_back(error.diagnostic());
  return result;
}

}  // namespace vcop::isa
