#include "io/expression/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cmath>
#include <memory>

#include "io/expression/parser.hpp"
#include "io/expression/translation.hpp"
#include "io/expression/zones.hpp"
#include "platform/device/loops.hpp"
#include "platform/first_error.hpp"

namespace brink::io {
namespace {

/// muParser knows a function only if its bracket follows at once.
std::string close_up_brackets(const std::string& text) {
  std::string closed;
  for (const char c : text) {
    if (c == '(') closed.erase(closed.find_last_not_of(" \t\n") + 1);
    closed += c;
  }
  return closed;
}

/// Refuses what muParser would accept with a meaning that nobody intends.
void refuse_traps(const std::string& text) {
  const auto refuse = [&](const char* reason) {
    throw ExpressionError(fmt::format("in '{}', {}", text, reason));
  };
  std::vector<bool> has_comparison{false};  // for the operand being read, at each depth of parentheses
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const bool before_equals = text[i + 1] == '=';
    if (c == '(') {
      has_comparison.push_back(false);
    } else if (c == ')' && has_comparison.size() > 1) {
      has_comparison.pop_back();
    } else if (c == ',' && has_comparison.size() == 1) {
      refuse("a comma stands outside any function; decimals need a point");
    } else if (c == '=' && !before_equals) {
      refuse("'=' is not an operator; compare with '=='");
    } else if (c == '<' || c == '>' || c == '=' || (c == '!' && before_equals)) {
      if (has_comparison.back()) refuse("comparisons cannot be chained; write 'a < b && b < c'");
      has_comparison.back() = true;
      if (before_equals) ++i;
    } else if (std::string_view("&|?:,").find(c) != std::string_view::npos) {
      has_comparison.back() = false;
    }
  }
}

/// muParser's errors are not std::exception.
template <class Work>
auto translating_errors(const std::string& text, const Work& work) {
  try {
    return work();
  } catch (const mu::ParserError& error) {
    throw ExpressionError(fmt::format("cannot read the expression '{:.200}': {}", text, error.GetMsg()));
  }
}

}  // namespace

/// One thread's means of evaluating a formula.
class Evaluator {
 public:
  std::vector<double> inputs;

  Evaluator(const Formula& formula, bool finds_zones)
      : inputs(formula.inputs.size()),
        finds_zones_(finds_zones),
        text_(formula.text),
        values_(formula.definitions.size() + 1) {
    for (const auto& definition : formula.definitions) add_parser(formula, definition.second);
    add_parser(formula, formula.text);
  }

  double at(const Point& point, double time) {
    coordinates_ = {point[0], point[1], point[2], time};
    return translating_errors(text_, [&] {
      for (std::size_t i = 0; i < parsers_.size(); ++i) values_[i] = parsers_[i]->Eval();
      return values_.back();
    });
  }

  std::optional<Program> program() {
    at(Point{}, 0);  // muParser makes its bytecode on first use
    std::vector<const double*> variables;
    variables.reserve(coordinates_.size() + inputs.size() + values_.size());
    for (const double& coordinate : coordinates_) variables.push_back(&coordinate);
    for (const double& input : inputs) variables.push_back(&input);
    for (const double& value : values_) variables.push_back(&value);
    return translate(parsers_, variables);
  }

 private:
  void add_parser(const Formula& formula, const std::string& text) {
    translating_errors(text, [&] {
      auto parser = make_parser();
      for (const auto& [name, value] : formula.constants) parser->DefineConst(name, value);
      for (std::size_t i = 0; i < coordinates_.size(); ++i)
        parser->DefineVar(coordinate_names[i], &coordinates_[i]);
      for (std::size_t i = 0; i < inputs.size(); ++i) parser->DefineVar(formula.inputs[i], &inputs[i]);
      for (std::size_t i = 0; i < parsers_.size(); ++i)
        parser->DefineVar(formula.definitions[i].first, &values_[i]);
      // Its optimiser cuts the constant operands of && and || to whole numbers, which makes 0.2 false.
      parser->EnableOptimizer(text.find_first_of("&|") == std::string::npos);
      if (finds_zones_) record_zones(*parser);
      parser->SetExpr(close_up_brackets(text));
      parsers_.push_back(std::move(parser));
    });
  }

  bool finds_zones_;
  std::string text_;
  std::array<double, 4> coordinates_{};
  std::vector<double> values_;
  std::vector<std::unique_ptr<mu::Parser>> parsers_;
};

/// Each thread leaves its evaluator on a shelf of its own. Waiting for a lock would take longer than a
/// boundary's values.
struct Formula::Pool {
  static constexpr unsigned shelf_count = 64;
  std::array<std::atomic<Evaluator*>, shelf_count> shelves{};

  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() {
    for (const auto& shelf : shelves) delete shelf.load();
  }

