#include "io/expression/zones.hpp"

#include <muParser.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <utility>

namespace brink::io {
namespace {

thread_local std::uint64_t recorded = 0;

double noting(double value, std::uint64_t feature) {
  constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
  recorded = std::rotl((recorded + feature + 1) * odd_multiplier, 23);
  return value;
}

double noting_sign(double value) {
  return noting(value, value > 0 ? 1 : 0);
}

double noting_whole(double value) {
  return noting(value, std::bit_cast<std::uint64_t>(value + 0.0));
}

template <class Operation>
double applied(double left, double right) {
  return static_cast<double>(Operation()(left, right));
}

template <class Comparison>
double compared(double left, double right) {
  noting_sign(left - right);
  return noting_sign(applied<Comparison>(left, right));
}

}  // namespace

void record_zones(mu::Parser& parser) {
  parser.EnableOptimizer(false);
  parser.EnableBuiltInOprt(false);
  parser.DefineOprt("||", applied<std::logical_or<>>, mu::prLOR);
  parser.DefineOprt("&&", applied<std::logical_and<>>, mu::prLAND);
  parser.DefineOprt("<", compared<std::less<>>, mu::prCMP);
  parser.DefineOprt("<=", compared<std::less_equal<>>, mu::prCMP);
  parser.DefineOprt(">", compared<std::greater<>>, mu::prCMP);
  parser.DefineOprt(">=", compared<std::greater_equal<>>, mu::prCMP);
  parser.DefineOprt("==", compared<std::equal_to<>>, mu::prCMP);
  parser.DefineOprt("!=", compared<std::not_equal_to<>>, mu::prCMP);
  parser.DefineOprt("+", applied<std::plus<>>, mu::prADD_SUB);
  parser.DefineOprt("-", applied<std::minus<>>, mu::prADD_SUB);
  parser.DefineOprt("/", applied<std::divides<>>, mu::prMUL_DIV);
  parser.DefineOprt(
      "*", +[](double left, double right) { return noting_sign(left) * noting_sign(right); }, mu::prMUL_DIV);
  const auto power = +[](double base, double exponent) {
    return exponent == 2 ? noting_sign(base) * base : std::pow(noting_sign(base), exponent);
  };
  parser.DefineOprt("^", power, mu::prPOW, mu::oaRIGHT);
  parser.DefineFun("pow", power);
  parser.DefineFun("abs", +[](double x) { return std::abs(noting_sign(x)); });
  // A sine or a cosine peaks where the other changes its sign.
  parser.DefineFun("sin", +[](double x) { return noting(std::sin(x), std::cos(x) > 0 ? 1 : 0); });
  parser.DefineFun("cos", +[](double x) { return noting(std::cos(x), std::sin(x) > 0 ? 1 : 0); });
  parser.DefineFun("floor", +[](double x) { return noting_whole(std::floor(x)); });
  parser.DefineFun("ceil", +[](double x) { return noting_whole(std::ceil(x)); });
  parser.DefineFun("mod", +[](double x, double y) { return x - y * noting_whole(std::floor(x / y)); });
  parser.DefineFun(
      "max", +[](const double* values, int count) {
        const double* const most = std::max_element(values, values + count);
        return noting(*most, most - values);
      });
  parser.DefineFun(
      "min", +[](const double* values, int count) {
        const double* const least = std::min_element(values, values + count);
        return noting(*least, least - values);
      });
}

std::uint64_t take_zone(double result) {
  noting(result, result != 0 ? 1 : 0);
  return std::exchange(recorded, 0);
}

}  // namespace brink::io
