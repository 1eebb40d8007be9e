// A `trend` that lists its terms, and the rasters of `covariates`.
#pragma once

#include <map>
#include <string>

#include "brink/regions.hpp"
#include "jobs/data/data_source.hpp"

namespace brink::jobs {

class TrendTerms {
 public:
  /// None, unless the trend is a list.
  static io::Words listed_in(io::JobReader& job);

  TrendTerms() = default;
  /// It fails at the job's entries unless each term is known at the observations and at the sites.
  TrendTerms(io::JobReader& job, const DataSource& source, const Sites& sites, const Attachments& attachments,
             const Warn& warn);

  /// Linear if the list has every coordinate. The other terms are the covariates.
  [[nodiscard]] Trend trend() const { return trend_; }
  /// The covariates at some points, from their own columns or else from the rasters; NaN where there is none.
  [[nodiscard]] Table at(const Table& points, const Table& columns, Coordinates coordinates) const;

 private:
  void read_rasters(const io::Entry& covariates, const DataSource& source, const Sites& sites,
                    const Attachments& attachments, const Warn& warn);

  Trend trend_ = Trend::constant;
  io::Words covariates_;
  std::map<std::string, Index> axes_;  ///< of those that are coordinates
  std::map<std::string, io::Raster> rasters_;
  double some_longitude_ = 0;
};

}  // namespace brink::jobs
