#include "io/expression/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "platform/contains.hpp"

namespace brink::io {

void Scope::add_number(const std::string& name, std::function<double()> value) {
  numbers_[name] = std::move(value);
}

void Scope::add_definition(const std::string& name, std::string text) {
  definitions_[name] = std::move(text);
}

bool Scope::contains(const std::string& name) const {
  return numbers_.contains(name) || definitions_.contains(name) || name == "pi" ||
         brink::contains(coordinate_names, name);
}

Formula Scope::compile(const std::string& text) {
  Formula formula{.text = text};
  collect(text, formula);
  return formula;
}

double Scope::evaluate(const std::string& text) {
  const Formula formula = compile(text);
  if (!formula.coordinate.empty()) {
    throw ExpressionError(
        fmt::format("'{}' depends on {}, which only a state may", text, formula.coordinate));
  }
  return formula.at(Point{});
}

void Scope::collect(const std::string& text, Formula& formula) {
  for (const std::string& name : names_in(text)) {
    if (!resolving_.insert(name).second)
      throw ExpressionError(fmt::format("'{}' is defined in terms of itself", name));
    try {
      collect_name(name, formula);
    } catch (...) {
      resolving_.erase(name);
      throw;
    }
    resolving_.erase(name);
    used_.insert(name);
  }
}

void Scope::collect_name(const std::string& name, Formula& formula) {
  if (numbers_.contains(name)) {
    const double value = numbers_.at(name)();
    numbers_[name] = [value] { return value; };
    formula.constants[name] = value;
  } else if (definitions_.contains(name)) {
    if (std::ranges::any_of(formula.definitions, [&](const auto& known) { return known.first == name; }))
      return;
    collect(definitions_.at(name), formula);
    formula.definitions.emplace_back(name, definitions_.at(name));
  } else if (name == "pi") {
    formula.constants[name] = std::numbers::pi;
  } else if (contains(name)) {
    formula.coordinate = name;
    formula.uses_time = formula.uses_time || name == "t";
  } else {
    Words known;
    for (const auto& number : numbers_) known.push_back(number.first);
    for (const auto& definition : definitions_) known.push_back(definition.first);
    known.insert(known.end(), {"pi", "x", "y", "z", "t"});
    throw ExpressionError(fmt::format("unknown name '{}'; {}", name, suggest(name, known)));
  }
}

}  // namespace brink::io
