#pragma once

#include "solver/boundary/far_field.hpp"
#include "solver/boundary/halo_loops.hpp"

namespace brink::solver {

/// The interior cells at a side.
BRINK_PORTABLE Block cells_at(const Layout& layout, Index side) {
  const Index axis = side / 2;
  return {.offset = replaced({}, axis, side % 2 == 0 ? 0 : along(layout.cells, axis) - 1),
          .cells = replaced(layout.cells, axis, 1)};
}

/// A loop body that fills the halo behind each cell of an open side, or of one of given pressure. It is apart
/// from ApplyBoundaries, which its registers would slow.
struct FillFarField {
  States states;
  Disturbances disturbances;
  WallView walls;
  double gamma;
  int stage;
  std::array<SideRule, 6> rules;
  Numbers incoming_waves;  ///< a copy for even steps and one for odd, if there are any

  BRINK_PORTABLE void operator()(Index n, Index column) const {
    const auto side = static_cast<int>(column);
    const Block face = cells_at(states.layout, side);
    if (rules[side].table == nullptr || n >= face.size()) return;
    const Index3 within = face.cell(n);
    const double kind =
        rules[side].table[states.layout.beyond(side).number(moved(within, side / 2, outward(side)))];
    const Numbers state = states.input_of(stage);
    if (kind == static_cast<int>(BoundaryKind::open)) fill_open(side, within, state);
    if (kind == static_cast<int>(BoundaryKind::pressure)) fill_at_pressure(side, within, state);
  }

  [[nodiscard]] BRINK_PORTABLE SideFrame frame_of(int side) const {
    return {states.layout.dimensions, side / 2, static_cast<double>(outward(side)), gamma};
  }

  /// All layers at once, because they share the work.
  BRINK_PORTABLE void fill_open(int side, const Index3& within, const Numbers& state) const {
    const Layout& layout = states.layout;
    const Block halo = layout.beyond(side);
    const Index own = layout.place(within);
    const Index step = outward(side) * along(layout.stride, side / 2);
    const double* const ambient =
        rules[side].table + halo.size() + halo.number(moved(within, side / 2, outward(side)));
    const Index ambient_step = outward(side) * halo.number(moved(halo.offset, side / 2, 1));
    const double incoming =
        incoming_waves.exist() ? incoming_waves[(states.clock->step + 1) % 2 * layout.size + own] : 0;
    bool is_uniform = true;
    bool is_ambient = incoming == 0;
    unrolled<most_variables>([&]<int V>() {
      if (V >= layout.variables()) return;
      is_uniform &= ambient[V * halo.size()] == ambient[V * halo.size() + 2 * ambient_step];
      is_ambient &= ambient[V * halo.size()] == state[V * layout.size + own];
    });

    const SideFrame frame = frame_of(side);
    const auto ambient_at = [&](Index layer) {
      return frame.load(ambient + layer * ambient_step, halo.size());
    };
    const SideGas here =
        is_uniform ? ambient_at(0) : extrapolated(ambient_at(2), ambient_at(1), ambient_at(0));
    const SideGas last = frame.load(state + own, layout.size);
    const SideGas beyond =
        is_ambient ? here : beyond_open_side(last, here, passive(incoming, last, here, gamma), gamma);
    const double slope =
        along(layout.cells, side / 2) < 2 || is_ambient || walls.kind(own).is_walled(side ^ 1)
            ? 0
            : outgoing_slope(frame.load(state + (own - step), layout.size), last,
                             is_uniform ? 0 : here.p - extrapolated(ambient_at(1), ambient_at(0), here).p,
                             gamma) *
                  smaller(1.0, beyond.p * reciprocal(last.p));
    for (Index layer = 0; layer < layout.halo; ++layer) {
      const Numbers to = state + own + (layer + 1) * step;
      if (is_ambient) {
        copy_cell(layout, ambient + layer * ambient_step, halo.size(), to, -1);
      } else {
        const SideGas gas = with_outgoing_sound(beyond, static_cast<double>(layer + 1) * slope, gamma);
        frame.store(to, layout.size, is_uniform ? gas : carried(gas, here, ambient_at(layer)));
      }
    }
    if (disturbances.are_tracked() && !(is_ambient && is_uniform) && !walls.is_solid(own))
      disturbances.mark(within);
  }

  BRINK_PORTABLE void fill_at_pressure(int side, const Index3& within, const Numbers& state) const {
    const Layout& layout = states.layout;
    const Block halo = layout.beyond(side);
    const SideFrame frame = frame_of(side);
    const Numbers own = state + layout.place(within);
    const SideGas inside = frame.load(own, layout.size);
    for (Index depth = 1; depth <= layout.halo; ++depth) {
      const Index3 cell = moved(within, side / 2, depth * outward(side));
      const double p = rules[side].table[halo.size() + halo.number(cell)];
      if (inside.p == p || leaves_supersonically(inside, gamma)) {
        copy_cell(layout, own, layout.size, state + layout.place(cell), -1);
      } else {
        frame.store(state + layout.place(cell), layout.size, brought_to(inside, p, 1, gamma));
      }
      mark_contrast(layout, disturbances, state, within, layout.place(cell));
    }
  }
};

}  // namespace brink::solver
