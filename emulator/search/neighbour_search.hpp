// Finding a site's candidates. Like the other steps of a site, it is written once for a Team: a CPU thread
// (cpu/team.hpp), or some GPU threads (the teams in gpu/).
#pragma once

#include <array>
#include <cfloat>

#include "emulator/model.hpp"
#include "emulator/search/neighbour_tree.hpp"

namespace brink::emulator {

/// Walks the tree depth first, nearer boxes first. It collects the rows within the present radius, and
/// whenever it has twice as many as it wants, keeps the nearer half and shrinks the radius to match.
template <class Team>
class NeighbourSearch {
 public:
  static constexpr int fan = TreeView::fan;
  static constexpr int distances_size = TreeView::most_levels * fan;
  BRINK_PORTABLE static Index lists_size(const Model& model) {
    return 4 * Index{model.candidates} + 2 * Index{fan};
  }

  BRINK_PORTABLE NeighbourSearch(Team& team, const Model& model, const TreeView& tree, const Site& site,
                                 double* distances, Ranked* lists)
      : team_(team),
        model_(model),
        tree_(tree),
        site_(site),
        distances_(distances),
        found_(lists),
        spare_(lists + lists_size(model) / 2) {}

  /// Fills the site's pool with the nearest rows, the lower row winning a tie.
  BRINK_PORTABLE void run() {
    int level = tree_.top;
    int group = 0;
    open(level, group);
    while (level <= tree_.top) {
      double* const pending = distances_ + Index{level} * fan;
      const Ranked nearest = level == 0 ? Ranked::nobody() : team_.least(fan, [&](int child) {
        return Ranked{.key = pending[child], .row = child, .slot = 0};
      });
      if (nearest.key <= radius_.key) {
        team_.for_each(1, [&](int) { pending[nearest.row] = HUGE_VAL; });
        group = group * fan + nearest.row;
        open(--level, group);
      } else {
        group /= fan;
        ++level;
      }
    }
    keep_nearest();
    team_.for_each(model_.candidates, [&](int c) { site_.pool[c] = found_[c].row; });
  }

 private:
  BRINK_PORTABLE void open(int level, int group) {
    const double* const start = tree_.groups + tree_.level_start[level];
    const Index offset = Index{group} * model_.dimensions * fan;
    if (level > 0) {
      measure(level, group, [&](int d, int child) {
        const double below = start[2 * (offset + Index{d} * fan) + child] - site_.inputs[d];
        const double above = site_.inputs[d] - start[2 * (offset + Index{d} * fan) + fan + child];
        const double gap = below > above ? below : above;
        return gap > 0 ? gap : 0;
      });
      return;
    }
    measure(0, group,
            [&](int d, int child) { return start[offset + Index{d} * fan + child] - site_.inputs[d]; });
    const int remaining = tree_.level_size[0] - group * fan;
    count_ += team_.copy_if(
        remaining < fan ? remaining : fan,
        [&](int child) {
          return Ranked{.key = distances_[child], .row = tree_.rows[group * fan + child], .slot = 0};
        },
        [&](const Ranked& row) { return row < radius_ && row.row != site_.left_out; }, found_ + count_);
    if (count_ > 2 * model_.candidates) keep_nearest();
  }

  /// Rounding is monotonic, so a box never comes out farther than a row in it.
  template <class Gap>
  BRINK_PORTABLE void measure(int level, int group, const Gap& gap) {
    constexpr int lanes = Team::lanes;
    team_.for_each(fan / lanes, [&](int pack) {
      std::array<double, lanes> sums{};
      for (int d = 0; d < model_.dimensions; ++d) {
        const double weight = model_.weights[d];
        for (int l = 0; l < lanes; ++l)
          extend_distance(sums[l], unfused_product(gap(d, pack * lanes + l), weight));
      }
      for (int l = 0; l < lanes; ++l) {
        const int child = pack * lanes + l;
        distances_[level * fan + child] = group * fan + child < tree_.level_size[level] ? sums[l] : HUGE_VAL;
      }
    });
  }

  /// Quickselect: the undecided rows stay in found_, and those that are in for sure move to spare_.
  BRINK_PORTABLE void keep_nearest() {
    const auto undecided = [&](int i) { return found_[i]; };
    int kept = 0;
    while (kept < model_.candidates) {
      const Ranked pivot = found_[count_ / 2];
      if (kept + team_.count(count_, [&](int i) { return !(pivot < found_[i]); }) <= model_.candidates) {
        kept += team_.copy_if(
            count_, undecided, [&](const Ranked& row) { return !(pivot < row); }, spare_ + kept);
        count_ = team_.copy_if(count_, undecided, [&](const Ranked& row) { return pivot < row; }, found_);
        radius_ = pivot;
      } else {
        count_ = team_.copy_if(count_, undecided, [&](const Ranked& row) { return row < pivot; }, found_);
      }
    }
    Ranked* const emptied = found_;
    found_ = spare_;
    spare_ = emptied;
    count_ = kept;
  }

  Team& team_;
  const Model& model_;
  const TreeView& tree_;
  const Site& site_;
  double* distances_;  ///< squared, of the open group on each level; infinite once visited
  Ranked* found_;
  Ranked* spare_;
  int count_ = 0;
  Ranked radius_{.key = DBL_MAX, .row = 0, .slot = 0};
};

}  // namespace brink::emulator
