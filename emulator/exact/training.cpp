#include "emulator/exact/training.hpp"

#include <algorithm>
#include <cmath>

#include "emulator/exact/likelihood.hpp"
#include "emulator/input_box.hpp"
#include "platform/first_error.hpp"
#include "platform/math/sampling.hpp"

namespace brink::emulator {
namespace {

constexpr Index fewest_fitted_rows = 100;
constexpr Index most_fitted_rows = 2000;
/// Up to this many rows, a fit takes less time on the CPU than a GPU's libraries take to load.
constexpr Index most_cpu_rows = 600;

/// The sizes of the fits, ascending.
std::vector<Index> rungs_for(Index rows) {
  std::vector<Index> rungs{std::min(rows, most_fitted_rows)};
  while (rungs.front() >= 2 * fewest_fitted_rows) rungs.insert(rungs.begin(), rungs.front() / 2);
  return rungs;
}

class Training {
 public:
  Training(const Table& inputs, const Table& outputs, const EmulatorSettings& settings,
           const std::vector<Index>& validated, const Execution& execution)
      : inputs_(&inputs),
        outputs_(&outputs),
        execution_(&execution),
        settings_{.input_widths = InputBox(inputs).widths(),
                  .centre = settings.preprocess == Preprocess::automatic,
                  .fits_scales = settings.input_scales.empty(),
                  .fits_nugget = !settings.nugget},
        order_(shuffled(inputs.rows(), inputs.rows(), {.use = RandomUse::fit_order})),
        validated_(std::ssize(validated)),
        fit_{.input_scales = settings.input_scales, .nugget = settings.nugget.value_or(1e-4)} {
    const auto is_validated = [&](Index row) { return std::ranges::binary_search(validated, row); };
    std::vector<Index> last;
    std::ranges::copy_if(order_, std::back_inserter(last), is_validated);
    std::erase_if(order_, is_validated);
    order_.insert(order_.end(), last.begin(), last.end());
    for (std::size_t d = 0; d < fit_.input_scales.size(); ++d)
      fit_.input_scales[d] *= std::sqrt(settings.theta[settings.theta.size() == 1 ? 0 : d]);
    if (settings_.fits_scales) fit_.input_scales = settings_.input_widths;
    first_guess_ = fit_;
    move_to(Device::cpu);
  }

  std::optional<TrainedExactGp> run(const LeftOutRows* rival) {
    if (!climb(rival)) return std::nullopt;
    if (inputs_->rows() > most_cpu_rows) move_to(execution_->device);
    const Table outputs = outputs_->select_rows(order_);
    result_.model = std::make_unique<ExactGp>(inputs_->select_rows(order_), outputs, fit_, settings_.centre,
                                              *result_.blas);
    SiteResults predicted = result_.model->leave_out_last(outputs, validated_);
    result_.left_out = {.rows = last_rows(validated_),
                        .mean = std::move(predicted.mean),
                        .scale = std::move(predicted.scale),
                        .degrees_of_freedom = static_cast<int>(inputs_->rows() - 1)};
    if (rival != nullptr && !beats(*rival)) return std::nullopt;
    // Given numbers may be an earlier fit's, whose intervals must then come out the same.
    result_.fit_settings = settings_;
    result_.fit_settings.fits_scales = result_.fit_settings.fits_nugget = true;
    return std::move(result_);
  }

 private:
  /// Up to 2,000 rows it costs about as much as the local GP.
  [[nodiscard]] bool is_costly() const { return inputs_->rows() > most_fitted_rows; }

  /// Left-out errors are noisy, and on smooth data a near tie turns out in the exact GP's favour.
  [[nodiscard]] bool beats(const LeftOutRows& rival) const {
    const double ratio = std::exp(result_.left_out.log_error(*outputs_) - rival.log_error(*outputs_));
    if (is_costly()) return ratio < 0.85;
    return ratio < (fit_.nugget < 1e-4 ? 1.1 : 1);
  }

  void move_to(Device device) {
    if (result_.queue && result_.queue->device() == device) return;
    result_.blas.reset();
    result_.queue = make_queue(device);
    result_.blas = make_repeatable_blas(*result_.queue);
  }

  [[nodiscard]] std::vector<Index> last_rows(Index count) const {
    return {order_.end() - count, order_.end()};
  }

