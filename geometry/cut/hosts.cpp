#include "geometry/cut/hosts.hpp"

#include "platform/in_parallel.hpp"

namespace brink::geometry {
namespace {

using Host = decltype(CellPiece::host);

constexpr Host own_cell = Host::value_type{};
/// A crack with less gas than this in a cell is closed.
constexpr double least_volume = 0.05;
/// A centre this near to a wall is on it.
constexpr double on_wall = 1e-6;
/// A piece lies flat against a neighbour if their contact is this many times its volume.
constexpr double flatness = 1.5;

bool hides_centre(const Contact& contact) {
  return contact.wall != 0 && dot(contact.centre, unit(contact.area)) < on_wall;
}

bool is_behind_a_wall(const CellPiece& piece) {
  return std::ranges::any_of(piece.contacts, hides_centre);
}

/// The way in which those walls face.
Point way_out(const CellPiece& piece) {
  Point sum{};
  for (const Contact& contact : piece.contacts) sum = hides_centre(contact) ? sum - contact.area : sum;
  return length(sum) > 1e-9 ? unit(sum) : Point{};
}

bool touches_centre(const SplitCell& cell, const CellPiece& piece) {
  for (std::size_t n = 0; n < cell.cuts.size(); ++n) {
    const double offset = cell.cuts[n].offset;
    if (std::abs(offset) >= on_wall && (offset < 0) != ((piece.sides >> n & 1) != 0)) return false;
  }
  return true;
}

void keep_central_gas(SplitCell& cell) {
  std::vector<CellPiece*> kept;
  for (CellPiece& piece : cell.pieces) {
    if (!touches_centre(cell, piece)) continue;
    if (piece.owner != 0 || is_behind_a_wall(piece)) return;
    kept.push_back(&piece);
  }
  double volume = 0;
  for (std::size_t n = 0; n < kept.size(); ++n) {
    volume += kept[n]->volume;
    for (const Contact& contact : kept[n]->contacts) {
      if (contact.side != Contact::within || contact.wall != 0) continue;
      CellPiece* const next = &cell.pieces[contact.beyond];
      if (std::ranges::find(kept, next) == kept.end() && !is_behind_a_wall(*next)) kept.push_back(next);
    }
  }
  for (CellPiece* const piece : kept) piece->host = volume >= least_volume ? own_cell : std::nullopt;
}

bool is_stray(const CellPiece& piece) {
  return piece.owner == 0 && !piece.host;
}

bool is_a_host(const SplitCell& cell) {
  return std::ranges::find(cell.pieces, own_cell, &CellPiece::host) != cell.pieces.end();
}

/// The gas at a side of the grid stays there, because only the cells at that side have a boundary.
bool may_go(const SplitBlock& all, const SplitCell& cell, const CellPiece& piece, const Index3& step) {
  return std::ranges::all_of(step, [](Index part) { return std::abs(part) <= 1; }) &&
         std::ranges::none_of(piece.contacts, [&](const Contact& contact) {
           return contact.side != Contact::within && step[contact.side / 2] != 0 &&
                  all.is_past_grid(beside(cell.cell, contact.side), contact.side / 2);
         });
}

struct Adoption {
  double least_flatness;

