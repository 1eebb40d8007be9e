// What each command found, in the types of the numerics. results/ makes its text, reports and files from
// these.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "bench/bench.hpp"
#include "brink/study.hpp"
#include "io/plot/pictures.hpp"
#include "jobs/deliverables/comparison.hpp"
#include "jobs/deliverables/run_deliverables.hpp"
#include "jobs/emulate/predictions.hpp"
#include "jobs/flow/site/views.hpp"
#include "jobs/recorder.hpp"
#include "jobs/regions/site_regions.hpp"

namespace brink::jobs {

struct RunFindings {
  std::shared_ptr<const RunPlan> plan;
  Snapshot last;  ///< without its fields
  View view;
  io::Surface surface;
  Tree probes;  ///< as in the summary
  Tree solids;
  std::vector<io::Curve> overpressures;
  std::vector<io::Curve> forces;
  std::optional<RunDeliverables> site;  ///< in place of the view, if the case has a plan

  void add_arrays(JobResult& result) const {
    if (site) site->add_tables(result);
  }
};

struct ConvergeFindings {
  /// One scheme on every grid.
  struct Series {
    struct Orders {
      std::vector<double> local;  ///< from each grid to the next
      double fitted = 0;
    };

    int order = 0;
    std::string precision;
    std::vector<Index> cells;
    std::vector<double> l1;
    std::vector<double> l2;
    std::vector<double> linf;
    Orders l1_orders;
    Orders l2_orders;
    Orders linf_orders;
    Tree probes;  ///< as in the summary

    [[nodiscard]] std::string label() const { return "WENO" + std::to_string(order) + ' ' + precision; }
  };

  std::string field;
  std::vector<Series> series;
  bool is_exact = true;  ///< If not, a grid's error is its difference from the next.

  void add_arrays(JobResult& result) const;
};

struct EmulateFindings {
  /// Of one output, against its true values.
  struct Score {
    std::string name;
    Index known = 0;
    double rmse = 0;
    double coverage = 0;
  };

  PredictedSites predicted;
  Index training_rows = 0;
  std::vector<Score> scores;
  std::string chosen_columns;

  void add_arrays(JobResult& result) const { predicted.add_to(result); }
};

struct EmulateFieldsFindings {
  PredictedFields predicted;
  Index runs = 0;
  DesignMethod method = DesignMethod::alc;
  HeldOut held_out;

  void add_arrays(JobResult& result) const { predicted.add_to(result); }
};

/// The observations, as a map shows them.
struct Samples {
  Table places;
  std::vector<io::Outcome> outcomes;
};

struct RegionsFindings {
  SiteRegions found;
  KrigedRegions kriged;  ///< without its regions, which are above
  Samples samples;       ///< none if the field is exact
  bool is_exact = false;
  bool covariance_was_fitted = false;
  std::optional<RegionCheck> truth;
  std::string chosen_columns;
  std::string place;     ///< a sentence, if the job says where on Earth it is
  Ring next_in_degrees;  ///< of the sites to read next, if the job's `crs` is a map's

  Index bounds = 0;  ///< among the readings

  /// The sites to read next, with their order, their values and their labels.
  [[nodiscard]] Columns next() const;
  void add_arrays(JobResult& result) const {
    found.add_to(result);
    if (!kriged.next.empty()) result.tables.add("next", next());
  }
};

struct CoverageFindings {
  std::vector<double> tolerances;  ///< of all simulations but the last, if they were compared
  std::vector<SimulationSettings> simulations;
  std::vector<MeasuredCoverage> measured;
  Index replicates = 0;
  double nominal = 0;
  double standard_error = 0;
  Errors errors = Errors::gaussian;
};

/// The cells between a study's regions, by what puts them there.
struct BandCauses {
  Index inputs = 0;
  Index emulator = 0;
  Index grid = 0;
};

struct LimitFindings {
  std::string name;  ///< empty for a study's only one
  SiteRegions found;
  PredictedFields predicted;
  StudyResult result;  ///< without its members, regions and predictions
  BandCauses band;
  Tree probes = Tree::map();         ///< for each, "surely", "possibly" or "surely not"
  Tree probe_chances = Tree::map();  ///< as in the summary
  std::vector<View> views;           ///< if the sites are on a grid
  std::optional<SiteAnswer> site;    ///< if the case has a plan
  std::optional<View> walls;         ///< if that has buildings in 3D
};

struct StudyFindings {
  StudySettings settings;
  std::vector<Member> members;
  bool is_of_table = false;     ///< whether they are another simulator's
  std::optional<Problem> site;  ///< at the nominal values, if the case is one
  std::vector<LimitFindings> limits;
  Tree scalars;  ///< as in the summary
  std::vector<Display::Unit> scalar_units;
  std::vector<Harm> harms;
  Tree releases;  ///< at the nominal values, as in the summary
  Display display;

  /// Each member's number, role, parameters and failure.
  [[nodiscard]] Columns design() const;
  void add_arrays(JobResult& to) const;
};

struct DesignFindings {
  Table inputs;
  Index validation_runs = 0;
  io::Words to_fill;  ///< the further columns

  void add_arrays(JobResult& to) const;
};

struct BenchmarkFindings {
  bench::Results tables;
};

/// The summary has it all.
struct CheckFindings {};

/// Of a case with solids or bursts.
struct LayoutFindings : CheckFindings {
  std::vector<View> views;
  std::vector<io::Words> bursts;  ///< a table of how they come onto the grid, or nothing
};

struct Findings {
  using OfCommand = std::variant<RunFindings, ConvergeFindings, EmulateFindings, EmulateFieldsFindings,
                                 RegionsFindings, CoverageFindings, StudyFindings, DesignFindings,
                                 BenchmarkFindings, CheckFindings, LayoutFindings, CompareFindings>;

  std::shared_ptr<const Call> call;
  OfCommand of_command;
};

}  // namespace brink::jobs
