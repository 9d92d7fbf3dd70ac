#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <random>

#include "base/files.hpp"
#include "base/format.hpp"
#include "data/reader.hpp"
#include "data/writer.hpp"

namespace propter::data {
namespace {

struct SavedFile {
  explicit SavedFile(std::string_view content) { write_file(path, content); }
  ~SavedFile() { std::remove(path.c_str()); }
  std::string path = formatted("{}propter-{}.csv", testing::TempDir(), getpid());
};

Table table_of(std::string_view content, const ReadOptions& options = {}) {
  Budget budget;
  return read_table(SavedFile(content).path, budget, options);
}

std::string error_of(auto work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Csv, EveryWayOfSavingGivesTheSameTable) {
  const std::pair<const char*, const char*> files[] = {
      {"clean", "\"shape(img,cube)\",treated,pay\n0.25,1,1234.5\n0.5,0,-2\n"},
      {"term without quotes", "shape(img,cube),treated,pay\n0.25,1,1234.5\n0.5,0,-2"},
      {"mark and CRLF", "\xEF\xBB\xBF\"shape(img,cube)\",treated,pay\r\n0.25,1,1234.5\r\n0.5,0,-2\r\n"},
      {"CR", "\"shape(img,cube)\",treated,pay\r0.25,1,1234.5\r0.5,0,-2\r"},
      {"semicolons", "shape(img,cube);treated;pay\n0,25;1;1.234,5\n0,5;0;-2\n"},
      {"separator line", "sep=;\nshape(img,cube);treated;pay\n0.25;1;1234.5\n0.5;0;-2\n"},
      {"tabs", "shape(img,cube)\ttreated\tpay\n0,25\t1\t1\u202F234,5\n0,5\t0\t\u22122\n"},
      {"quoted commas", "\"shape(img,cube)\",treated,pay\n\"0,25\",1,\"1234,5\"\n\"0,5\",0,-2\n"},
      {"typed", "Shape(img, cube) , TREATED,\u00A0Pay\n25%, TRUE ,\"1,234.50\"\n.5,no,-2\u00A0\n"},
      {"empty rows", "\n\nshape(img,cube),treated,pay,,\n,,,,\n0.25,1,1234.5,,\n\n0.5,0,-2\n , ,\n"},
      {"padded title", "Trial,,\n,,\nshape(img,cube),treated,pay\n0.25,yes,1234.5\n0.5,No,-2\n"},
      {"title with a comma", "Trial, May\nshape(img,cube),treated,pay\n0.25,1.0,1234.5\n0.5,0.0,-2\n"},
      {"index column", ",shape(img,cube),treated,pay\n0,0.25,True,1.2345e3\n1,0.5,False,-2\n"},
  };
  for (const auto& [how, content] : files) {
    SCOPED_TRACE(how);
    const Table table = table_of(content);
    ASSERT_EQ(table.rows(), 2);
    const Header& header = table.header();
    EXPECT_EQ(table.number(0, header.require("shape(img,cube)")), 0.25);
    EXPECT_EQ(table.number(1, header.require("shape(img,cube)")), 0.5);
    EXPECT_TRUE(table.truth(0, header.require("treated")));
    EXPECT_FALSE(table.truth(1, header.require("treated")));
    EXPECT_EQ(table.number(0, header.require("pay")), 1234.5);
    EXPECT_EQ(table.number(1, header.require("pay")), -2);
  }
}

TEST(Csv, TheRestOfTheFileDecidesWhatAThousandsMarkIs) {
  EXPECT_EQ(table_of("a;b\n1.234;0,5\n").number(0, 0), 1234);
  EXPECT_EQ(table_of("a;b\n1,234;0,5\n").number(0, 0), 1.234);
  EXPECT_EQ(table_of("a;b\n1.234;0.5\n").number(0, 0), 1.234);
  EXPECT_EQ(table_of("a,b\n\"1,234\",0.5\n").number(0, 0), 1234);
  EXPECT_EQ(table_of("a,b\n1.234,7\n").number(0, 0), 1.234);
  EXPECT_EQ(table_of("a\n0,5\n1,25\n").number(1, 0), 1.25);
  EXPECT_EQ(table_of("a;b\n1.234,50;12345678901234567890\n").plain_number(0, 0), "1234.50");
  EXPECT_EQ(table_of("a;b\n1;12345678901234567890\n").plain_number(0, 1), "12345678901234567890");
  EXPECT_EQ(table_of("a;b\n1.2.3;x\n").plain_number(0, 0), std::nullopt);
}

TEST(Csv, FindsTheHeader) {
  EXPECT_EQ(table_of("People\n\nname\nann\n", {.expected = {"Name"}}).text(0, 0), "ann");
  EXPECT_EQ(table_of("Trial, May\na,b\n1,2\n", {.expected = {"b"}}).header().line, 2);
  EXPECT_EQ(table_of("input,0,1\nimg,0.5,0.5\n").header().line, 1);
  EXPECT_EQ(table_of("a,b\nb,c\n", {.header_is_data = true}).rows(), 2);
  EXPECT_EQ(table_of("", {.header_is_data = true}).rows(), 0);
  EXPECT_EQ(table_of("a,A\n1,2\n").header().require("A"), 1);
  EXPECT_EQ(table_of("x,Gro\u0308\u00DFe\n1,2\n").header().require("gr\u00F6\u00DFe"), 1);
}

TEST(Csv, ErrorsNameTheRowTheColumnAndTheCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"a,b\n1,2\n3,\n", "row 3, column b: the value is missing"},
      {"a,b\n1,2\n3\n", "row 3, column b: the value is missing"},
      {"a,b\n\"x\ny\",2\n3,NA\n", "row 4, column b: the value is missing (NA)"},
      {"a,b\n1,inf\n", "row 2, column b: \"inf\" is not a number"},
      {"a,b\n1,--1\n", "row 2, column b: \"--1\" is not a number"},
      {"a;b\n1;1.234\n", "row 2, column b: 1.234 could mean 1.234 or 1234"},
      {"a,b\n1,\"1,234\"\n", "row 2, column b: 1,234 could mean 1234 or 1.234"},
      {"a,b\n0,5,0,7\n0,1,0,2\n", "row 2 has 4 cells, but the header on line 1 has 2"},
      {"a,b\n1,2\n\"3,4\n5,6\n", "row 3 opens a quote that is never closed"},
      {"a,b\n1,2\ncaf\xE9,4\n", "row 3 is not UTF-8 text"},
      {std::string("a\0,\0b\0\n\0", 8), "row 1 is not UTF-8 text"},
      {"a,c\n1,2\n", "there is no column b"},
      {"b,b\n1,2\n", "columns 1 and 2 are both called b"},
      {"\n\n", "the file is empty"},
  };
  for (const auto& [content, message] : cases) {
    const auto read = [&text = content] {
      const Table table = table_of(text);
      for (std::size_t row = 0; row < table.rows(); ++row) std::ignore = table.number(row, table.header().require("b"));
    };
    EXPECT_EQ(error_of(read), message);
  }
}