  /// False as soon as the errors, falling at their present rate, would not reach the rival's with all rows.
  bool climb(const LeftOutRows* rival) {
    const Index all = inputs_->rows();
    const std::vector<Index> held_out = last_rows(std::min({validated_, all / 2, Index{400}}));
    const std::vector<Index> rungs = rungs_for(all);
    double previous = HUGE_VAL;
    for (const Index size : rungs) {
      if (size > most_cpu_rows) move_to(execution_->device);
      const auto rows = std::span(order_).first(size);
      const Table inputs = inputs_->select_rows(rows);
      const Table outputs = outputs_->select_rows(rows);
      fit_ = size > (is_costly() ? most_cpu_rows / 2 : most_cpu_rows)
                 ? fit_exactly(inputs, outputs, reopened(), settings_, *result_.blas)
                 : best_fit(inputs, outputs, size == rungs.front(), size == all);
      execution_->report("fitting", static_cast<double>(size) / static_cast<double>(rungs.back()));
      if (rival == nullptr || size + std::ssize(held_out) > all) continue;

      const ExactGp model(inputs, outputs, fit_, settings_.centre, *result_.blas);
      const double error =
          LeftOutRows{.rows = held_out,
                      .mean = model.predict(inputs_->select_rows(held_out), 0, std::ssize(held_out)).mean}
              .log_error(*outputs_);
      const double doublings = std::log2(static_cast<double>(all) / static_cast<double>(size));
      const double hoped = error - std::max(previous - error, 0.0) * doublings;
      if (hoped > rival->among(held_out).log_error(*outputs_) + std::log(is_costly() ? 0.6 : 1)) return false;
      previous = error;
    }
    return true;
  }

  /// A likelihood has many maxima, so small fits on the CPU set out from several starts at once.
  [[nodiscard]] GlobalFit best_fit(const Table& inputs, const Table& outputs, bool is_first,
                                   bool is_last) const {
    const std::vector<double>& widths = settings_.input_widths;
    GlobalFit warm = reopened();
    const bool is_enough = !settings_.fits_scales || (is_first && !is_last);
    if (is_first || is_enough) warm = fit_exactly(inputs, outputs, warm, settings_, *result_.blas);
    if (is_enough) return warm;
    std::vector<GlobalFit> fits{warm};
    if (!is_first) fits.push_back(first_guess_);
    if (!warm.weak_inputs(widths).empty()) fits.push_back(warm.with_weak_inputs_restored(widths));
    // Ripples that are much shorter than the first guess look like noise from there.
    if (warm.nugget > 0.05 || warm.strongest(widths) < 0.02) {
      GlobalFit& fine = fits.emplace_back(GlobalFit{.input_scales = widths, .nugget = 1e-3});
      for (double& scale : fine.input_scales) scale *= 0.1 * std::sqrt(static_cast<double>(widths.size()));
    }
    FirstError error;
#pragma omp parallel for schedule(dynamic)
    for (GlobalFit& fit : fits) {
      if (!settings_.fits_nugget) fit.nugget = fit_.nugget;
      error.guard([&] { fit = fit_exactly(inputs, outputs, fit, settings_, *result_.blas); });
    }
    error.rethrow();
    return std::ranges::max(fits, {}, &GlobalFit::likelihood);
  }

  /// Fewer rows may have written off an input, and at a huge scale the likelihood has no slope to bring it
  /// back.
  [[nodiscard]] GlobalFit reopened() const {
    GlobalFit start = fit_;
    for (std::size_t d = 0; settings_.fits_scales && d < start.input_scales.size(); ++d)
      start.input_scales[d] = std::min(start.input_scales[d], 300 * settings_.input_widths[d]);
    return start;
  }

  const Table* inputs_;
  const Table* outputs_;
  const Execution* execution_;
  ExactFitSettings settings_;
  std::vector<Index> order_;  ///< random, but with the validated rows last
  Index validated_;
  GlobalFit fit_;
  GlobalFit first_guess_;
  TrainedExactGp result_;
};

}  // namespace

FoldPredictor TrainedExactGp::fold_predictor(const Table& inputs, const Table& outputs, bool refits) const {
  return [&inputs, &outputs, refits, this](std::span<const Index> kept, std::span<const Index> others) {
    const Table x = inputs.select_rows(kept);
    const Table y = outputs.select_rows(kept);
    const GlobalFit fit = refits ? fit_exactly(x, y, model->fit(), fit_settings, *blas) : model->fit();
    return ExactGp(x, y, fit, fit_settings.centre, *blas)
        .predict(inputs.select_rows(others), 0, std::ssize(others));
  };
}

bool may_choose_exact(const Table& inputs, const EmulatorSettings& settings) {
  // Beyond these it takes several times as long as the local GP.
  constexpr Index most_rows = 10'000;
  constexpr Index most_inputs = 50;
  return settings.method == DesignMethod::automatic && !settings.save_designs && inputs.rows() <= most_rows &&
         inputs.columns() <= most_inputs;
}

std::optional<TrainedExactGp> train_exact_gp(const Table& inputs, const Table& outputs,
                                             const EmulatorSettings& settings,
                                             const std::vector<Index>& validated, const LeftOutRows* rival,
                                             const Execution& execution) {
  return Training(inputs, outputs, settings, validated, execution).run(rival);
}

}  // namespace brink::emulator
