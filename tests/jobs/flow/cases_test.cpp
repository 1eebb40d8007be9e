// The shipped flows, on small grids, against theory.
#include <complex>
#include <numbers>

#include "brink/job.hpp"
#include "devices.hpp"
#include "numbers.hpp"
#include "observers.hpp"

namespace brink::testing {
namespace {

using std::numbers::pi;
constexpr double gamma = 1.4;

class Cases : public OnEachDevice {
 protected:
  static Job job(const std::string& name, const std::string& cells,
                 const std::vector<std::string>& assignments = {}) {
    Job made = Job::from_file("cases/" + name + ".yaml").set("grid.cells=[" + cells + "]");
    for (const std::string& assignment : assignments) made.set(assignment);
    return made;
  }
  static JobResult run(const std::string& name, const std::string& cells,
                       const std::vector<std::string>& assignments = {}) {
    return job(name, cells, assignments).run({.device = device()});
  }
};
BRINK_INSTANTIATE_ON_EACH_DEVICE(Cases);

Index3 cell_at(const Field& field, const Point& point) {
  Index3 cell{};
  for (int axis = 0; axis < field.grid.dimensions; ++axis) {
    cell[axis] = static_cast<Index>((point[axis] - field.grid.lower[axis]) / field.grid.spacing(axis));
  }
  return cell;
}

double value_at(const Field& field, const Point& point) {
  return field.values[field.block.number(cell_at(field, point))];
}

/// Where the field first passes a level, going along x from a point in the given direction.
double crossing(const Field& field, const Point& from, int direction, double level) {
  for (Index n = field.block.number(cell_at(field, from));; n += direction) {
    const double here = field.values.at(n) - level;
    const double next = field.values.at(n + direction) - level;
    if (here * next <= 0)
      return field.centre(n)[0] + direction * field.grid.spacing(0) * here / (here - next);
  }
}

/// Across a shock with this normal Mach number.
double pressure_ratio(double mach) {
  return 1 + 2 * gamma / (gamma + 1) * (square(mach) - 1);
}

/// The root of a function that changes sign between the bounds.
template <class Function>
double bisect(const Function& function, double lower, double upper) {
  const bool rises = function(lower) < 0;
  for (int i = 0; i < 60; ++i) {
    const double middle = (lower + upper) / 2;
    ((function(middle) < 0) == rises ? lower : upper) = middle;
  }
  return lower;
}

TEST_P(Cases, ShockTubesApproachTheirExactSolutions) {
  for (const char* name : {"sod", "toro_2", "toro_3", "toro_4", "toro_5", "le_blanc"}) {
    const auto coarse = run(name, "200").summary["errors"];
    const auto fine = run(name, "800").summary["errors"];
    for (const char* field : {"rho", "u", "p"}) {
      EXPECT_LT(fine[field]["l1"].number(), coarse[field]["l1"].number() / 2) << name << ' ' << field;
    }
  }
}

TEST_P(Cases, ThePresetSolvesEveryShockTubeAtLeastAsWell) {
  for (const char* name : {"sod", "toro_2", "toro_3", "toro_4", "toro_5", "le_blanc"}) {
    const JobResult plain = run(name, "800");
    const JobResult fast = run(name, "800", {"scheme={preset: shocks}"});
    EXPECT_LT(fast.summary["steps"].number(), 0.7 * plain.summary["steps"].number()) << name;
    for (const char* field : {"rho", "u", "p"})
      EXPECT_LE(fast.summary["errors"][field]["l1"].number(), plain.summary["errors"][field]["l1"].number())
          << name << ", " << field;
  }
}

TEST_P(Cases, ThePresetComesCloserToAFinerGrid) {
  for (const auto& [name, coarse, fine] :
       {std::array{"shu_osher", "200", "600"}, std::array{"woodward_colella", "200", "600"},
        std::array{"riemann_2d", "24,24", "72,72"}, std::array{"double_mach", "48,12", "144,36"}}) {
    const Field reference = run(name, fine).fields.at("rho");
    const auto error_with = [&, file = name, cells = coarse](const std::vector<std::string>& assignments) {
      const Field rho = run(file, cells, assignments).fields.at("rho");
      double sum = 0;
      for (Index n = 0; n < rho.block.size(); ++n)
        sum += std::abs(rho.values[n] - value_at(reference, rho.centre(n)));
      return sum;
    };
    EXPECT_LT(error_with({"scheme={preset: shocks}"}), error_with({})) << name;
  }
}

TEST_P(Cases, TheBlastsThatFillARoomConserveAndStayAlike) {
  for (const auto& [state, rounding] : {std::pair("scheme.state=fp64", 1e-12), {"scheme.state=fp32", 1e-6}}) {
    const JobResult result = run("blasts_3d", "48,48,48", {state, "time.max_steps=10"});
    const Tree& totals = result.summary["totals"];
    EXPECT_NEAR(totals["final"]["energy"].number(), totals["initial"]["energy"].number(), rounding);
    const Field& p = result.fields.at("p");
    EXPECT_GT(value_at(p, {0.06, 0.12, 0.12}), 2);
    // A wall mirrors the room, so the blast in a corner is like one in the middle.
    EXPECT_EQ(value_at(p, {0.06, 0.12, 0.12}), value_at(p, {0.56, 0.37, 0.62}));
  }
}

TEST_P(Cases, ShockTubesHaveTheirStarPressures) {
  for (const auto& [name, x, p] :
       {std::tuple("sod", 0.6, 0.30313018), std::tuple("toro_3", 0.6, 460.89379),
        std::tuple("toro_4", 0.4, 46.095044), std::tuple("toro_5", 0.7, 1691.647)}) {
    EXPECT_NEAR(value_at(run(name, "400").fields.at("p"), {x}), p, 0.02 * p) << name;
  }
}

TEST_P(Cases, ShuOshersShockKeepsItsSpeedAndCompressesTheWave) {
  const JobResult result = run("shu_osher", "400");
  const Field& rho = result.fields.at("rho");
  const double shock = -4 + 3 * std::sqrt(gamma) * 1.8;
  EXPECT_NEAR(crossing(result.fields.at("p"), {4}, -1, 5), shock, 0.025);

  // Only the inflow adds mass, and entropy moves with the gas, so its wavelength shrinks by the density
  // ratio.
  auto totals = result.summary["totals"];
  const double inflow = 27.0 / 7 * 4 * std::sqrt(35) / 9 * 1.8;
  EXPECT_NEAR(totals["final"]["mass"].number() - totals["initial"]["mass"].number(), inflow, 1e-4 * inflow);
  std::vector<double> crests;
  for (Index n = cell_at(rho, {0.75})[0]; n < cell_at(rho, {shock - 0.1})[0]; ++n) {
    if (rho.values[n] > std::max(rho.values[n - 1], rho.values[n + 1])) crests.push_back(rho.centre(n)[0]);
  }
  ASSERT_EQ(crests.size(), 5U);
  EXPECT_NEAR((crests.back() - crests.front()) / 4, 2 * pi / 5 / (27.0 / 7), 0.01);
}

TEST_P(Cases, WoodwardColellasBlastsStartAsShockTubesAndConserve) {
  KeptSnapshots series("p");
  const JobResult result = job("woodward_colella", "800").run({.device = device()}, {.snapshots = &series});
  // At t = 0.008, no reflection has caught up with either shock. Their speeds follow from the star states.
  const Field& p = series.fields.at(4);
  EXPECT_NEAR(crossing(p, {0.5}, -1, 460.89 / 2), 0.1 + 0.008 * 19.597451 * 5.9992407 / 4.9992407, 0.0025);
  EXPECT_NEAR(crossing(p, {0.5}, 1, 46.095 / 2), 0.9 - 0.008 * 6.1963282 * 5.9924169 / 4.9924169, 0.0025);
  auto totals = result.summary["totals"]["final"];
  EXPECT_NEAR(totals["mass"].number(), 1, 1e-12);
  EXPECT_NEAR(totals["energy"].number() / 275.02, 1, 1e-12);
}

TEST_P(Cases, The2DRiemannProblemsShocksObeyTheJumpConditionsSymmetrically) {
  const Field rho = run("riemann_2d", "80,80", {"time.end=0.4"}).fields.at("rho");
  const auto place = [](double left, double right) { return 0.8 - 0.4 * 1.206 * left / (right - left); };
  EXPECT_NEAR(crossing(rho, {0, 0.99}, 1, (0.5323 + 1.5) / 2), place(0.5323, 1.5), 0.5 / 80);
  EXPECT_NEAR(crossing(rho, {0, 0.1}, 1, (0.138 + 0.5323) / 2), place(0.138, 0.5323), 0.5 / 80);
  for (Index n = 0; n < rho.block.size(); ++n) ASSERT_EQ(rho.values[n], rho.values[n % 80 * 80 + n / 80]);
}

TEST_P(Cases, DoubleMachReflectionHasItsIncidentShockAndAMachStem) {
  const JobResult result = run("double_mach", "240,60");
  const Field& p = result.fields.at("p");
  const double y = 50.5 / 60;
  EXPECT_NEAR(crossing(p, {3.9, y}, -1, 58), 1.0 / 6 + (y + 4) / std::sqrt(3), 1.0 / 60);
  EXPECT_NEAR(value_at(p, {2.5, y}), 116.5, 0.01 * 116.5);
  // The stem is a normal shock at the wall, and has moved steadily from the ramp's tip.
  const double stem = crossing(p, {3.9, 0}, -1, 100);
  const double expected = pressure_ratio((stem - 1.0 / 6) / 0.2);
  EXPECT_GT(expected, 1.5 * 116.5);
  // Just behind it, that is; further back, the wall jet raises the pressure.
  EXPECT_NEAR(value_at(p, {stem - 2.0 / 60, 0}), expected, 0.05 * expected);
}

/// Of a wave on the layer u = mach tanh(y), by shooting on the compressible Rayleigh equation for g = p'/p.
/// The unstable mode stands still, and by symmetry its g is imaginary at y = 0.
double linear_growth_rate(double mach, double k) {
  using Complex = std::complex<double>;
  const auto mismatch = [&](double rate) {
    const auto relative = [&](double y) { return Complex(mach * std::tanh(y), -rate / k); };
    const auto decay_squared = [&](double y) { return square(k) * (1.0 - square(relative(y))); };
    const auto slope = [&](double y, Complex g) {
      return decay_squared(y) - g * g + 2 * mach / square(std::cosh(y)) / relative(y) * g;
    };
    constexpr double h = 1e-3;
    Complex g = std::sqrt(decay_squared(-10));
    for (int i = -10000; i < 0; ++i) g += h * slope((i + 0.5) * h, g + h / 2 * slope(i * h, g));
    return g.real();
  };
  return bisect(mismatch, 0.05 * mach, 0.3 * mach);
}

TEST_P(Cases, KelvinHelmholtzGrowsAtTheLinearRate) {
  const JobResult result = run("kelvin_helmholtz", "32,128", {"parameters.amplitude=1e-6", "scheme.order=9"});
  const std::vector<double>& times = result.tables.at("probes").at("time").numbers;
  const std::vector<double>& v = result.tables.at("probes").at("crest_v").numbers;
  const auto settled = std::ranges::lower_bound(times, 3.5) - times.begin();
  const double expected = linear_growth_rate(0.3, 4 * pi * 0.035) / 0.035;
  EXPECT_NEAR(std::log(v.back() / v[settled]) / (5 - times[settled]), expected, 0.02 * expected);
}

/// The mean radius of the cells whose density is within 10% of the highest.
double shell_radius(const Field& rho) {
  const double highest = std::ranges::max(rho.values);
  std::vector<double> radii;
  for (Index n = 0; n < rho.block.size(); ++n) {
    const auto [x, y, z] = rho.centre(n);
    if (rho.values[n] > 0.9 * highest) radii.push_back(std::hypot(x, y, z));
  }
  return mean_of(radii);
}

TEST_P(Cases, SedovsBlastsReachTheirRadii) {
  EXPECT_NEAR(shell_radius(run("sedov_2d", "80,80").fields.at("rho")), 0.75, 0.03 * 0.75);
  const JobResult sphere = run("sedov_3d", "32,32,32");
  EXPECT_NEAR(shell_radius(sphere.fields.at("rho")), 1, 0.03);
  EXPECT_NEAR(sphere.summary["totals"]["final"]["energy"].number(), 0.851072 / 8 + 2.5e-8 * std::pow(1.2, 3),
              1e-13);
}

TEST_P(Cases, TheObliqueShockObeysTheShockRelations) {
  constexpr double mach = 2.5;
  constexpr double turn = 15 * pi / 180;
  const auto excess_turn = [](double angle) {
    return 2 / std::tan(angle) * (square(mach * std::sin(angle)) - 1) /
               (square(mach) * (gamma + std::cos(2 * angle)) + 2) -
           std::tan(turn);
  };
  const double angle = bisect(excess_turn, std::asin(1 / mach), 1);
  const double behind = pressure_ratio(mach * std::sin(angle)) / gamma;

  const JobResult result = run("oblique_shock", "60,40");
  const Field& p = result.fields.at("p");
  EXPECT_NEAR(value_at(p, {1.2, 0.2}), behind, 0.01 * behind);
  EXPECT_NEAR(value_at(result.fields.at("v"), {1.2, 0.2}), 0, 0.01);
  const auto shock_at = [&](double y) { return crossing(p, {0, y}, 1, (behind + 1 / gamma) / 2); };
  EXPECT_NEAR(std::atan2(0.3, shock_at(0.4875) - shock_at(0.1875)), angle - turn, 0.2 * pi / 180);
  // The case's own formula differs from this flow only across the shock's two cells.
  EXPECT_LT(result.summary["errors"]["p"]["l1"].number(), 2.0 / 40 * (behind - 1 / gamma));
}

TEST_P(Cases, The3DWaveShowsTheDesignOrders) {
  for (const char* variables : {"component", "characteristic"}) {
    const JobResult result =
        job("wave_3d", "16,16,16", {"time.end=0.1", std::string("scheme.variables=") + variables})
            .converge({.device = device()}, {.cells = {16, 24}, .orders = {5, 7, 9}});
    const auto series = result.summary["series"];
    ASSERT_EQ(series.size(), 3);
    for (const Tree& one : series.items())
      EXPECT_NEAR(one["fitted_order"].number(), one["order"].number(), 0.15) << variables;
  }
}

}  // namespace
}  // namespace brink::testing
