#include "jobs/emulate/emulator_job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/data/site_bounds.hpp"
#include "jobs/names.hpp"

namespace brink::jobs {
namespace {

using io::Entry;

void read_theta(const Entry& entry, Index inputs, EmulatorSettings& settings) {
  if (const Entry theta = entry["theta"]; !theta.is_auto()) {
    settings.theta = theta.numbers(io::positive);
    if (inputs > 0 && settings.theta.size() > 1 && std::ssize(settings.theta) != inputs) {
      theta.complain(fmt::format("give one number, or one for each of the {} inputs", inputs));
    }
  }
  if (const Entry bounds = entry["theta_bounds"]; !bounds.is_auto()) {
    const std::vector<double> ends = bounds.numbers(io::positive);
    if (ends.size() != 2 || ends[0] > ends[1]) bounds.fail("write [lower, upper]");
    settings.theta_bounds = {.lower = ends[0], .upper = ends[1]};
  }
  if (const Entry prior = entry["theta_prior"]; !prior.is_auto()) {
    prior.allow({"shape", "rate"});
    settings.theta_prior = {.shape = prior["shape"].number(io::positive),
                            .rate = prior["rate"].number(io::not_negative)};
  }
}

/// A job that tunes the local GP means to use it.
DesignMethod read_method(const Entry& entry) {
  const bool is_tuned = std::ranges::any_of(
      entry.members(), [](const Entry& key) { return !key.is_word("auto") && key.key() != "kernel"; });
  return entry["method"].choice(design_method_names, is_tuned ? DesignMethod::alc : DesignMethod::automatic);
}

EmulatorSettings read_settings(const Entry& entry, Index inputs) {
  entry.allow({"preprocess", "method", "start", "size", "candidates", "input_scales", "theta", "theta_bounds",
               "theta_prior", "nugget", "fit", "stages", "save_designs", "kernel", "variance",
               "interval_factors"});
  EmulatorSettings settings;
  settings.preprocess = entry["preprocess"].choice(preprocess_names, settings.preprocess);
  settings.method = read_method(entry);
  settings.size = static_cast<int>(entry["size"].count(3, settings.size, EmulatorSettings::largest_size));
  settings.start = static_cast<int>(entry["start"].count(
      settings.method == DesignMethod::mspe ? 3 : 1, std::min(settings.start, settings.size), settings.size));
  const Index fewest_candidates = settings.method == DesignMethod::nn ? 1 : settings.size;
  settings.candidates = static_cast<int>(entry["candidates"].count(
      fewest_candidates, std::max(settings.candidates, settings.size), EmulatorSettings::most_candidates));
  if (const Entry scales = entry["input_scales"]; !scales.is_auto()) {
    settings.input_scales = scales.numbers(io::not_negative);
    if (inputs > 0 && std::ssize(settings.input_scales) != inputs)
      scales.complain(fmt::format("give one number for each of the {} inputs", inputs));
  }
  read_theta(entry, inputs, settings);
  if (!entry["nugget"].is_auto()) settings.nugget = entry["nugget"].number(io::not_negative);
  settings.kernel = entry["kernel"].choice(kernel_names, settings.kernel);
  if (entry["variance"].present()) settings.variance = entry["variance"].number(io::positive);
  if (entry["interval_factors"].present())
    settings.interval_factors = entry["interval_factors"].numbers(io::positive);
  settings.fit = entry["fit"].choice(theta_fit_names, settings.fit);
  settings.stages = static_cast<int>(entry["stages"].count(1, settings.stages, 100));
  settings.save_designs = entry["save_designs"].flag(settings.save_designs);
  if (settings.save_designs && settings.method == DesignMethod::exact)
    entry["save_designs"].complain("method exact has no designs to save");
  return settings;
}

}  // namespace

void record_choices(const Entry& entry, const EmulatorSettings& settings) {
  const ThetaBounds bounds = settings.theta_bounds.value_or(ThetaBounds{});
  const ThetaPrior prior = settings.theta_prior.value_or(ThetaPrior{});
  entry["method"].record(io::name_of(design_method_names, settings.method));
  entry["kernel"].record(io::name_of(kernel_names, settings.kernel));
  if (settings.variance) entry["variance"].record(*settings.variance);
  entry["start"].record(settings.start);
  entry["size"].record(settings.size);
  entry["candidates"].record(settings.candidates);
  if (!settings.input_scales.empty()) {  // before their fit, a number here would switch that fit off
    entry["theta"].record(settings.theta.size() == 1 ? Tree(settings.theta.front()) : Tree(settings.theta));
    entry["input_scales"].record(settings.input_scales);
  }
  entry["theta_bounds"].record(Tree::list({bounds.lower, bounds.upper}));
  entry["theta_prior"].record({{"shape", prior.shape}, {"rate", prior.rate}});
  if (settings.nugget) entry["nugget"].record(*settings.nugget);
}

io::Words emulator_job_keys() {
  return {"train", "sites", "emulator"};
}

EmulatorJob read_emulator_job(io::JobReader& job, const Attachments& attachments, const Warn& warn,
                              bool has_sites) {
  EmulatorJob result;
  job.attempt([&] { job.root().allow(has_sites ? emulator_job_keys() : io::Words{"train", "emulator"}); });
  const bool has_data = job.attempt([&] {
    result.train = read_data_source(job["train"], attachments, warn,
                                    {.keys = {"noise_sd"}, .columns = noise_columns(job["train"])});
    result.noise_sd = read_noise_sd(job["train"], result.train);
  });
  job.attempt([&] {
    job["sites"].allow(site_keys());
    if (!has_data || !has_sites) return;
    result.sites = read_sites(job["sites"], result.train, attachments, warn);
    bound_sites(job["sites"], result.train.inputs, Coordinates::cartesian, result.sites, warn);
  });
  job.attempt([&] { result.settings = read_settings(job["emulator"], result.train.inputs.columns()); });
  job.report_problems();
  record_choices(job["emulator"],
                 job["train"].blame([&] { return resolve(result.settings, result.train.inputs); }));
  return result;
}

bool predicts_fields(io::JobReader& job) {
  return job["train"]["files"].present();
}

FieldEmulatorJob read_field_emulator_job(io::JobReader& job, const Attachments& attachments,
                                         const Communicator& ranks, const Warn& warn) {
  FieldEmulatorJob result;
  job.attempt([&] { job.root().allow(emulator_job_keys()); });
  const bool has_data =
      job.attempt([&] { result.train = read_run_set(job["train"], attachments, ranks, warn); });
  job.attempt([&] {
    job["sites"].allow({"at"});
    const Entry at = job["sites"]["at"];
    if (!at.present() || at.items().empty())
      job["sites"].fail("with files, write {at: [{PARAMETER: VALUE}, ...]}");
    if (has_data) result.sites = read_parameter_values(at, result.train.parameters.names);
  });
  job.attempt([&] {
    for (const Entry& setting : job["emulator"].members()) {
      if (setting.key() != "size" && setting.key() != "method" &&
          !(setting.key() == "preprocess" && setting.is_word("auto")))
        setting.complain("with files, only method and size can be set");
    }
    result.method = read_method(job["emulator"]);
    if (result.method == DesignMethod::nn || result.method == DesignMethod::mspe)
      job["emulator"]["method"].complain("with files, write auto, exact or alc");
    result.design_size = static_cast<int>(
        job["emulator"]["size"].count(3, EmulatorSettings().size, EmulatorSettings::largest_size));
  });
  job.report_problems();
  return result;
}

}  // namespace brink::jobs
