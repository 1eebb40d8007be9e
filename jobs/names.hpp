// How job files spell the library's choices.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "brink/emulator.hpp"
#include "brink/explosions.hpp"
#include "brink/regions.hpp"
#include "brink/solver/problem.hpp"
#include "io/spelling.hpp"
#include "solver/physics/quantities.hpp"

namespace brink::jobs {

inline constexpr auto device_names =
    std::to_array<io::Named<Device>>({{"cpu", Device::cpu}, {"gpu", Device::gpu}});

inline constexpr auto boundary_names =
    std::to_array<io::Named<BoundaryKind>>({{"periodic", BoundaryKind::periodic},
                                            {"wall", BoundaryKind::wall},
                                            {"outflow", BoundaryKind::outflow},
                                            {"open", BoundaryKind::open}});

inline constexpr auto geometry_names =
    std::to_array<io::Named<Geometry>>({{"cartesian", Geometry::cartesian},
                                        {"cylindrical", Geometry::cylindrical},
                                        {"spherical", Geometry::spherical},
                                        {"axisymmetric", Geometry::axisymmetric}});

inline constexpr auto fuel_names = std::to_array<io::Named<Fuel>>(
    {{"hydrogen", Fuel::hydrogen}, {"methane", Fuel::methane}, {"propane", Fuel::propane}});

inline constexpr auto stored_gas_names =
    std::to_array<io::Named<StoredGas>>({{"air", StoredGas::air},
                                         {"nitrogen", StoredGas::nitrogen},
                                         {"hydrogen", StoredGas::hydrogen},
                                         {"methane", StoredGas::methane}});

inline constexpr auto variables_names = std::to_array<io::Named<Variables>>(
    {{"component", Variables::component}, {"characteristic", Variables::characteristic}});

inline constexpr auto splitting_names =
    std::to_array<io::Named<Splitting>>({{"global", Splitting::global}, {"local", Splitting::local}});

inline constexpr auto precision_names =
    std::to_array<io::Named<Precision>>({{"fp64", Precision::fp64},
                                         {"w32p64", Precision::w32p64},
                                         {"df", Precision::df},
                                         {"fp32", Precision::fp32},
                                         {"w32p64-naive", Precision::w32p64_naive},
                                         {"auto", Precision::automatic}});

inline constexpr auto state_names = std::to_array<io::Named<StatePrecision>>(
    {{"auto", StatePrecision::automatic}, {"fp32", StatePrecision::fp32}, {"fp64", StatePrecision::fp64}});

/// Those that any job may name.
inline constexpr auto quantity_names = [] {
  constexpr auto is_shown = [](const solver::QuantityFacts& facts) {
    return facts.shown != solver::Shown::in_restarts && facts.shown != solver::Shown::by_its_own_name;
  };
  std::array<io::Named<Quantity>, std::ranges::count_if(solver::quantities, is_shown)> names{};
  std::size_t n = 0;
  for (const solver::QuantityFacts& facts : solver::quantities) {
    if (is_shown(facts)) names[n++] = {facts.name, facts.quantity};
  }
  return names;
}();

/// Those, and a case's own gases and tracers.
class FieldNames {
 public:
  FieldNames() = default;
  explicit FieldNames(const Problem& problem) {
    for (const OtherGas& other : problem.gases) shares_.push_back(other.name);
    for (const Tracer& tracer : problem.tracers) shares_.push_back(tracer.name);
  }

  [[nodiscard]] const io::Words& shares() const { return shares_; }
  [[nodiscard]] io::Words words() const {
    io::Words all = io::words_of(quantity_names);
    all.insert(all.end(), shares_.begin(), shares_.end());
    return all;
  }
  /// The name must be one of the words.
  [[nodiscard]] Quantity operator[](const std::string& name) const {
    for (const auto& [word, quantity] : quantity_names) {
      if (word == name) return quantity;
    }
    return solver::share_quantities.at(std::ranges::find(shares_, name) - shares_.begin());
  }
  [[nodiscard]] std::string name_of(Quantity quantity) const {
    const auto share =
        std::ranges::find(solver::share_quantities, quantity) - solver::share_quantities.begin();
    return share < std::ssize(shares_) ? shares_[share] : solver::facts_of(quantity).name;
  }

 private:
  io::Words shares_;
};

inline std::string stored_name(Quantity quantity) {
  return solver::facts_of(quantity).name;
}

inline constexpr std::array velocity_quantities{Quantity::u, Quantity::v, Quantity::w};

inline constexpr auto design_method_names =
    std::to_array<io::Named<DesignMethod>>({{"auto", DesignMethod::automatic},
                                            {"exact", DesignMethod::exact},
                                            {"nn", DesignMethod::nn},
                                            {"alc", DesignMethod::alc},
                                            {"mspe", DesignMethod::mspe}});

inline constexpr auto preprocess_names =
    std::to_array<io::Named<Preprocess>>({{"auto", Preprocess::automatic}, {"none", Preprocess::none}});

inline constexpr auto theta_fit_names =
    std::to_array<io::Named<ThetaFit>>({{"none", ThetaFit::none}, {"local", ThetaFit::local}});

inline constexpr auto covariance_names = std::to_array<io::Named<CovarianceModel>>({
    {"exponential", CovarianceModel::exponential},
    {"matern", CovarianceModel::matern},
    {"gaussian", CovarianceModel::gaussian},
    {"power_exponential", CovarianceModel::power_exponential},
});

inline constexpr auto fit_criterion_names =
    std::to_array<io::Named<FitCriterion>>({{"ml", FitCriterion::ml}, {"reml", FitCriterion::reml}});

inline constexpr auto coordinates_names = std::to_array<io::Named<Coordinates>>(
    {{"cartesian", Coordinates::cartesian}, {"lonlat", Coordinates::lonlat}});

inline constexpr auto kernel_names = std::to_array<io::Named<Kernel>>({{"auto", Kernel::automatic},
                                                                       {"gaussian", Kernel::gaussian},
                                                                       {"matern32", Kernel::matern32},
                                                                       {"matern52", Kernel::matern52}});

inline constexpr auto transform_names = std::to_array<io::Named<Transform>>(
    {{"none", Transform::none}, {"log", Transform::log}, {"auto", Transform::automatic}});

inline constexpr auto simulation_method_names = std::to_array<io::Named<SimulationMethod>>(
    {{"screened", SimulationMethod::screened}, {"full", SimulationMethod::full}});

inline constexpr auto tile_precision_names = std::to_array<io::Named<TilePrecision>>(
    {{"fp64", TilePrecision::fp64}, {"fp32", TilePrecision::fp32}, {"fp16", TilePrecision::fp16}});

inline constexpr auto trend_names =
    std::to_array<io::Named<Trend>>({{"constant", Trend::constant}, {"linear", Trend::linear}});

inline constexpr auto errors_names =
    std::to_array<io::Named<Errors>>({{"robust", Errors::robust}, {"gaussian", Errors::gaussian}});

inline constexpr auto side_names =
    std::to_array<io::Named<Side>>({{"above", Side::above}, {"below", Side::below}});

inline constexpr auto guarantee_names =
    std::to_array<io::Named<Guarantee>>({{"each", Guarantee::each}, {"both", Guarantee::both}});

inline constexpr auto simulation_precision_names =
    std::to_array<io::Named<SimulationPrecision>>({{"auto", SimulationPrecision::mixed},
                                                   {"mixed", SimulationPrecision::mixed},
                                                   {"fp64", SimulationPrecision::fp64}});

}  // namespace brink::jobs
