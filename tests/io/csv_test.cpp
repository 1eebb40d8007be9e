#include "io/csv.hpp"

#include <cmath>

#include "errors.hpp"
#include "numbers.hpp"
#include "scratch.hpp"

namespace brink::testing {
namespace {

Table read(const std::string& text) {
  const Scratch folder;
  return io::CsvFile(folder.write("data.csv", text)).select({"x", "y"});
}

TEST(Csv, ReadsTablesAsPeopleSaveThem) {
  for (const char* text :
       {"x,y\n1,2.5\n-3,4e2", "\xEF\xBB\xBFx;y\r\n1;2.5\r\n-3;400\r\n;\r\n", "x\ty\n+1\t2.5\n-3\t400\n",
        "# a note\n  x   y\n  1   2.5\n\n -3   400\n", "\"\",\"x\",\"y\"\n\"a\",\"1\",2.5\n\"b\",-3,400\n",
        "y, place, x\n2.5, \"Ayr, UK\", 1\n400, Oslo, -3\n"}) {
    EXPECT_EQ(read(text).values, (std::vector{1.0, 2.5, -3.0, 400.0})) << text;
  }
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
  EXPECT_THAT(refusal("x;y\n1,234;2\n"), HasSubstr("decimals need a point"));
  EXPECT_THAT(refusal("1,2\n3,4\n"), HasSubstr("must name the columns"));
  EXPECT_THAT(refusal("x,x\n3,4\n"), HasSubstr("two columns are named 'x'"));
  EXPECT_THAT(refusal("x,z\n3,4\n"), HasSubstr("no column 'y'"));
  EXPECT_THAT(refusal("x,y\n"), HasSubstr("no rows"));
}

TEST(Csv, WrittenNumbersAndNamesReadBackExactly) {
  const Scratch folder;
  const Table table{.names = {"a,b", "say \"c\""}, .values = normals(40, 1)};
  io::write_csv(folder / "table.csv", table);
  const io::CsvFile file(folder / "table.csv");
  EXPECT_EQ(file.names(), table.names);
  EXPECT_EQ(file.select(table.names).values, table.values);
}

}  // namespace
}  // namespace brink::testing
