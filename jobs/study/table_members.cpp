#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "jobs/data/file_keys.hpp"
#include "jobs/study/collected.hpp"
#include "platform/device/devices.hpp"
#include "platform/require.hpp"
#include "platform/stop_point.hpp"
#include "study/inputs/parameter_space.hpp"
#include "study/inputs/table_checks.hpp"

namespace brink::jobs {
namespace {

/// Reads another simulator's runs, a row of their table at a time.
class MemberTable {
 public:
  MemberTable(io::JobReader& job, const Attachments& attachments, Collected& collected, Session& session)
      : job_(&job),
        entry_(job["study"]["members"]),
        attachments_(&attachments),
        collected_(&collected),
        session_(&session),
        source_(DataFile::named_by(entry_["table"], attachments)),
        table_(entry_["table"].blame([&] { return read_table(entry_, source_, {"file", "failure"}); })),
        cut_(FieldCut::of(entry_)) {}

  void read() {
    study::Ensemble planned = entry_["table"].blame([&] { return plan_members(); });
    planned.nan_is_solid = entry_["nan_is_solid"].flag(false);
    for (const std::string& field : collected_->plan.fields()) own().fields[field] = planned;
    own().numbers = planned;
    io::Words columns;
    for (const Scalar& scalar : collected_->plan.scalars) columns.push_back(scalar.source);
    const Table scalars = entry_["table"].blame([&] { return table_.select(columns); });
    for (Index row = 0; row < std::ssize(planned.members); ++row) {
      std::string failure;
      try {
        failure = read_fields(row);
      } catch (const InputError& error) {
        entry_["table"].fail(fmt::format("{}: {}", place_of(row), error.what()));
      }
      if (failure.empty() && !columns.empty())
        own().numbers.fields[row].assign(scalars.row(row).begin(), scalars.row(row).end());
      if (!failure.empty()) leave_out(row, failure);
    }
    require_enough_runs();
    warn_of_gaps(planned.nan_is_solid);
  }

 private:
  [[nodiscard]] study::Level& own() const { return collected_->members.levels.front(); }

  [[nodiscard]] std::string place_of(Index row) const {
    return fmt::format("row {} ({}:{})", row + 1, source_.name(), table_.line_of(row));
  }

  [[nodiscard]] study::Ensemble plan_members() const {
    StudySettings& settings = collected_->plan.settings;
    io::Words names;
    for (const UncertainParameter& parameter : settings.uncertain) names.push_back(parameter.name);
    const Table inputs = table_.select(names);
    require(collected_->plan.limits.empty() ||
                (table_.has("file") && std::ssize(table_.text_of("file")) == inputs.rows()),
            "{} needs a column 'file' that names each run's field file", source_.name());
    std::ranges::for_each(table_.doubts(names), session_->warner());
    settings.runs = inputs.rows() - settings.validation_runs;
    const study::ParameterSpace space(settings);
    const Index fewest = space.fewest_runs_each() * space.choices().combinations();
    require(settings.runs >= fewest,
            "{} has {} rows, of which the last {} validate, but the emulator needs at least {} others; lower "
            "validation_runs",
            source_.name(), inputs.rows(), settings.validation_runs, fewest);
    study::Ensemble ensemble{.points = {.names = names},
                             .fields = std::vector<std::vector<double>>(inputs.rows())};
    for (Index row = 0; row < inputs.rows(); ++row) {
      const std::vector<double> point = space.point_of(inputs.row(row));
      for (std::size_t d = 0; d < point.size(); ++d)
        require(std::abs(point[d]) < 1e9, "{}: {} is missing, or has a value that it cannot take",
                place_of(row), names[d]);
      ensemble.points.values.insert(ensemble.points.values.end(), point.begin(), point.end());
      ensemble.members.push_back({.number = row,
                                  .validates = row >= settings.runs,
                                  .parameters = {inputs.row(row).begin(), inputs.row(row).end()}});
    }
    const auto [runs, which] = space.scarcest(ensemble.training_points());
    require(runs >= space.fewest_runs_each(),
            "{} has {} rows{} before those that validate, and the emulator needs at least {}. Add some, or "
            "correct study.uncertain",
            source_.name(), runs, which, space.fewest_runs_each());
    const study::TableVerdict verdict = study::check_table(ensemble.points, settings);
    std::ranges::for_each(verdict.grave_warnings, session_->warner(Severity::grave));
    ensemble.design_is_a_sample = verdict.design_is_a_sample;
    return ensemble;
  }

