#include "study/analyse/design.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "brink/errors.hpp"
#include "platform/first_error.hpp"
#include "study/levels.hpp"

namespace brink::study {

Sample take_sample(Ensemble& ensemble, bool validates) {
  Sample sample{.points = {.names = ensemble.points.names}};
  for (const Member& member : ensemble.members) {
    if (member.validates != validates || ensemble.fields[member.number].empty()) continue;
    std::ranges::copy(ensemble.points.row(member.number), std::back_inserter(sample.points.values));
    sample.fields.push_back(std::move(ensemble.fields[member.number]));
  }
  return sample;
}

Design Design::of(std::span<const Ensemble> levels, const Compression& compression,
                  const ParameterSpace& space) {
  const Ensemble& own = levels[0];
  if (!own.is_mixed()) return {};
  Design design;
  std::vector<Index> paired;
  for (const Member& member : own.members) {
    if (member.validates || !member.failure.empty()) continue;
    design.coarse_members.push_back(member.number);
    if (!member.is_coarse) paired.push_back(member.number);
  }
  if (const auto [pairs, which] = space.scarcest(own.points.select_rows(paired)); pairs < fewest_pairs_each) {
    throw NumericalError(
        fmt::format("only {} of the fine runs{} ended well on both grids; raise fine_runs", pairs, which));
  }
  design.runs = {.points = own.points.select_rows(design.coarse_members),
                 .fields = std::vector<std::vector<double>>(design.coarse_members.size())};
  const SiteLinks links(own.sites);
  FirstError error;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t row = 0; row < design.coarse_members.size(); ++row) {
    error.guard([&] {
      const Index number = design.coarse_members[row];
      std::vector<double> field =
          own.sites.interpolated(levels[1].sites, compression(levels[1].fields[number]));
      // Where the coarser grid has no gas, the pairs supply all that the nearest gas does not.
      links.fill_gaps(field, *own.solid_sites[number], compression.limit);
      for (double& value : field) value = compression.undone(value);
      design.runs.fields[row] = std::move(field);
    });
  }
  error.rethrow();
  return design;
}

void Design::take_fine_fields(Ensemble& own) {
  if (!is_mixed()) {
    runs = take_sample(own, false);
    return;
  }
  pairs = {};
  for (Index row = 0; row < std::ssize(coarse_members); ++row) {
    std::vector<double>& field = own.fields[coarse_members[row]];
    if (field.empty()) continue;
    pairs.rows.push_back(row);
    pairs.fields.push_back(std::move(field));
  }
}

void Design::compress(const Compression& compression) {
  for (std::vector<std::vector<double>>* const fields : {&runs.fields, &pairs.fields}) {
#pragma omp parallel for
    for (std::vector<double>& field : *fields) field = compression(std::move(field));
  }
}

emulator::FieldEmulator Design::emulator(const ParameterSpace& space, Blas& blas,
                                         const emulator::FieldEmulator::Doubt& doubt) const {
  return {runs.points, runs.fields, blas, {.label_columns = space.choices().columns()}, pairs, doubt};
}

}  // namespace brink::study
