#include <cmath>

#include "errors.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/input_table.hpp"
#include "numbers.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

Table read(const std::string& text) {
  const Scratch folder;
  return io::InputTable(folder.write("data.csv", text)).select({"x", "y"});
}

TEST(Csv, ReadsTablesAsPeopleSaveThem) {
  for (const char* text :
       {"x,y\n1,2.5\n-3,4e2", "\xEF\xBB\xBFx;y\r\n1;2,5\r\n-3;400\r\n;\r\n",
        "x\ty\n+1\t2.5\n\u22123\t4.0D+2\n", "# a note\n  x   y\n  1   2.5\n\n -3 \t 400\n",
        "x y\n1 2,5\n-3 400\n", "x,y\n1,\"2,5\"\n-3,400\n", " X , Y ,\n1,2.5,\n-3,400,\n",
        "sep=;\nx;y\n1;2.5\n-3;400\n", "Survey of 2024\nSite,North\n\nx,y\n1,2.5\n-3,400\n",
        "Survey,,\nx,y,note\n1,2.5,\"two\nlines\"\n-3,400,5\" pipe\n", "# x y\n1 2.5\n-3 400\n",
        "\"\",\"x\",\"y\"\n\"a\",\"1\",2.5\n\"b\",-3,400\n", "\"x\" \"y\"\n\"1\" 1 2.5\n\"2\" -3 400\n",
        "Unnamed: 0,x,y\n0,1,2.5\n1,-3,400\n", "y, place, x\n2.5, \"Ayr, UK\", 1\n400, Malm\xF6, -3\n"}) {
    const Scratch folder;
    EXPECT_EQ(io::InputTable(folder.write("data.csv", text)).names().size(), 2U) << text;
    EXPECT_EQ(read(text).values, (std::vector{1.0, 2.5, -3.0, 400.0})) << text;
  }
}

TEST(Csv, KeepsRowsWhoseLabelsAreNumbersAfterAHash) {
  for (const char* text : {"tag,x,y\n#8,1,2\nG1,3,4\n#2,5,6\n", "tag,x,y\n#1,1,2\n#2,3,4\n# a note\n#3,5,6",
                           "#,x,y\n1,1,2\n2,3,4\n3,5,6\n", "tag x y\na 1 2\n#2020 was wet\n#7 3 4\nc 5 6\n",
                           "tag;place;x;y\na;Ayr;1;2\n#12;\"Ayr; UK\";3;4\nb;Ayr;5;6\n",
                           // Among numbers, it is a row that was struck out.
                           "x,y\n#9,9\n1,2\n3,4\n#7,7\n5,6\n", "id,x,y\n1,1,2\n#2,9,9\n3,3,4\n4,5,6\n"}) {
    const io::InputTable table(text, "");
    EXPECT_EQ(table.select({"x", "y"}).values, (std::vector<double>{1, 2, 3, 4, 5, 6})) << text;
    EXPECT_THAT(table.doubts({}), ::testing::IsEmpty()) << text;
  }
}

TEST(Csv, WarnsOfACommentThatCouldBeARowUntilItIsTold) {
  const std::string text = "tag,x\n#A,1\nB,2\n#C,3\n#4,4\n";
  const auto read_with = [&](std::optional<bool> comments) {
    const io::InputTable table(text, "t.csv", {.comments = comments});
    return std::pair(table.select({"x"}).values, table.doubts({}));
  };
  using ::testing::ElementsAre, ::testing::Pair;
  EXPECT_THAT(read_with({}),
              Pair(ElementsAre(2, 4), ElementsAre(AllOf(HasSubstr("t.csv:2"), HasSubstr("2 such")))));
  EXPECT_THAT(read_with(true), Pair(ElementsAre(2), ElementsAre()));
  EXPECT_THAT(read_with(false), Pair(ElementsAre(1, 2, 3, 4), ElementsAre()));
  EXPECT_THAT(io::InputTable("tag,x,y\na,1,2\n#4,about 3,4\n", "t.csv").doubts({}),
              ElementsAre(HasSubstr("t.csv:3")));
  const io::InputTable under_column_numbers("tag x y\n#1 2 3\na 5 6\n", "t.dat");
  EXPECT_THAT(under_column_numbers.select({"x"}).values, ElementsAre(5));
  EXPECT_THAT(under_column_numbers.doubts({}), ElementsAre(HasSubstr("t.dat:2")));
}