  [[nodiscard]] Host operator()(const SplitBlock& all, const SplitCell& cell, const CellPiece& piece) const {
    const Block steps{.offset = {-1, -1, -1}, .cells = {3, 3, 3}};
    const Point forward = way_out(piece);
    std::array<double, 27> areas{};
    std::array<double, 27> merits{};
    for (const Contact& contact : piece.contacts) {
      const std::optional<Index3> step = host_beyond(all, cell, contact);
      if (!step || !may_go(all, cell, piece, *step)) continue;
      areas[steps.number(*step)] += length(contact.area);
      merits[steps.number(*step)] += 0.01 * length(contact.area) + std::max(dot(contact.area, forward), 0.0);
    }
    // A low strip stays, so that nothing jumps as a wall's edge enters the cell.
    if (const double own = areas[steps.number({})]; own > 0 && own > (1 - 1e-6) * std::ranges::max(areas))
      return own_cell;
    for (std::size_t n = 0; n < merits.size(); ++n)
      merits[n] = areas[n] < least_flatness * piece.volume ? 0 : merits[n];
    const double best = std::ranges::max(merits);
    if (best == 0) return std::nullopt;
    // Rounding must not decide between equals, as along a diagonal wall.
    const Index3 step =
        steps.cell(std::ranges::find_if(merits, [&](double merit) { return merit > (1 - 1e-6) * best; }) -
                   merits.begin());
    return Host::value_type{static_cast<std::int8_t>(step[0]), static_cast<std::int8_t>(step[1]),
                            static_cast<std::int8_t>(step[2])};
  }
};

/// Gives a cell without gas its largest stray piece.
struct Promotion {
  bool yields;  ///< to a larger one that it lies flat against, as where a slot straddles two rows

  [[nodiscard]] Host operator()(const SplitBlock& all, const SplitCell& cell, const CellPiece& piece) const {
    const auto largest = std::ranges::max_element(
        cell.pieces, {}, [](const CellPiece& other) { return is_stray(other) ? other.volume : 0; });
    if (is_a_host(cell) || &*largest != &piece || piece.volume < least_volume) return std::nullopt;
    const auto is_outdone = [&](const Contact& contact) {
      const SplitCell* const next = all.split_at(beside(cell.cell, contact.side));
      if (contact.wall != 0 || next == nullptr || next == &cell || is_a_host(*next)) return false;
      const CellPiece& other = next->pieces[contact.beyond];
      return is_stray(other) && length(contact.area) >= flatness * piece.volume &&
             other.volume > piece.volume + (contact.side % 2 == 0 ? -1e-6 : 1e-6);
    };
    return yields && std::ranges::any_of(piece.contacts, is_outdone) ? std::nullopt : own_cell;
  }
};

struct Stray {
  const SplitCell* cell;
  CellPiece* piece;
};

/// All choose from what the last round left, so their order does not matter.
template <class Rule>
void settle(const SplitBlock& all, std::vector<Stray>& strays, const Rule& rule) {
  std::vector<Host> hosts(strays.size());
  in_parallel(
      std::ssize(strays), [&](Index n) { hosts[n] = rule(all, *strays[n].cell, *strays[n].piece); }, 512);
  for (std::size_t n = 0; n < strays.size(); ++n) strays[n].piece->host = hosts[n];
  std::erase_if(strays, [](const Stray& stray) { return stray.piece->host.has_value(); });
}

}  // namespace

std::optional<Index3> host_beyond(const SplitBlock& all, const SplitCell& cell, const Contact& contact) {
  if (contact.wall != 0) return std::nullopt;
  const Index3 step = beside({}, contact.side);
  const SplitCell* const next = all.split_at(beside(cell.cell, contact.side));
  if (next == nullptr) return step;
  const Host& host = next->pieces[contact.beyond].host;
  if (!host) return std::nullopt;
  return Index3{step[0] + (*host)[0], step[1] + (*host)[1], step[2] + (*host)[2]};
}

void choose_hosts(SplitBlock& all) {
  in_parallel(std::ssize(all.split_cells), [&](Index n) { keep_central_gas(all.split_cells[n]); }, 512);
  std::vector<Stray> strays;
  for (SplitCell& cell : all.split_cells) {
    for (CellPiece& piece : cell.pieces) {
      if (is_stray(piece)) strays.push_back({&cell, &piece});
    }
  }
  // Each round but the second promotion looks a cell farther.
  for (int round = 0; round < 3; ++round) settle(all, strays, Adoption{flatness});
  settle(all, strays, Promotion{.yields = true});
  settle(all, strays, Adoption{flatness});
  settle(all, strays, Promotion{.yields = false});
  for (int round = 0; round < 2; ++round) settle(all, strays, Adoption{0});
}

}  // namespace brink::geometry