  template <class Work>
  void lend(const Formula& formula, const Work& work) {
    static std::atomic<unsigned> threads_seen = 0;
    thread_local const unsigned own = threads_seen++ % shelf_count;
    std::unique_ptr<Evaluator> borrowed(shelves[own].exchange(nullptr));
    if (!borrowed) borrowed = std::make_unique<Evaluator>(formula, this == formula.zone_pool.get());
    work(*borrowed);
    borrowed.reset(shelves[own].exchange(borrowed.release()));
  }
};

std::shared_ptr<Formula::Pool> Formula::make_pool() {
  return std::make_shared<Pool>();
}

void Formula::operator()(Field& field, double time) const {
  const Index size = field.block.size();
  if (coordinate.empty()) {
    const double value = at(Point{});
#pragma omp parallel for if (size > worth_many_threads)
    for (Index n = 0; n < size; ++n) field.values[n] = value;
    return;
  }
  const Index cells_per_task = std::clamp<Index>(size / 64, 32, 4096);
  const Block& block = field.block;
  const double spacing = field.grid.spacing(0);
  FirstError error;
#pragma omp parallel for if (size > 512)
  for (Index first = 0; first < size; first += cells_per_task) {
    error.guard([&] {
      pool->lend(*this, [&](Evaluator& evaluator) {
        const Index end = std::min(size, first + cells_per_task);
        for (Index n = first; n < end;) {
          const Index3 cell = block.cell(n);
          Point centre = field.grid.centre(cell);
          for (Index x = cell[0]; x < block.offset[0] + block.cells[0] && n < end; ++x) {
            centre[0] = field.grid.lower[0] + (static_cast<double>(x) + 0.5) * spacing;
            field.values[n++] = evaluator.at(centre, time);
          }
        }
      });
    });
  }
  error.rethrow();
}

std::optional<Program> Formula::program() const {
  if (coordinate.empty() && inputs.empty()) return Program::of_constant(at(Point{}));
  std::optional<Program> translated;
  pool->lend(*this, [&](Evaluator& evaluator) { translated = evaluator.program(); });
  return translated;
}

FieldFunction Formula::function() const {
  std::optional<Program> translated = program();
  if (!translated) return *this;
  return ProgrammedFunction{.on_host = *this, .program = std::move(*translated)};
}

double Formula::at(const Point& place) const {
  double value = 0;
  pool->lend(*this, [&](Evaluator& evaluator) { value = evaluator.at(place, 0); });
  return value;
}

std::uint64_t Formula::zone_at(const Point& place) const {
  std::uint64_t zone = 0;
  zone_pool->lend(*this, [&](Evaluator& evaluator) { zone = take_zone(evaluator.at(place, 0)); });
  return zone;
}

std::vector<double> Formula::at(const Table& points) const {
  std::vector<double> values(points.rows());
  for (Index row = 0; row < std::ssize(values); ++row) {
    Point place{};
    std::copy_n(points.row(row).begin(), std::min<Index>(3, points.columns()), place.begin());
    values[row] = at(place);
  }
  return values;
}

Formula Formula::with_inputs(const Words& names) const {
  Formula other = *this;
  other.pool = make_pool();
  other.zone_pool = make_pool();
  other.inputs = names;
  for (const std::string& name : names) other.constants.erase(name);
  return other;
}

std::vector<double> Formula::over(Index count, const std::vector<std::span<const double>>& columns,
                                  const Table& points) const {
  std::vector<double> values(count);
  pool->lend(*this, [&](Evaluator& evaluator) {
    for (Index n = 0; n < count; ++n) {
      std::ranges::transform(columns, evaluator.inputs.begin(), [&](std::span<const double> column) {
        return column[column.size() == 1 ? 0 : n];
      });
      Point place{};
      if (!coordinate.empty()) std::ranges::copy(points.row(n), place.begin());
      values[n] = std::ranges::any_of(evaluator.inputs, [](double input) { return std::isnan(input); })
                      ? NAN
                      : evaluator.at(place, 0);
    }
  });
  return values;
}

Words names_in(const std::string& written) {
  refuse_traps(written);
  const std::string text = close_up_brackets(written);
  return translating_errors(written, [&] {
    const auto parser = make_parser();
    for (std::size_t open = text.find('('); open != std::string::npos; open = text.find('(', open + 1)) {
      std::size_t start = open;
      while (start > 0 && is_identifier(std::string("_") + text[start - 1])) --start;
      const std::string function = text.substr(start, open - start);
      if (!is_identifier(function) || parser->GetFunDef().contains(function)) continue;
      Words functions;
      for (const auto& known : parser->GetFunDef()) functions.push_back(known.first);
      throw ExpressionError(fmt::format("unknown function '{}'; {}", function, suggest(function, functions)));
    }
    parser->SetExpr(text);
    Words names;
    for (const auto& variable : parser->GetUsedVar()) names.push_back(variable.first);
    return names;
  });
}

bool is_identifier(const std::string& name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

}  // namespace brink::io