TEST(Csv, ReadsGeoEasWithAnySeparatorAndUnits) {
  for (const char* text :
       {"wells\n2\nx\tmetres\ny  mm\n1 2.5\n-3 400\n", "wells\n2\nx\tmetres\ny\n1,2.5\n-3,400\n",
        "wells\n2 1 1\nx, m\ny, mm\n1, 2.5\n-3, 400\n", "wells;\n2;\nx;\ny;\n1;2,5\n-3;400\n",
        "wells\n2\nx\ny\n1,0 2,5\n-3 400\n"})
    EXPECT_EQ(read(text).values, (std::vector{1.0, 2.5, -3.0, 400.0})) << text;
  EXPECT_EQ(io::InputTable("well,x\n2,1\nnorth,2\nsouth,3\n4,4\n", "").select({"x"}).values,
            (std::vector<double>{1, 2, 3, 4}));
}

TEST(Csv, ReadsUtf16) {
  std::string text = "\xFF\xFE";
  for (const char c : std::string("x\ty\r\n1\t2\r\n")) text += {c, '\0'};
  EXPECT_EQ(read(text).values, (std::vector{1.0, 2.0}));
}

TEST(Csv, TellsOneColumnWithDecimalCommasFromTwoWithoutAHeader) {
  EXPECT_EQ(io::InputTable("x\n7,5\n2,25\n", "").select({"x"}).values, (std::vector{7.5, 2.25}));
  EXPECT_EQ(io::InputTable("7,5\n2,25\n", "").select({"column2"}).values, (std::vector{5.0, 25.0}));
  EXPECT_EQ(io::InputTable(",0,1\n0,7,5\n1,2,25\n", "").names(), (io::Words{"0", "1"}));
}

TEST(Csv, MissingValuesAreNaN) {
  const Table table = read("x,y\n1,\n2,NA\n3,NaN\n#N/A,4\n");
  EXPECT_TRUE(std::isnan(table.values.at(6)));
  EXPECT_EQ(std::ranges::count_if(table.column(1), [](double value) { return std::isnan(value); }), 3);
}

TEST(Csv, NamesTheLineAndCauseOfWhatItCannotRead) {
  const auto refusal = [](const std::string& text) { return error_of([&] { return read(text); }); };
  EXPECT_THAT(refusal("x,y\n1,2\n3,4,5\n"), HasSubstr("data.csv:3: this row has 3 cells"));
  EXPECT_THAT(refusal("x,y\n1,2 m\n"), HasSubstr("data.csv:2: '2 m' in column 'y'"));
  EXPECT_THAT(
      refusal("x;y\n1,234;2\n"),
      HasSubstr("data.csv:2: '1,234' in column 'x' has a comma that could mark decimals or thousands"));
  EXPECT_THAT(refusal("x;y\n1.234;2,5\n"), HasSubstr("other numbers have a decimal comma"));
  EXPECT_THAT(refusal("x,y\nm,K\n1,2\n"),
              HasSubstr("data.csv:2: 'm' in column 'x' is not a finite number; if this row"));
  EXPECT_THAT(refusal("x,y\n1,2\n3,\"4\n5,6\n"), HasSubstr("data.csv:3: a quote is never closed"));
  EXPECT_THAT(refusal("1,2 m\n3,4\n"), HasSubstr("data.csv:1: this row has both numbers and text"));
  EXPECT_THAT(refusal("x,x\n3,4\n"), HasSubstr("two columns are named 'x'"));
  EXPECT_THAT(refusal("x,z\n3,4\n"), HasSubstr("no column 'y'"));
  EXPECT_THAT(refusal("x,y\n"), HasSubstr("no rows"));
  EXPECT_THAT(refusal("x" + std::string(200'000, ',') + "y\n1,2\n"), HasSubstr("at most 10000 columns"));
}

TEST(Csv, NamesAreNeverWrittenAsFormulas) {
  EXPECT_EQ(io::csv_line({"=1+1", "-2.5", "@x,y", "#n"}), "'=1+1,-2.5,\"'@x,y\",\"#n\"\n");
}

TEST(Csv, WrittenNumbersAndNamesReadBackExactly) {
  const Scratch folder;
  const Table table{.names = {"a,b", "say \"c\""}, .values = normals(40, 1)};
  io::write_csv(folder / "table.csv", table);
  const io::InputTable file(folder / "table.csv");
  EXPECT_EQ(file.names(), table.names);
  EXPECT_EQ(file.select(table.names).values, table.values);
}

}  // namespace
}  // namespace brink::testing
