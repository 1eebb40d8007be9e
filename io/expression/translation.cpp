#include "io/expression/translation.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "io/expression/parser.hpp"

namespace brink::io {
namespace {

std::span<const mu::SToken> tokens_of(const mu::Parser& parser) {
  return {parser.GetByteCode().GetBase(), parser.GetByteCode().GetSize()};
}

struct KnownFunction {
  mu::generic_callable_type callback;
  Operation operation;
};

/// Bytecode knows a function only by its address, which a sample call shows.
std::vector<KnownFunction> find_functions() {
  using enum Operation;
  // The sign + changes nothing, and nor does the least of one value.
  const std::vector<std::pair<const char*, Operation>> samples{
      {"+x", min},           {"-x", negate},      {"abs(x)", abs},     {"sign(x)", sign},
      {"rint(x)", rint},     {"ln(x)", log},      {"floor(x)", floor}, {"ceil(x)", ceil},
      {"sqrt(x)", sqrt},     {"exp(x)", exp},     {"log(x)", log},     {"log2(x)", log2},
      {"log10(x)", log10},   {"erf(x)", erf},     {"sin(x)", sin},     {"cos(x)", cos},
      {"tan(x)", tan},       {"asin(x)", asin},   {"acos(x)", acos},   {"atan(x)", atan},
      {"sinh(x)", sinh},     {"cosh(x)", cosh},   {"tanh(x)", tanh},   {"asinh(x)", asinh},
      {"acosh(x)", acosh},   {"atanh(x)", atanh}, {"pow(x,x)", pow},   {"mod(x,x)", mod},
      {"atan2(x,x)", atan2}, {"min(x)", min},     {"max(x)", max},     {"sum(x)", sum},
      {"avg(x)", mean}};
  double x = 0;
  const auto parser = make_parser();
  parser->DefineVar("x", &x);
  parser->EnableOptimizer(false);
  std::vector<KnownFunction> functions;
  for (const auto& [sample, operation] : samples) {
    parser->SetExpr(sample);
    parser->Eval();
    for (const mu::SToken& token : tokens_of(*parser)) {
      if (token.Cmd == mu::cmFUNC) functions.push_back({token.Fun.cb, operation});
    }
  }
  return functions;
}

class Translation {
 public:
  Translation(std::span<const double* const> variables, int given) : variables_(variables), depth_(given) {}

  void add(const mu::SToken& token) {
    switch (token.Cmd) {
      case mu::cmVAL: push_constant(token.Val.data2); break;
      case mu::cmVAR: push_power(token.Val.ptr, 1); break;
      case mu::cmVARPOW2: push_power(token.Val.ptr, 2); break;
      case mu::cmVARPOW3: push_power(token.Val.ptr, 3); break;
      case mu::cmVARPOW4: push_power(token.Val.ptr, 4); break;
      case mu::cmVARMUL: push_linear(token.Val.ptr, token.Val.data, token.Val.data2); break;
      case mu::cmFUNC:
        call(token.Fun.cb, std::abs(token.Fun.argc));
        break;  // negative if it takes any number
      case mu::cmIF: begin_choice(); break;
      case mu::cmELSE: begin_alternative(); break;
      case mu::cmENDIF: end_choice(); break;
      case mu::cmEND: break;
      default: apply_operator(token.Cmd);
    }
  }

  [[nodiscard]] std::optional<Program> program() const {
    if (!fits_) return std::nullopt;
    return Program{instructions_};
  }

 private:
  void emit(const Instruction& instruction, int growth) {
    instructions_.push_back(instruction);
    depth_ += growth;
    if (depth_ > ProgramView::stack_size) fits_ = false;
  }

  void apply(Operation operation, int operands) {
    emit({.operation = operation, .argument = operands}, 1 - operands);
  }

  void push_constant(double value) { emit({.operation = Operation::constant, .value = value}, 1); }

  void push_power(const double* variable, int exponent) {
    const auto place = static_cast<int>(std::ranges::find(variables_, variable) - variables_.begin());
    if (place == std::ssize(variables_)) fits_ = false;
    for (int factor = 0; factor < exponent; ++factor) {
      emit({.operation = Operation::load, .argument = place}, 1);
      if (factor > 0) apply(Operation::multiply, 2);
    }
  }

  void push_linear(const double* variable, double slope, double intercept) {
    push_power(variable, 1);
    push_constant(slope);
    apply(Operation::multiply, 2);
    push_constant(intercept);
    apply(Operation::add, 2);
  }

  void call(const mu::generic_callable_type& callback, int operands) {
    static const std::vector<KnownFunction> functions = find_functions();
    const auto known = std::ranges::find_if(
        functions, [&](const KnownFunction& function) { return function.callback == callback; });
    if (known == functions.end()) {
      fits_ = false;
    } else {
      apply(known->operation, operands);
    }
  }

  void apply_operator(mu::ECmdCode code) {
    static const std::map<mu::ECmdCode, Operation> operators{
        {mu::cmADD, Operation::add},          {mu::cmSUB, Operation::subtract},
        {mu::cmMUL, Operation::multiply},     {mu::cmDIV, Operation::divide},
        {mu::cmPOW, Operation::pow},          {mu::cmLT, Operation::less},
        {mu::cmLE, Operation::less_equal},    {mu::cmGT, Operation::greater},
        {mu::cmGE, Operation::greater_equal}, {mu::cmEQ, Operation::equal},
        {mu::cmNEQ, Operation::not_equal},    {mu::cmLAND, Operation::both},
        {mu::cmLOR, Operation::either}};
    if (operators.contains(code)) {
      apply(operators.at(code), 2);
    } else {
      fits_ = false;
    }
  }

  void begin_choice() {
    open_jumps_.push_back(instructions_.size());
    emit({.operation = Operation::jump_if_zero}, -1);
  }

  void begin_alternative() {
    emit({.operation = Operation::jump}, -1);  // its value takes the place of the first branch's
    end_choice();
    open_jumps_.push_back(instructions_.size() - 1);
  }

  void end_choice() {
    instructions_[open_jumps_.back()].argument = static_cast<int>(instructions_.size());
    open_jumps_.pop_back();
  }

  std::span<const double* const> variables_;
  std::vector<Instruction> instructions_;
  std::vector<std::size_t> open_jumps_;  ///< whose targets are still to come
  int depth_;
  bool fits_ = true;
};

}  // namespace

std::optional<Program> translate(std::span<const std::unique_ptr<mu::Parser>> parsers,
                                 std::span<const double* const> variables) {
  Translation translation(variables, static_cast<int>(variables.size() - parsers.size()));
  for (const auto& parser : parsers) {
    for (const mu::SToken& token : tokens_of(*parser)) translation.add(token);
  }
  return translation.program();
}

}  // namespace brink::io
