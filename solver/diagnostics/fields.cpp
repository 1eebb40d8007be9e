#include "solver/diagnostics/fields.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "brink/errors.hpp"
#include "platform/device/buffer.hpp"
#include "platform/device/loops.hpp"
#include "solver/diagnostics/field_loops.hpp"
#include "solver/problem.hpp"

namespace brink::solver {
namespace {

/// A GPU goes through a slab at a time, so that it needs little room beside the state.
template <class Body>
Field read_with(Body body, const Grid& grid, const Subdomain& subdomain, Queue& queue) {
  constexpr Index slab_size = Index{1} << 22;
  const Layout& layout = subdomain.layout;
  const Index length = layout.cells[0];
  const bool is_apart = queue.device() == Device::gpu;
  const Index rows = is_apart ? std::clamp<Index>(slab_size / length, 1, layout.rows()) : layout.rows();
  const Buffer<double> slab(queue, is_apart ? rows * length : 0);
  Field field = Field::zeros(grid, subdomain.block);
  for (Index first = 0; first < layout.rows(); first += rows) {
    const Index count = std::min(rows, layout.rows() - first);
    const std::span values = std::span(field.values).subspan(first * length, count * length);
    body.slab = {.layout = layout, .first_row = first, .values = is_apart ? slab.data() : values.data()};
    for_each_entry(queue, length, count, body);
    if (is_apart) slab.read(values);
  }
  return field;
}

ReadDerivative derivative_of(Quantity quantity, const Problem& problem, const Subdomain& subdomain,
                             const double* state) {
  ReadDerivative body{.state = state,
                      .quantity = quantity,
                      .offset = subdomain.block.offset,
                      .grid_cells = problem.grid.cells};
  for (int axis = 0; axis < problem.grid.dimensions; ++axis) {
    body.spacing[axis] = problem.grid.spacing(axis);
    body.is_periodic[axis] = is_periodic(problem, axis);
  }
  return body;
}

}  // namespace

Field interior_of(const Grid& grid, const Subdomain& subdomain, const double* array, Queue& queue) {
  return read_with(ReadArray{.array = array}, grid, subdomain, queue);
}

Field derive(Quantity quantity, const Problem& problem, const Subdomain& subdomain, const double* state,
             Queue& queue) {
  // Without a default, the compiler names any quantity that is missing here.
  switch (quantity) {
    case Quantity::rho: return interior_of(problem.grid, subdomain, state, queue);
    case Quantity::u:
    case Quantity::v:
    case Quantity::w:
    case Quantity::p:
    case Quantity::mach:
    case Quantity::temperature:
      return with_dimensions(problem.grid.dimensions, [&]<int Dim>() {
        return read_with(ReadPointwise<Dim>{.state = state, .gas = problem.gas, .quantity = quantity},
                         problem.grid, subdomain, queue);
      });
    case Quantity::vorticity:
    case Quantity::schlieren:
      return read_with(derivative_of(quantity, problem, subdomain, state), problem.grid, subdomain, queue);
    case Quantity::peak_p:
    case Quantity::peak_rho:
    case Quantity::peak_mach: break;
  }
  throw InputError(
      fmt::format("quantity number {} cannot be derived from a state", static_cast<int>(quantity)));
}

}  // namespace brink::solver
