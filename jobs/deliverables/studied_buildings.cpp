#include "jobs/deliverables/studied_buildings.hpp"

#include <algorithm>
#include <cmath>

#include "study/by_solids.hpp"

namespace brink::jobs {
namespace {

using Lists = study::SiteGroups::Lists;

std::shared_ptr<const solver::WallMap> walls_of(Problem problem, const CaseBuildings& buildings) {
  problem.buildings = buildings.watched;
  return solver::WallMap::of(problem, problem.grid.whole());
}

/// Gives the buildings of one case after another their rows.
class BuildingRows {
 public:
  explicit BuildingRows(std::vector<NamedBuilding>& named) : named_(&named) {}

  /// The numbers of the cells beside each.
  std::shared_ptr<Lists> add(const Grid& grid, const CaseBuildings& buildings, const solver::WallMap* walls) {
    Lists own(buildings.named.size());
    for (std::size_t n = 0; walls != nullptr && n < walls->pieces.size(); ++n) {
      std::vector<Index>& list = own[buildings.watched->facades.building_of(walls->pieces[n].facade)];
      const Index cell = grid.whole().number(walls->cells[walls->pieces[n].cell]);
      if (list.empty() || list.back() != cell) list.push_back(cell);
    }
    Lists& lists = *all.emplace_back(std::make_shared<Lists>());
    for (std::size_t n = 0; n < own.size(); ++n) {
      const NamedBuilding& building = buildings.named[n];
      if (own[n].empty() && building.is_cut_off) continue;
      const auto [row, is_new] = rows_.emplace(building.key(), named_->size());
      if (is_new) named_->push_back(building);
      lists.resize(named_->size());
      lists[row->second] = std::move(own[n]);
    }
    return all.back();
  }

  std::vector<std::shared_ptr<Lists>> all;

 private:
  std::vector<NamedBuilding>* named_;
  std::map<std::pair<std::string, std::string>, std::size_t> rows_;
};

}  // namespace

StudiedBuildings StudiedBuildings::of(const Case& site, const MemberCases& cases, const StudyPlan& plan) {
  if (!site.has_plan() || site.layout.listed.empty() || plan.limits.empty()) return {};
  const Grid& grid = site.problem.grid;
  StudiedBuildings found{.nominal = buildings_of(site)};
  found.nominal_walls = walls_of(site.problem, found.nominal);
  BuildingRows rows(found.named);
  const std::shared_ptr<Lists> nominal = rows.add(grid, found.nominal, found.nominal_walls.get());
  study::BySolids<std::shared_ptr<Lists>> known;
  for (const Member& member : study::plan_ensemble(plan.settings).members) {
    auto& own = found.groups.of_member.emplace_back(nominal);
    if (!cases.solids_vary()) continue;
    study::for_member(member, plan.settings, [&] {
      const Case other = cases.case_at(member.parameters);
      if (other.problem.grid != grid) return;  // which is refused later
      own = known.result(other.problem.solids, [&] {
        const CaseBuildings buildings = buildings_of(other);
        return rows.add(grid, buildings, walls_of(other.problem, buildings).get());
      });
    });
  }
  found.groups.count = std::ssize(found.named);
  const auto for_each_cell = [&](const auto& visit) {
    for (const std::shared_ptr<Lists>& lists : rows.all) {
      for (std::vector<Index>& list : *lists) std::ranges::for_each(list, visit);
    }
  };
  std::vector<bool> is_beside(grid.size());
  for_each_cell([&](Index cell) { is_beside[cell] = true; });
  for (Index cell = 0; cell < grid.size(); ++cell) {
    if (is_beside[cell]) found.cells.push_back(cell);
  }
  for_each_cell(
      [&](Index& cell) { cell = std::ranges::lower_bound(found.cells, cell) - found.cells.begin(); });
  return found;
}

std::vector<double> StudiedBuildings::least_on_each(
    const std::function<double(const MapPoint&)>& measure) const {
  std::vector<double> of_nominal(nominal.named.size(), NAN);
  for (std::size_t n = 0; nominal_walls && n < nominal_walls->pieces.size(); ++n) {
    const solver::WallMap::Piece& piece = nominal_walls->pieces[n];
    double& least = of_nominal[nominal.watched->facades.building_of(piece.facade)];
    least = std::fmin(least, measure({piece.centre[0], piece.centre[1]}));
  }
  // The nominal ones come first, in their order, but for any that the grid does not reach.
  std::vector<double> rows;
  for (std::size_t n = 0; n < of_nominal.size() && rows.size() < named.size(); ++n) {
    if (nominal.named[n].key() == named[rows.size()].key()) rows.push_back(of_nominal[n]);
  }
  rows.resize(named.size(), NAN);
  return rows;
}

std::vector<double> StudiedBuildings::on_nominal_walls(const Grid& grid,
                                                       std::span<const double> values) const {
  std::vector<double> own;
  own.reserve(nominal_walls->cells.size());
  for (const Index3& cell : nominal_walls->cells)
    own.push_back(values[std::ranges::lower_bound(cells, grid.whole().number(cell)) - cells.begin()]);
  return own;
}

}  // namespace brink::jobs