  /// Returns why the run failed, if it did.
  std::string read_fields(Index row) {
    if (table_.has("failure") && !table_.text_of("failure")[row].empty())
      return table_.text_of("failure")[row];
    if (collected_->plan.limits.empty()) return {};
    if (table_.text_of("file")[row].empty()) return "it names no file";
    const DataFile file = source_.listed(table_.text_of("file")[row], *attachments_);
    if (!file.is_attached()) job_->note_file(file.name());
    stop_point();
    require(file.holds_fields(entry_["table"]),
            "{} is not a field file, such as NetCDF, a GIS raster or a VTK image", file.name());
    for (auto& [variable, ensemble] : own().fields) {
      io::Raster field = cut_.read(file, variable, session_->warner());
      const auto holes = std::ranges::count_if(field.values, [](double value) { return std::isnan(value); });
      if (holes == std::ssize(field.values) ||
          std::ranges::any_of(field.values, [](double value) { return std::isinf(value); }))
        return fmt::format("{} in {} is infinite, or has no value at all", variable, file.name());
      if (first_name_.empty()) adopt_cells(field, file);
      require(field.axes == first_.axes && field.scattered.values == first_.scattered.values,
              "{} in {} has another grid than {}", variable, file.name(), first_name_);
      ensemble.sites.grid = field.grid.value_or(Grid{});
      ensemble.fields[row] = std::move(field.values);
    }
    return {};
  }

  void adopt_cells(const io::Raster& field, const DataFile& file) {
    require_memory(Device::cpu, bytes_for_table(collected_->plan, std::ssize(field.values)), "this study",
                   "use fewer runs, or a window");
    first_ = {.axes = field.axes, .scattered = field.scattered};
    first_name_ = file.name();
    collected_->cells = {.points = field.places(),
                         .grid = field.grid,
                         .in_degrees = field.in_degrees,
                         .projection = field.projection,
                         .frame = field.frame};
    collected_->site.problem.grid = field.grid.value_or(Grid{});
  }

  void leave_out(Index row, const std::string& failure) {
    own().numbers.members[row].failure = fmt::format("{} failed: {}", place_of(row), failure);
    failed_rows_.push_back(std::to_string(row + 1));
    for (auto& named : own().fields) {
      named.second.members[row].failure = own().numbers.members[row].failure;
      named.second.fields[row].clear();
    }
  }

  void require_enough_runs() const {
    const std::vector<Member>& members = own().numbers.members;
    if (!study::ParameterSpace(collected_->plan.settings).can_train_on(own().numbers.training_points())) {
      entry_["table"].fail(fmt::format("too few runs have results; {}",
                                       std::ranges::find_if(members, [](const Member& member) {
                                         return !member.failure.empty();
                                       })->failure));
    }
    if (failed_rows_.size() > 1)
      session_->warn("the failed runs are in rows " + io::abridge(failed_rows_, 20));
  }

  /// Of fields that lack a value where others have one.
  void warn_of_gaps(bool nan_is_solid) const {
    if (nan_is_solid) return;
    std::set<Index> rows;
    for (const auto& named : own().fields) {
      const std::vector<std::vector<double>>& fields = named.second.fields;
      std::vector<bool> has_value(collected_->cells.points.rows());
      for (const std::vector<double>& field : fields) {
        for (std::size_t cell = 0; cell < field.size(); ++cell)
          has_value[cell] = has_value[cell] || !std::isnan(field[cell]);
      }
      const auto full = std::ranges::count(has_value, true);
      for (Index row = 0; row < std::ssize(fields); ++row) {
        const auto own = std::ranges::count_if(fields[row], [](double value) { return !std::isnan(value); });
        if (!fields[row].empty() && own < full) rows.insert(row + 1);
      }
    }
    if (rows.empty()) return;
    io::Words numbers;
    for (const Index row : rows) numbers.push_back(std::to_string(row));
    session_->warn(fmt::format(
        "the fields in rows {} lack values that others have, so the limit counts as possibly passed in those "
        "cells. If they are solids that move, set study.members.nan_is_solid",
        io::abridge(numbers, 12)));
  }

  io::JobReader* job_;
  io::Entry entry_;
  const Attachments* attachments_;
  Collected* collected_;
  Session* session_;
  DataFile source_;
  io::InputTable table_;
  FieldCut cut_;
  io::Raster first_;  ///< without its values
  std::string first_name_;
  io::Words failed_rows_;
};

}  // namespace

void allow_member_keys(io::JobReader& job) {
  io::Words keys = table_format_keys();
  keys.insert(keys.end(), {"table", "missing", "index", "select", "axes", "window", "nan_is_solid"});
  job["study"]["members"].allow(keys);
}

double bytes_for_table(const StudyPlan& plan, Index cells) {
  const Index copies = (std::ssize(plan.fields()) + 3) * (plan.settings.runs + plan.settings.validation_runs);
  return static_cast<double>(copies) * static_cast<double>(cells) * sizeof(double);
}

Collected collect_from_table(const Attachments& attachments, io::JobReader& job, Session& session) {
  Collected collected{.is_of_table = true};
  const Stopwatch stopwatch;
  session.ranks().together([&] {
    job.attempt([&] {
      job.root().allow({"parameters", "define", "study"});
      declare_parameters(job);
      allow_member_keys(job);
      collected.plan = read_study(job);
    });
    job.report_problems();
    std::ranges::for_each(collected.plan.warnings, session.warner());
    MemberTable(job, attachments, collected, session).read();
    if (!collected.cells.grid && collected.plan.settings.predict.rows() > 0)
      job["study"]["predict"].fail("this needs fields on an evenly spaced grid");
  });
  collected.seconds = stopwatch.seconds();
  return collected;
}

}  // namespace brink::jobs
