#include "study/analyse/gas_cells.hpp"

#include <algorithm>
#include <cmath>

#include "platform/contains.hpp"

namespace brink::study {

GasCells::GasCells(Ensemble& ensemble, const RegionSettings& settings)
    : is_ever_gas_(ensemble.grid.size()), is_ever_solid_(ensemble.grid.size()) {
  Range excess;  // past the limit
  for (const std::vector<double>& field : ensemble.fields) {
    for (std::size_t cell = 0; cell < field.size(); ++cell) {
      (std::isnan(field[cell]) ? is_ever_solid_ : is_ever_gas_)[cell] = true;
      const double own = settings.sign() * (field[cell] - settings.threshold);
      excess = {own < excess.least ? own : excess.least, own > excess.most ? own : excess.most};
    }
  }
  if (!contains(is_ever_solid_, true)) return;
  const double safe =
      settings.threshold + settings.sign() * (excess.least < 0 ? excess.least : -1 - excess.most);
  for (std::vector<double>& field : ensemble.fields) {
    std::size_t kept = 0;
    for (std::size_t cell = 0; cell < field.size(); ++cell) {
      if (is_ever_gas_[cell]) field[kept++] = std::isnan(field[cell]) ? safe : field[cell];
    }
    field.resize(kept);
  }
}

void GasCells::restore(StudyResult& result) const {
  if (!contains(is_ever_solid_, true)) return;
  const auto spread = [&]<class T>(std::vector<T>& values, T fill) {
    std::vector<T> all(is_ever_gas_.size(), fill);
    for (std::size_t cell = 0, kept = 0; cell < all.size(); ++cell) {
      if (is_ever_gas_[cell]) all[cell] = values[kept++];
    }
    values = std::move(all);
  };
  const auto spread_of_gas = [&](std::vector<double>& values) {
    spread(values, double{NAN});
    for (std::size_t cell = 0; cell < values.size(); ++cell)
      values[cell] = is_ever_solid_[cell] ? NAN : values[cell];
  };
  Regions& regions = result.regions;
  spread_of_gas(regions.mean);
  spread_of_gas(regions.sd);
  for (std::vector<double>* const values : {&regions.score, &regions.probability, &regions.confidence})
    spread(*values, double{NAN});
  spread(regions.inner, false);
  spread(regions.outer, false);
  for (PredictedField& prediction : result.predictions) {
    for (std::vector<double>* const values :
         {&prediction.mean, &prediction.sd, &prediction.lower, &prediction.upper})
      spread_of_gas(*values);
  }
}

}  // namespace brink::study
