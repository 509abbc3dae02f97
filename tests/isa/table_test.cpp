#include "isa/table.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "io/input.hpp"

namespace vcop::isa {
namespace {

TEST(Table, EachMnemonicNamesOneForm) {
  for (const Form& form : forms()) EXPECT_TRUE(find_form(form.mnemonic) == form.instruction) << form.mnemonic;
  for (const char* unknown :
       {"VINITB_ONCE", "VINITH_LAST_I4", "VSTB_NPT_ONCE", "VTLDB_4TBL_4PT", "VCMOV", ""}) {
    EXPECT_FALSE(find_form(unknown)) << unknown;
  }
}

TEST(Table, TheManualHasEveryRow) {
  const std::string manual = io::read_text(VCOP_SOURCE_DIR "/docs/instructions.md", 1 << 20);
  std::vector<std::string> rows;
  for (const OperationInfo& row : operations()) {
    rows.push_back(fmt::format("| `{}{}{}` | {} | {} |", row.mnemonic, row.syntax.empty() ? "" : " ",
                               row.syntax, row.meaning, row.delay == 0 ? "" : "1"));
  }
  const auto add = [&](const auto& table) {
    for (const auto& row : table) rows.push_back(fmt::format("| `{}` | {} |", row.name, row.meaning));
  };
  add(conditions());
  add(load_distributions());
  add(store_distributions());
  for (const std::string& row : rows) EXPECT_NE(manual.find(row), std::string::npos) << row;
}

TEST(Suggestions, AreOnlyForCloseWords) {
  const std::vector<std::string> words{"VLDBU_NPT", "width", "x"};
  EXPECT_EQ(base::closest_word("vldub_npt", words), "VLDBU_NPT");
  EXPECT_EQ(base::closest_word("widht", words), "width");
  EXPECT_EQ(base::closest_word("height", words), std::nullopt);
  EXPECT_EQ(base::closest_word("y", words), std::nullopt);
}

}  // namespace
}  // namespace vcop::isa
