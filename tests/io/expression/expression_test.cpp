#include <cmath>
#include <numbers>

#include "errors.hpp"
#include "io/expression/scope.hpp"

namespace brink::testing {
namespace {

std::string formula_refusal(const std::string& text) {
  return error_of<io::ExpressionError>([&] { return io::Scope().evaluate(text); });
}

TEST(Expressions, FollowMathematicalConvention) {
  const std::vector<std::pair<std::string, double>> cases{{"pi", std::numbers::pi},
                                                          {"-2^2", -4},
                                                          {"2^3^2", 512},
                                                          {"2^-1", 0.5},
                                                          {"1.5e-3^2", 2.25e-6},
                                                          {"010", 10},
                                                          {"log(exp(2))", 2},
                                                          {"pow(2, 5)", 32},
                                                          {"floor(-0.5)", -1},
                                                          {"mod(-0.25, 1)", 0.75},
                                                          {"erf(1)", std::erf(1.0)},
                                                          {"atan2(1, 0)", std::numbers::pi / 2},
                                                          {"max(1, min(5, 3))", 3},
                                                          {"1 <= 1 && 2 != 3 ? 7 : 8", 7},
                                                          {"1 > 2 || 3 == 4", 0},
                                                          {"(1 < 2) == (3 < 4)", 1}};
  for (const auto& [text, value] : cases) EXPECT_DOUBLE_EQ(io::Scope().evaluate(text), value) << text;
}

TEST(Expressions, ComputeAsCDoes) {
  const std::vector<std::pair<std::string, double>> cases{{"0.2 && 1", 1},
                                                          {"0.2 || 0", 1},
                                                          {"0 && 0.2", 0},
                                                          {"sin (0.5)", std::sin(0.5)},
                                                          {"asinh(-1.0e6)", -14.50865773852447},
                                                          {"asinh(1.0e-17)", 1e-17},
                                                          {"asinh(-1.0e9)", -21.416413017506354},
                                                          {"asinh(1.0e200)", 461.2101657793691},
                                                          {"acosh(1.0e200)", 461.2101657793691},
                                                          {"atanh(1.0e-17)", 1e-17},
                                                          {"log2(8) == 3 && log10(1000) == 3", 1},
                                                          {"rint(0.5)", 0},
                                                          {"rint(2.5)", 2},
                                                          {"rint(-1.5)", -2}};
  for (const auto& [text, value] : cases) EXPECT_DOUBLE_EQ(io::Scope().evaluate(text), value) << text;
}

TEST(Expressions, RefuseWhatWouldBeMisread) {
  EXPECT_THAT(formula_refusal("0,5"), HasSubstr("decimals need a point"));
  EXPECT_THAT(formula_refusal("x=0.5?1:2"), HasSubstr("compare with '=='"));
  EXPECT_THAT(formula_refusal("0<x<1"), HasSubstr("cannot be chained"));
  EXPECT_THAT(formula_refusal("0 <= sin(x) <= 1"), HasSubstr("cannot be chained"));
  EXPECT_THAT(formula_refusal("sqr(2)"), HasSubstr("did you mean 'sqrt'"));
  EXPECT_THAT(formula_refusal("2*Pi"), HasSubstr("did you mean 'pi'"));
  EXPECT_THAT(formula_refusal("2*x"), HasSubstr("depends on x"));
  EXPECT_THAT(formula_refusal("2*"), HasSubstr("cannot read"));
  EXPECT_THAT(formula_refusal(""), HasSubstr("cannot read"));
}

TEST(Expressions, FillAFieldThroughDefinitions) {
  io::Scope scope;
  scope.add_number("speed", [] { return 3.0; });
  scope.add_definition("shifted", "x - speed*t");
  scope.add_definition("wave", "10*shifted + y");
  const Grid grid{.dimensions = 2, .cells = {300, 200, 1}};  // more than one thread's share
  Field field = Field::zeros(grid, grid.whole());
  scope.compile("wave + shifted")(field, 2);
  for (Index n = 0; n < grid.size(); ++n)
    ASSERT_NEAR(field.values[n], 11 * (field.centre(n)[0] - 6) + field.centre(n)[1], 1e-13);
}

TEST(Expressions, AUsersNameShadowsAFunction) {
  io::Scope scope;
  scope.add_number("floor", [] { return 2.5; });
  EXPECT_EQ(scope.evaluate("floor + 1"), 3.5);
}

TEST(Expressions, RefuseACycle) {
  io::Scope scope;
  scope.add_definition("a", "b + 1");
  scope.add_definition("b", "2*a");
  EXPECT_THAT(error_of<io::ExpressionError>([&] { return scope.compile("a"); }),
              HasSubstr("in terms of itself"));
}

}  // namespace
}  // namespace brink::testing
