// Seeded random inputs, each checked against the values that it was made from.
#include <fmt/ranges.h>

#include <random>

#include "errors.hpp"
#include "io/config/job_reader.hpp"
#include "io/decoding.hpp"
#include "io/table/input_table.hpp"
#include "numbers.hpp"

namespace brink::testing {
namespace {

class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % count); }
  bool flip() { return below(2) == 0; }
  std::string one_of(const io::Words& words) { return words[below(static_cast<int>(words.size()))]; }
  /// With 5 decimals, which no mark for thousands has.
  double number() { return (below(2'000'001) - 1'000'000) / 1e5; }

 private:
  std::mt19937 engine_;
};

std::string saved_somehow(const Table& table, Dice& dice) {
  const std::string separator = dice.one_of({",", ", ", ";", "\t", " ", "   ", "|"});
  const bool is_blank = separator[0] == ' ';
  const bool has_decimal_commas = separator[0] != ',' && dice.flip();
  const std::string quote = dice.one_of({"", "\""});
  const bool has_labels = dice.flip();
  std::string text = dice.one_of({"", "# A note, with a comma\n", "\n\n", "The-title\n\n"});
  const auto add_row = [&](io::Words cells, const std::string& label) {
    if (has_labels) cells.insert(cells.begin(), label);
    text += fmt::format("{0}{1}{0}\n{2}", quote, fmt::join(cells, quote + separator + quote),
                        dice.one_of({"", "", "", "\n", "# 1 2 3\n"}));
  };
  add_row(table.names, "place");
  for (Index row = 0; row < table.rows(); ++row) {
    io::Words cells;
    for (const double value : table.row(row)) {
      cells.push_back(std::isnan(value) ? dice.one_of({"NA", "nan", is_blank ? "NaN" : ""})
                                        : fmt::format("{:.5f}", value));
      if (has_decimal_commas) std::ranges::replace(cells.back(), '.', ',');
    }
    add_row(cells, dice.one_of({"north", "B2"}));
  }
  return text;
}

TEST(Properties, ATableReadsTheSameHoweverItWasSaved) {
  for (int seed = 0; seed < 3000; ++seed) {
    Dice dice(seed);
    Table table{.names = {"x", "y", "Height", "w"}};
    table.names.resize(2 + dice.below(3));
    const Index rows = 2 + dice.below(8);
    for (Index k = 0; k < rows * table.columns(); ++k) {
      table.values.push_back(
          k > table.columns() && k % table.columns() > 0 && dice.below(6) == 0 ? NAN : dice.number());
    }
    const std::string text = saved_somehow(table, dice);
    SCOPED_TRACE(text);
    const io::InputTable file(text, "table");
    ASSERT_EQ(file.names(), table.names);
    ASSERT_THAT(file.select(table.names).values,
                ::testing::Pointwise(::testing::NanSensitiveDoubleEq(), table.values));
  }
}

struct Term {
  std::string text;
  double value;
};

Term random_term(Dice& dice, int depth) {
  const double number = std::abs(dice.number());
  if (depth == 0) return dice.flip() ? Term{fmt::format("{}", number), number} : Term{"speed", 1.75};
  const Term a = random_term(dice, dice.below(depth));
  const Term b = random_term(dice, dice.below(depth));
  const std::array<Term, 7> forms{
      {{fmt::format("({} - {}*{})", a.text, b.text, number), a.value - b.value * number},
       {fmt::format("({}/(1 + {}^2))", a.text, b.text), a.value / (1 + square(b.value))},
       {fmt::format("(-{}^2 + {})", a.text, b.text), b.value - square(a.value)},
       {fmt::format("({} < 2.000001 ? {} : {})", a.text, b.text, number),
        a.value < 2.000001 ? b.value : number},
       {fmt::format("max({}, {})", a.text, b.text), std::max(a.value, b.value)},
       {fmt::format("log(1 + abs({}))", a.text), std::log(1 + std::abs(a.value))},
       {fmt::format("atan2({}, 1 + abs({}))", a.text, b.text), std::atan2(a.value, 1 + std::abs(b.value))}}};
  return forms[dice.below(forms.size())];
}

TEST(Properties, AnExpressionHasTheValueOfItsParts) {
  for (int seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    const Term term = random_term(dice, 5);
    io::Scope scope;
    scope.add_number("speed", [] { return 1.75; });
    ASSERT_NEAR(scope.evaluate(term.text), term.value, 1e-9 * (1 + std::abs(term.value))) << term.text;
  }
}

TEST(Properties, AJobReportsExactlyItsFaultyLines) {
  for (int seed = 0; seed < 500; ++seed) {
    Dice dice(seed);
    std::string text = "block:\n";
    io::Words keys;
    std::vector<bool> is_faulty;
    for (int k = 0; k < 8; ++k) {
      is_faulty.push_back(k == seed % 8 || dice.below(3) == 0);
      text +=
          fmt::format("  {}: {}\n", keys.emplace_back(fmt::format("key{}", k)),
                      is_faulty.back() ? dice.one_of({"-1", "2.5", "1 +", "[1]", "", "{a: 1}", "two", "1/0"})
                                       : dice.one_of({"7", "1e3", "'2*4'", "+5 # note"}));
    }
    io::JobReader job({.file = "job", .root = io::parse_yaml(text, "job")});
    job.attempt([&] {
      for (const std::string& key : keys) job["block"][key].count(1);
    });
    const std::string report = error_of([&] { job.report_problems(); });
    for (int k = 0; k < 8; ++k)
      ASSERT_EQ(report.find(fmt::format("job:{}: block.key{}", k + 2, k)) != std::string::npos, is_faulty[k])
          << text << report;
  }
}

TEST(Properties, ADamagedJobFileIsReadOrRefusedWithItsLine) {
  const std::string sound = io::read_text("cases/oblique_shock.yaml");
  int refused = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    Dice dice(seed);
    std::string text = sound;
    for (int edit = 0; edit < 3; ++edit) {
      text.replace(dice.below(static_cast<int>(text.size())), dice.below(3),
                   dice.one_of({"", ":", "{", "]", "\"", "\n", "\t", "*", "&", "- ", ",", "? ", "<<: "}));
    }
    try {
      io::parse_yaml(text, "job");
    } catch (const InputError& error) {
      ++refused;
      ASSERT_THAT(error.what(), ::testing::ContainsRegex("^job:[1-9][0-9]*: ")) << text;
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace brink::testing