TEST(Csv, StreamsWhatItWroteInOrder) {
  std::mt19937 random(1);
  const std::string awkward[] = {"plain", "a,b", "say \"hi\"", "two\nlines", "", "\u00E9;\u4E2D"};
  Writer original;
  original.text("name");
  original.text("value");
  original.end_row();
  const std::size_t header_bytes = original.bytes().size();
  for (int row = 0; row < 60000; ++row) {
    original.text(row == 30000 ? std::string(1 << 20, ',') : awkward[random() % std::size(awkward)]);
    original.number(std::ldexp(random(), -static_cast<int>(random() % 90)));
    original.end_row();
  }
  const SavedFile file(original.bytes());
  Budget budget({.threads = 3});
  Reader reader(file.path);
  std::vector<Writer> writers(budget.threads());
  std::string copy;
  const auto copy_block = [&](const Table& block, unsigned worker) {
    writers[worker].clear();
    for (std::size_t row = 0; row < block.rows(); ++row) {
      writers[worker].copy(block, row, 0);
      writers[worker].number(block.number(row, 1));
      writers[worker].end_row();
    }
  };
  for_each_block(reader, budget, copy_block, [&](unsigned worker) { copy += writers[worker].bytes(); });
  EXPECT_TRUE(copy == original.bytes().substr(header_bytes));
  EXPECT_EQ(read_table(file.path, budget).rows(), 60000);

  Reader again(file.path);
  const auto fail = [](const Table& block, unsigned) { throw block.row_error(0, "no"); };
  EXPECT_EQ(error_of([&] { for_each_block(again, budget, fail, [](unsigned) {}); }), "row 2: no");
}

TEST(Csv, FormulasStayText) {
  Writer writer;
  for (const char* cell : {"=cmd()", "@sum(1,2)", "-2+3", "-2", "+", "\\+a", "x;=1"}) writer.text(cell);
  writer.number(NAN);
  writer.copy(table_of("a;b\n0,5;x\n"), 0, 0);
  EXPECT_EQ(writer.bytes(), "'=cmd(),\"'@sum(1,2)\",'-2+3,-2,+,\\+a,\"x;=1\",,0.5");
}

}  // namespace
}  // namespace propter::data
