#include "io/expression/parser.hpp"

#include <cmath>

namespace brink::io {

std::unique_ptr<mu::Parser> make_parser() {
  auto parser = std::make_unique<mu::Parser>();
  parser->ClearConst();  // its _pi is off by 8e-13
  const auto define = [&](const char* name, auto function) { parser->DefineFun(name, +function); };
  define("log", [](double x) { return std::log(x); });
  // muParser's own lose digits, overflow, or round halves upwards.
  define("log2", [](double x) { return std::log2(x); });
  define("log10", [](double x) { return std::log10(x); });
  define("asinh", [](double x) { return std::asinh(x); });
  define("acosh", [](double x) { return std::acosh(x); });
  define("atanh", [](double x) { return std::atanh(x); });
  define("rint", [](double x) { return std::nearbyint(x); });
  define("floor", [](double x) { return std::floor(x); });
  define("ceil", [](double x) { return std::ceil(x); });
  define("erf", [](double x) { return std::erf(x); });
  define("pow", [](double x, double y) { return std::pow(x, y); });
  define("atan2", [](double y, double x) { return std::atan2(y, x); });
  // It has the divisor's sign, so that it wraps a periodic coordinate.
  define("mod", [](double x, double y) { return x - y * std::floor(x / y); });
  return parser;
}

}  // namespace brink::io
