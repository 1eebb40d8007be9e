// The fits of M. M. Swisdak, Simplified Kingery Airblast Calculations (Naval Surface Warfare Center, 1994).
#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <ranges>

#include "brink/explosions.hpp"

namespace brink {
namespace {

/// The logarithm of a value is a polynomial in that of the scaled distance.
struct FitPiece {
  double farthest;
  std::array<double, 7> factors;
};

double value_of_fit(std::initializer_list<FitPiece> pieces, double scaled) {
  const FitPiece& piece = *std::ranges::lower_bound(pieces, scaled, {}, &FitPiece::farthest);
  double sum = 0;
  for (const double factor : std::views::reverse(piece.factors)) sum = sum * std::log(scaled) + factor;
  return std::exp(sum);
}

}  // namespace

std::optional<MeasuredBlast> kingery_bulmash(double mass, double distance) {
  const double scale = std::cbrt(mass);
  const double z = distance / scale;
  if (std::isnan(z) || z < 0.2 || z > 40) return {};
  // They are in kPa and ms.
  // NOLINTBEGIN(modernize-use-std-numbers): one factor only looks like √3
  return MeasuredBlast{
      .peak_overpressure = 1e3 * value_of_fit({{2.9, {7.2106, -2.1069, -0.3229, 0.1117, 0.0685}},
                                               {23.8, {7.5938, -3.0523, 0.40977, 0.0261, -0.01267}},
                                               {40, {6.0536, -1.4066}}},
                                              z),
      .impulse = scale * value_of_fit({{0.96, {5.522, 1.117, 0.6, -0.292, -0.087}},
                                       {2.38, {5.465, -0.308, -1.464, 1.362, -0.432}},
                                       {33.7, {5.2749, -0.4677, -0.2499, 0.0588, -0.00554}},
                                       {40, {5.9825, -1.062}}},
                                      z),
      .arrival = 1e-3 * scale *
                 value_of_fit({{1.5, {-0.7604, 1.8058, 0.1257, -0.0437, -0.0310, -0.00669}},
                               {40, {-0.7137, 1.5732, 0.5561, -0.4213, 0.1054, -0.00929}}},
                              z),
      .reflected_peak =
          1e3 * value_of_fit({{2, {9.006, -2.6893, -0.6295, 0.1011, 0.29255, 0.13505, 0.019736}},
                              {40, {8.8396, -1.733, -2.64, 2.293, -0.8232, 0.14247, -0.0099}}},
                             z),
      .reflected_impulse = scale * value_of_fit({{40, {6.7853, -1.3466, 0.101, -0.01123}}}, z)};
  // NOLINTEND(modernize-use-std-numbers)
}

}  // namespace brink
