#include <algorithm>
#include <cmath>

#include "io/plot/pictures.hpp"
#include "results/commands.hpp"

namespace brink::results {
namespace {

/// One output's known values, beside predictions that have not seen them.
class KnownValues {
 public:
  void add(double truth, double mean, double half_width) {
    if (!std::isnan(truth)) points_.push_back({truth, mean, half_width});
  }
  void add(const HeldOut& held_out, Index output) {
    for (Index row = 0; row < held_out.truth.rows(); ++row)
      add(held_out.truth.at(row, output), held_out.mean.at(row, output), held_out.half_width.at(row, output));
  }

  [[nodiscard]] bool empty() const { return points_.empty(); }

  [[nodiscard]] std::string verdict(const std::string& name, const char* values) const {
    double sum = 0;
    for (const Entry& point : points_) sum += (point.mean - point.truth) * (point.mean - point.truth);
    return fmt::format(
        "The predictions of {} have a root-mean-square error of {:.3g}, and their 95% intervals cover "
        "{:.1f}% of {} {}.",
        name, std::sqrt(sum / static_cast<double>(points_.size())), 100 * coverage(1), points_.size(),
        values);
  }

  void draw(io::Report& report, const std::string& name) const {
    io::Curve covered{.label = "within the interval", .is_joined = false};
    io::Curve missed{.label = "outside it", .is_joined = false};
    constexpr std::size_t most_dots = 2000;
    for (std::size_t n = 0; n < points_.size(); n += 1 + points_.size() / (most_dots + 1)) {
      io::Curve& dots = points_[n].is_within(1) ? covered : missed;
      dots.x.push_back(points_[n].truth);
      dots.y.push_back(points_[n].mean);
    }
    const auto [lowest, highest] = std::ranges::minmax(points_, {}, &Entry::truth);
    const std::vector ends{lowest.truth, highest.truth};
    report.figure(io::line_plot({covered, missed, {.label = "agreement", .x = ends, .y = ends}},
                                "true " + name, "predicted " + name),
                  "Predicted against true values. A good emulator keeps to the line.");

    io::Curve measured{.label = "measured"};
    for (int step = 0; step <= 40; ++step) {
      measured.x.push_back(step / 20.0);
      measured.y.push_back(100 * coverage(step / 20.0));
    }
    report.figure(io::line_plot({measured, {.label = "stated", .x = {1}, .y = {95}, .is_joined = false}},
                                "width, as a multiple of the 95% interval's", "true values covered (%)"),
                  "The intervals' coverage. They are too narrow if the curve passes below the dot.");
  }

 private:
  struct Entry {
    double truth;
    double mean;
    double half_width;

    [[nodiscard]] bool is_within(double widths) const {
      return std::abs(truth - mean) <= widths * half_width;
    }
  };

  [[nodiscard]] double coverage(double widths) const {
    const auto within =
        std::ranges::count_if(points_, [&](const Entry& point) { return point.is_within(widths); });
    return static_cast<double>(within) / static_cast<double>(points_.size());
  }

  std::vector<Entry> points_;
};

constexpr const char* calibrated_note =
    "The values that were left out also set the intervals' width, so their coverage is no fresh test.";
constexpr const char* beyond_note =
    "The intervals hold on average over places like the training data. They may fail at a jump, or beyond "
    "those data.";

KnownValues trial_at_sites(const jobs::PredictedSites& predicted, Index output) {
  const Emulation& emulation = predicted.emulation;
  const Table& truth = predicted.sites.truth;
  const Index column = std::ranges::find(truth.names, emulation.mean.names[output]) - truth.names.begin();
  KnownValues trial;
  for (Index site = 0; column < truth.columns() && site < truth.rows(); ++site) {
    const double mean = emulation.mean.at(site, output);
    trial.add(truth.at(site, column), mean, emulation.upper.at(site, output) - mean);
  }
  return trial;
}

void add_map(io::Report& report, const jobs::Sites& sites, const std::vector<double>& values,
             const std::string& name) {
  if (!sites.grid) return;
  report.figure(io::draw({.sites = sites.points,
                          .grid = sites.grid,
                          .values = sites.on_grid(values, NAN),
                          .markers = {},
                          .axes = sites.axis_labels(sites.in_degrees),
                          .quantity = name}),
                fmt::format("{}{}.", name,
                            sites.grid->dimensions == 3 ? ", in the middle plane along the third input"
                                                        : " at the sites"));
}

}  // namespace

io::Report report_on(const jobs::EmulateFindings& findings, const ReportOpening& opening) {
  const jobs::PredictedSites& predicted = findings.predicted;
  const io::Words& outputs = predicted.emulation.mean.names;
  constexpr Index most_shown = 12;
  io::Words answers;
  io::Words caveats{beyond_note};
  std::vector<KnownValues> trials;
  for (Index output = 0; output < std::min(std::ssize(outputs), most_shown); ++output) {
    KnownValues& trial = trials.emplace_back(trial_at_sites(predicted, output));
    const bool is_at_sites = !trial.empty();
    if (!is_at_sites) trial.add(predicted.emulation.held_out, output);
    if (trial.empty()) continue;
    answers.push_back(trial.verdict(outputs[output], is_at_sites
                                                         ? "known values at the sites"
                                                         : "training rows that were left out in turn"));
    if (!is_at_sites && caveats.size() == 1) caveats.emplace_back(calibrated_note);
  }
  if (answers.empty()) {
    answers.push_back(fmt::format("{} sites were predicted from {} rows.", predicted.sites.points.rows(),
                                  findings.training_rows));
    caveats.emplace_back(
        "No prediction was checked. Give the sites' file a column of true values, or leave preprocess at "
        "auto.");
  }
  if (std::ssize(outputs) > most_shown)
    caveats.push_back(fmt::format("Only the first {} outputs are shown.", most_shown));

  io::Report report = opening.start("Emulator", answers, caveats);
  for (Index output = 0; output < std::ssize(trials); ++output) {
    report.heading(outputs[output]);
    if (!trials[output].empty()) trials[output].draw(report, outputs[output]);
    add_map(report, predicted.sites, predicted.emulation.mean.column(output), outputs[output] + "_mean");
    add_map(report, predicted.sites, predicted.emulation.sd.column(output), outputs[output] + "_sd");
  }
  return report;
}

io::Report report_on(const jobs::EmulateFieldsFindings& findings, const ReportOpening& opening) {
  const jobs::PredictedFields& predicted = findings.predicted;
  KnownValues trial;
  trial.add(findings.held_out, 0);
  io::Report report = opening.start(
      "Emulator",
      {trial.empty() ? fmt::format("All {} runs have the same {}.", findings.runs, predicted.variable)
                     : trial.verdict(predicted.variable, "cells in runs that were left out in turn")},
      {beyond_note, calibrated_note});
  if (!trial.empty()) {
    report.heading("Runs that were left out");
    trial.draw(report, "departure from the runs' mean");
  }
  report.heading("The first prediction");
  const jobs::Sites cells{.points = predicted.cells, .grid = predicted.grid};
  if (predicted.grid.size() != predicted.cells.rows()) return report;
  add_map(report, cells, predicted.fields.front().mean, predicted.variable + "_mean");
  add_map(report, cells, predicted.fields.front().sd, predicted.variable + "_sd");
  return report;
}

}  // namespace brink::results
