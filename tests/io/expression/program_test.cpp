// A formula's program against muParser, on seeded random expressions.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "io/expression/scope.hpp"
#include "platform/math/random.hpp"

namespace brink::testing {
namespace {

class ExpressionMaker {
 public:
  explicit ExpressionMaker(std::uint64_t seed) : random_{.seed = seed} {}

  /// Each # of a form stands for an expression.
  std::string make(int depth, const io::Words& leaves) {  // NOLINT(misc-no-recursion)
    static const io::Words forms{
        "#+#",      "#-#",       "#*#",      "#/#",      "#^2",      "#^3",        "#^#",      "-#",
        "2*#+1",    "#<#",       "#<=#",     "#>#",      "#>=#",     "#==#",       "#!=#",     "#&&#",
        "#||#",     "#?#:#",     "#<#?#:#",  "abs(#)",   "sign(#)",  "rint(#)",    "ln(#)",    "log(#)",
        "log2(#)",  "log10(#)",  "floor(#)", "ceil(#)",  "sqrt(#)",  "exp(#)",     "erf(#)",   "sin(#)",
        "cos(#)",   "tan(#)",    "asin(#)",  "acos(#)",  "atan(#)",  "sinh(#)",    "cosh(#)",  "tanh(#)",
        "asinh(#)", "acosh(#)",  "atanh(#)", "pow(#,#)", "mod(#,#)", "atan2(#,#)", "min(#,#)", "max(#,#,#)",
        "sum(#,#)", "avg(#,#,#)"};
    if (depth == 0) return pick(leaves);
    std::string text;
    for (const char letter : pick(forms))
      text += letter == '#' ? '(' + make(random_.uniform(count_++) < 0.3 ? 0 : depth - 1, leaves) + ')'
                            : std::string{letter};
    return text;
  }

 private:
  const std::string& pick(const io::Words& words) {
    return words[static_cast<std::size_t>(random_.uniform(count_++) * static_cast<double>(words.size()))];
  }

  Random random_;
  Index count_ = 0;
};

TEST(Programs, GiveWhatTheirFormulasGive) {
  const Grid grid{.dimensions = 3, .cells = {3, 2, 2}, .lower = {-1.5, 0, 1}, .upper = {1.5, 0.8, 4}};
  int numbers = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    ExpressionMaker maker(seed);
    io::Scope scope;
    scope.add_number("k", [] { return -0.7; });
    scope.add_definition("a", maker.make(2, {"x", "y", "t", "k"}));
    scope.add_definition("b", maker.make(1, {"a", "z", "3"}));
    const std::string text = maker.make(3, {"x", "y", "z", "t", "a", "b", "k", "0", "0.25", "pi"});
    const io::Formula formula = scope.compile(text);
    const FieldFunction function = formula.function();
    const Program* const program = program_of(function);
    ASSERT_NE(program, nullptr) << text;
    Field field = Field::zeros(grid, grid.whole());
    formula(field, 0.6);
    for (Index n = 0; n < grid.size(); ++n) {
      const double value = (*program)(field.centre(n), 0.6);
      ASSERT_TRUE(value == field.values[n] || (std::isnan(value) && std::isnan(field.values[n])))
          << fmt::format("seed {}: {} is {} and {}", seed, text, value, field.values[n]);
      numbers += std::isfinite(value) ? 1 : 0;
    }
  }
  EXPECT_GT(numbers, 10'000);
}

TEST(Programs, KnowAConstantAndLeaveWhatIsTooDeep) {
  io::Scope scope;
  EXPECT_EQ(constant_of(scope.compile("8*cos(0)").function()), 8);
  EXPECT_EQ(constant_of(scope.compile("8*cos(x)").function()), std::nullopt);
  std::string deep = "x";
  for (int level = 0; level < ProgramView::stack_size; ++level) deep = fmt::format("sin(y)+({})", deep);
  EXPECT_EQ(program_of(scope.compile(deep).function()), nullptr);
}

}  // namespace
}  // namespace brink::testing
