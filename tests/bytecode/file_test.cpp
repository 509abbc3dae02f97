#include "isa/bytecode/file.hpp"

#include <algorithm>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include "isa/print/disassemble.hpp"
#include "isa/print/listing.hpp"
#include "tests/support/random_program.hpp"
#include "tests/support/reseal.hpp"
#include "tests/support/rng.hpp"

namespace vcop::isa {
namespace {

using Bytes = std::vector<std::uint8_t>;
using test_support::resealed;

/// With few bytes of contents, so that damage falls on the structure.
Program lean_program(int seed) {
  Program program = test_support::random_program(seed, {.frames = true});
  for (Buffer& buffer : program.buffers) buffer.contents.resize(size_of(buffer.type));
  return program;
}

/// Where a section's contents start.
Bytes::iterator section(Bytes& file, std::string_view tag) {
  return std::ranges::search(file, tag).begin() + 8;
}

void append(Bytes& file, std::string_view bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); }

std::string complaint(const Bytes& file) {
  const Decoded decoded = decode_program(file, "k.vbc");
  if (decoded.program) return "accepted";
  const base::Diagnostic& last = decoded.diagnostics.back();
  return last.place.file + ": " + last.message + " [" + last.name + "]";
}

TEST(BytecodeFile, NamesEachKindOfDamage) {
  using namespace std::string_view_literals;
  struct Case {
    const char* cause;
    bool reseal;
    void (*damage)(Bytes&);
  };
  const Case cases[] = {
      {"this is not bytecode", false, [](Bytes& f) { f.clear(); }},
      {"cut short inside its header", false, [](Bytes& f) { f.resize(20); }},
      {"copying the file as text", false, [](Bytes& f) { f.erase(f.begin() + 4); }},
      {"format version 3, and this vcop reads versions 1 to 2", false, [](Bytes& f) { f[8] = 3; }},
      {"the file is cut short: it has 100 bytes", false, [](Bytes& f) { f.resize(100); }},
      {"the file is too long", false, [](Bytes& f) { f.push_back(0); }},
      {"its checksum does not match", false, [](Bytes& f) { f.back() ^= 1; }},
      {"section BUFS is missing", true, [](Bytes& f) { f.resize(24); }},
      {"a section is unknown", true, [](Bytes& f) { append(f, "NEWS\0\0\0\0"sv); }},
      {"it needs 4294967295 more bytes, and has 0", true,
       [](Bytes& f) { append(f, "news\xFF\xFF\xFF\xFF"); }},
      {"section BUFS is malformed near byte 36: 134217727 stands where 0 to", true,
       [](Bytes& f) { std::ranges::copy("\xFE\xFF\xFF\x7F"sv, section(f, "BUFS")); }},
      {"a number has more than 64 bits", true, [](Bytes& f) { std::fill_n(section(f, "BUFS"), 10, 0xFF); }},
      {"a command starts with FFFFFFFF, which is no VLOOP", true,
       [](Bytes& f) { std::fill_n(section(f, "CODE"), 4, 0xFF); }},
      {"FFFFFFFF is no instruction", true, [](Bytes& f) { std::fill_n(section(f, "CODE") + 8, 4, 0xFF); }},
      {"a program that is not legal", true, [](Bytes& f) { section(f, "BUFS")[2] = '\x1B'; }},
  };
  for (const Case& one : cases) {
    Bytes file = encode_program(lean_program(1));
    one.damage(file);
    const std::string found = complaint(one.reseal ? resealed(file) : file);
    EXPECT_TRUE(found.starts_with("k.vbc: ") && found.ends_with(" [bad-bytecode]") &&
                found.find(one.cause) != std::string::npos)
        << found << "\nwanted: " << one.cause;
  }
}

TEST(BytecodeFile, SkipsASectionInLowerCase) {
  const Program program = lean_program(2);
  Bytes file = encode_program(program);
  append(file, std::string_view("note\2\0\0\0hi", 10));
  EXPECT_TRUE(decode_program(resealed(file), "k.vbc").program == program);
}

TEST(BytecodeFile, DoesNotDependOnTheSourcesFolder) {
  Program moved = lean_program(3);
  const Bytes expected = encode_program(moved);
  moved.source.files[0] =
      base::SourceFile("/home/ada/" + moved.source.files[0].name(), moved.source.files[0].text());
  EXPECT_TRUE(encode_program(moved) == expected);
}

TEST(BytecodeFile, ChangedBytesGiveAnErrorOrAProgramThatPrints) {
  test_support::Rng rng(4);
  int refused = 0;
  int printed = 0;
  for (int seed = 0; seed < 30; ++seed) {
    const Bytes sound = encode_program(lean_program(seed));
    for (int n = 0; n < 40; ++n) {
      Bytes file = sound;
      file[rng.between(24, std::ssize(file) - 1)] ^= 1 << rng.below(8);
      const Decoded decoded = decode_program(resealed(file), "k.vbc");
      if (!decoded.program && has_errors(decoded.diagnostics)) ++refused;
      if (decoded.program && !disassemble(*decoded.program).empty() && !listing(*decoded.program).empty()) {
        ++printed;
      }
    }
  }
  EXPECT_EQ(refused + printed, 1200);
  EXPECT_GT(std::min(refused, printed), 200);
}

}  // namespace
}  // namespace vcop::isa
