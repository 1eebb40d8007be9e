#include "emulator/fit/preprocess.hpp"

#include <algorithm>
#include <bit>

#include "emulator/fit/pooled_fit.hpp"
#include "emulator/input_box.hpp"
#include "platform/math/sampling.hpp"

namespace brink::emulator {
namespace {

constexpr Index scattered_size = 100;
constexpr Index scattered_designs = 4;
constexpr Index local_designs = 48;

std::vector<Index> some_rows(const Table& inputs, Index count, RandomUse use) {
  return sample_without_replacement(inputs.rows(), count, {.use = use});
}

Designs scattered_rows(const Table& inputs) {
  const Index size = std::min(scattered_size, inputs.rows());
  Designs designs(std::min(scattered_designs, inputs.rows() / size));
  const std::vector<Index> rows = some_rows(inputs, std::ssize(designs) * size, RandomUse::training_subset);
  for (std::size_t i = 0; i < rows.size(); ++i)
    designs[i % designs.size()].push_back(static_cast<int>(rows[i]));
  return designs;
}

GlobalFit first_guess(std::vector<double> widths) {
  for (double& width : widths) width *= 0.3 * std::sqrt(static_cast<double>(widths.size()));
  return {.input_scales = widths, .nugget = 1e-2};
}

/// Points near the data but off its rows. On a grid, a row's design would never leave the row's own plane.
std::vector<double> typical_sites(const Table& inputs) {
  const Random random{.use = RandomUse::local_designs};
  const auto any_row = [&](Index site, Index which) {
    return static_cast<Index>(random.uniform(site, which) * static_cast<double>(inputs.rows()));
  };
  std::vector<double> sites;
  for (Index site = 0; site < local_designs; ++site) {
    for (Index d = 0; d < inputs.columns(); ++d) {
      sites.push_back(std::lerp(inputs.at(any_row(site, 0), d), inputs.at(any_row(site, 1), d),
                                random.uniform(site, 2) / 4));
    }
  }
  return sites;
}

void add_local_designs(const Table& inputs, const NeighbourTree& tree, const GlobalFit& fit,
                       Designs& designs) {
  EmulatorSettings settings{
      .input_scales = fit.input_scales, .theta = {1}, .nugget = fit.nugget, .fit = ThetaFit::none};
  settings.candidates = std::min(settings.candidates, static_cast<int>(inputs.rows()));
  const auto queue = make_queue(Device::cpu);
  const SiteResults local = LocalGp(inputs, {}, tree, settings, *queue)
                                .solve({.sites = typical_sites(inputs), .wants_designs = true});
  for (auto first = local.designs.begin(); first != local.designs.end(); first += settings.size) {
    designs.emplace_back(first, first + settings.size);
  }
}

}  // namespace

std::vector<Index> informative_rows(const Table& inputs, const Table& outputs) {
  const auto hash_of = [&](Index row) {
    std::size_t hash = 0;
    for (const double value : inputs.row(row)) hash = 31 * hash + std::hash<double>()(value);
    return hash;
  };
  const Index rows = inputs.rows();
  std::vector<int> first_with_inputs(std::bit_ceil<std::size_t>(2 * rows), -1);  // open addressing
  std::vector<Index> distinct;
  bool repeats_agree = true;
  for (Index row = 0; row < rows && repeats_agree; ++row) {
    for (std::size_t hash = hash_of(row);; ++hash) {
      int& first = first_with_inputs[hash & (first_with_inputs.size() - 1)];
      if (first < 0) {
        first = static_cast<int>(row);
        distinct.push_back(row);
      }
      if (!std::ranges::equal(inputs.row(first), inputs.row(row))) continue;
      repeats_agree = std::ranges::equal(outputs.row(first), outputs.row(row));
      break;
    }
  }
  return repeats_agree && distinct.size() >= 3 ? distinct
                                               : some_rows(inputs, rows, RandomUse::training_subset);
}

NeighbourTree complete_settings(const Table& inputs, const Table& outputs, EmulatorSettings& settings) {
  if (!settings.input_scales.empty() && settings.nugget) return {inputs, weights_of(settings.input_scales)};

  const std::vector<double> widths = InputBox(inputs).widths();
  const Designs scattered = scattered_rows(inputs);
  GlobalFit fit = fit_to_designs(inputs, outputs, scattered, widths, first_guess(widths));
  if (!fit.weak_inputs(widths).empty()) {
    const GlobalFit other =
        fit_to_designs(inputs, outputs, scattered, widths, fit.with_weak_inputs_restored(widths));
    if (other.likelihood > fit.likelihood + 1e-3) fit = other;
  }
  NeighbourTree tree(inputs,
                     weights_of(settings.input_scales.empty() ? fit.input_scales : settings.input_scales));
  // Scattered rows alone take any fine structure for noise, and local designs alone can miss a front.
  for (int round = 0; round < 2 && inputs.rows() > scattered_size; ++round) {
    Designs designs = scattered;
    add_local_designs(inputs, tree, fit, designs);
    fit = fit_to_designs(inputs, outputs, designs, widths, fit);
  }
  if (settings.input_scales.empty()) settings.input_scales = fit.input_scales;
  if (!settings.nugget) settings.nugget = fit.nugget;
  return tree;
}

}  // namespace brink::emulator
