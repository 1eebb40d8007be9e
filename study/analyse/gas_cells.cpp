#include "study/analyse/gas_cells.hpp"

#include <algorithm>
#include <cmath>

#include "platform/contains.hpp"

namespace brink::study {

GasCells::GasCells(std::initializer_list<std::span<const std::vector<double>>> lists,
                   const RegionSettings& settings) {
  std::vector<std::span<const double>> fields;
  for (const auto& list : lists) fields.insert(fields.end(), list.begin(), list.end());
  std::size_t cells = 0;
  for (const std::span<const double> field : fields) cells = std::max(cells, field.size());
  is_ever_gas_.resize(cells);
  is_ever_solid_.resize(cells);
  double least = HUGE_VAL;  // of the excess past the limit
  double most = -HUGE_VAL;
  constexpr std::size_t run = 4096;
#pragma omp parallel for reduction(min : least) reduction(max : most)
  for (std::size_t start = 0; start < cells; start += run) {
    for (const std::span<const double> field : fields) {
      for (std::size_t cell = start; cell < std::min(start + run, field.size()); ++cell) {
        (std::isnan(field[cell]) ? is_ever_solid_ : is_ever_gas_)[cell] = 1;
        const double excess = settings.sign() * (field[cell] - settings.threshold);
        least = std::min(least, excess);  // which passes over NaN
        most = std::max(most, excess);
      }
    }
  }
  safe_ = settings.threshold + settings.sign() * (least < 0 ? least : -1 - most);
}

void GasCells::keep_gas(std::span<std::vector<double>> fields, const Compression& already) const {
  if (!contains(is_ever_solid_, 1)) return;
#pragma omp parallel for
  for (std::vector<double>& field : fields) {
    std::size_t kept = 0;
    for (std::size_t cell = 0; cell < field.size(); ++cell) {
      if (is_ever_gas_[cell] != 0) field[kept++] = std::isnan(field[cell]) ? already(safe_) : field[cell];
    }
    field.resize(kept);
  }
}

void GasCells::restore_values(std::vector<double>& values) const {
  values = on_all_cells<double>(values, NAN);
  for (std::size_t cell = 0; cell < values.size(); ++cell)
    values[cell] = is_ever_solid_[cell] != 0 ? NAN : values[cell];
}

void GasCells::restore(Regions& regions) const {
  if (!contains(is_ever_solid_, 1)) return;
  restore_values(regions.mean);
  restore_values(regions.sd);
  for (std::vector<double>* const values : {&regions.score, &regions.probability, &regions.confidence})
    *values = on_all_cells<double>(*values, NAN);
  regions.inner = on_all_cells(regions.inner, false);
  regions.outer = on_all_cells(regions.outer, false);
}

void GasCells::restore(PredictedField& prediction) const {
  for (std::vector<double>* const values :
       {&prediction.mean, &prediction.sd, &prediction.lower, &prediction.upper})
    restore_values(*values);
}

}  // namespace brink::study
