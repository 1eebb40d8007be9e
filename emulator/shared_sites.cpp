#include "emulator/shared_sites.hpp"

#include <omp.h>

#include <algorithm>
#include <future>

#include "platform/stopwatch.hpp"

namespace brink::emulator {
namespace {

struct TimedPart {
  SiteResults results;
  double sites_a_second = 0;
};

TimedPart solve_part(const LocalGp& model, SiteRequest request, Index first, Index count) {
  request.sites = request.sites.subspan(first * model.dimensions(), count * model.dimensions());
  const Stopwatch stopwatch;
  SiteResults results = model.solve(request);
  return {std::move(results), static_cast<double>(count) / stopwatch.seconds()};
}

void append_part(SiteResults& all, const SiteResults& part) {
  all.designs.insert(all.designs.end(), part.designs.begin(), part.designs.end());
  all.theta.insert(all.theta.end(), part.theta.begin(), part.theta.end());
  all.mean.insert(all.mean.end(), part.mean.begin(), part.mean.end());
  all.scale.insert(all.scale.end(), part.scale.begin(), part.scale.end());
  all.failed_fits += part.failed_fits;
}

}  // namespace

SiteResults solve_with_helper(const LocalGp& main, const LocalGp& helper, const SiteRequest& request) {
  const Index total = std::ssize(request.sites) / main.dimensions();
  const int threads = std::max(1, omp_get_max_threads() - 1);  // one drives the GPU
  double helpers_share = 0.01;  // low, because a GPU that waits loses far more than a CPU that does
  SiteResults all;
  Index first = 0;
  for (const Index end : {total / 16, total / 4, total}) {
    const auto helped = static_cast<Index>(helpers_share * static_cast<double>(end - first));
    std::future<TimedPart> helping = std::async(std::launch::async, [&] {
      omp_set_num_threads(threads);
      return solve_part(helper, {.sites = request.sites, .wants_designs = request.wants_designs},
                        end - helped, helped);
    });
    SiteRequest own = request;
    own.on_progress = [&](double fraction) {
      if (request.on_progress)
        request.on_progress(std::lerp(first, end, fraction) / static_cast<double>(total));
    };
    const TimedPart mine = solve_part(main, own, first, end - first - helped);
    const TimedPart theirs = helping.get();
    append_part(all, mine.results);
    append_part(all, theirs.results);
    all.sites_of_helper += helped;
    if (helped > 0) helpers_share = theirs.sites_a_second / (theirs.sites_a_second + mine.sites_a_second);
    first = end;
  }
  return all;
}

}  // namespace brink::emulator
