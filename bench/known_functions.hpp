// Cheap responses, whose true statistics can be had by brute force.
#pragma once

#include <cmath>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "brink/study.hpp"

namespace brink::bench {

struct KnownFunction {
  const char* name;
  const char* kind;
  std::vector<Distribution> inputs;
  double (*at)(std::span<const double> x);
  double noise_sd = 0;
  std::vector<RankCorrelation> correlations;  ///< among the inputs x0, x1 ...
};

inline std::vector<KnownFunction> known_functions() {
  using enum Distribution::Kind;
  using X = std::span<const double>;
  using std::numbers::pi;
  const auto between = [](double lower, double upper) {
    return Distribution{.lower = lower, .upper = upper};
  };
  const auto units = [&](std::size_t count) { return std::vector(count, between(0, 1)); };
  const Distribution standard{.kind = normal};
  return {
      {"plane, 1 of 4 unused", "smooth", units(4), [](X x) { return x[0] + 2 * x[1] + 3 * x[2]; }},
      {"borehole",
       "smooth",
       {{.kind = normal, .centre = 0.1, .spread = 0.016, .lower = 0.03},
        {.kind = lognormal, .centre = 2230, .spread = 1},
        between(63070, 115600),
        between(990, 1110),
        between(63.1, 116),
        between(700, 820),
        between(1120, 1680),
        between(9855, 12045)},
       [](X x) {
         const double reach = std::log(x[1] / x[0]);
         return 2 * pi * x[2] * (x[3] - x[5]) /
                (reach * (1 + 2 * x[6] * x[2] / (reach * x[0] * x[0] * x[7]) + x[2] / x[4]));
       }},
      {"a peak by scaled distance",
       "smooth",
       {{.kind = lognormal, .centre = 50, .spread = 0.5}, between(8, 30), between(-6, 6)},
       [](X x) {
         const double nearness = std::cbrt(x[0]) / std::hypot(x[1], x[2]);
         return nearness * (1 + nearness * (3 + 8 * nearness));
       }},
      {"product, 9 of 12 unused", "smooth", units(12),
       [](X x) { return std::exp(x[2]) * x[7] + x[10] * x[10]; }},
      {"correlated normals",
       "smooth",
       {standard, standard, standard},
       [](X x) { return x[0] + x[1] + x[2] * (1 + x[0] / 2); },
       0,
       {{"x0", "x1", 0.8}}},
      {"a choice of three",
       "smooth",
       {{.kind = choice, .values = {3, 5, 4}, .weights = {10, 3, 1}}, standard, between(0, 1)},
       [](X x) { return x[0] + std::sin(x[0] * x[2]) + x[1] / 2; }},
      {"Ishigami", "oscillating", std::vector(3, between(-pi, pi)),
       [](X x) { return std::sin(x[0]) * (1 + 0.1 * std::pow(x[2], 4)) + 7 * std::pow(std::sin(x[1]), 2); }},
      {"ripples", "oscillating", units(4),
       [](X x) { return std::sin(14 * x[0] + 6 * x[1]) * (0.5 + x[2]) + x[3]; }},
      {"robot arm", "oscillating", units(8),
       [](X x) {
         double angle = 0;
         double across = 0;
         double up = 0;
         for (int link = 0; link < 4; ++link) {
           angle += 2 * pi * x[link];
           across += x[4 + link] * std::cos(angle);
           up += x[4 + link] * std::sin(angle);
         }
         return std::hypot(across, up);
       }},
      {"Sobol's g", "kinked", units(6),
       [](X x) {
         double product = 1;
         for (int d = 0; const double a : {0.0, 1.0, 4.5, 9.0, 99.0, 99.0})
           product *= (std::abs(4 * x[d++] - 2) + a) / (1 + a);
         return product;
       }},
      {"a gate",
       "stepped",
       {between(0, 1), standard, between(0, 1)},
       [](X x) { return x[0] < 0.3 ? 3 + x[1] / 2 : x[2] / 100; }},
      {"a disc", "stepped", units(4), [](X x) { return (std::hypot(x[0], x[1]) < 0.7 ? 1 : 0) + x[2]; }},
      {"a little noise", "noisy", units(3), [](X x) { return x[0] + 2 * x[1] * x[1]; }, 0.15},
      {"much noise", "noisy", {standard, between(0, 1), standard}, [](X x) { return x[0] + 2 * x[1]; }, 1}};
}

/// On a line from 0 to 1.
struct KnownField {
  const char* name;
  std::vector<Distribution> inputs;
  double (*at)(std::span<const double> inputs, double x);
};

inline std::vector<KnownField> known_fields() {
  using X = std::span<const double>;
  const Distribution unit{.lower = 0, .upper = 1};
  const Distribution strength{.kind = Distribution::Kind::lognormal, .centre = 1, .spread = 0.3};
  return {{"a smooth decay",
           {strength, unit},
           [](X at, double x) { return 3 * at[0] * std::exp(-x * (2 + at[1])); }},
          {"a moving source",
           {strength, unit},
           [](X at, double x) { return 0.02 * at[0] / (1e-4 + std::pow(x - 0.3 - 0.4 * at[1], 2)); }},
          {"a moving front",
           {strength, unit, unit},
           [](X at, double x) { return x < 0.2 + 0.3 * at[1] + 0.3 * at[2] ? 2 * at[0] : 0; }},
          {"a gate", {strength, unit}, [](X at, double x) {
             return x < 0.4 || at[1] < 0.15 ? 8 * at[0] * std::exp(-3 * x) : 0;
           }}};
}

}  // namespace brink::bench
