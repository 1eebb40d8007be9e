#include "solver/diagnostics/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "platform/device/loops.hpp"
#include "platform/require.hpp"
#include "solver/diagnostics/field_loops.hpp"
#include "solver/problem.hpp"
#include "solver/state/equations.hpp"

namespace brink::solver {
namespace {

/// A GPU goes through a slab at a time, so that it needs little room beside the state.
template <class Body>
Field read_with(Body body, const FieldReader& reader) {
  constexpr Index slab_size = Index{1} << 22;
  const Domain& domain = *reader.domain;
  Queue& queue = domain.queue();
  const Index length = reader.block.cells[0];
  const Index all_rows = reader.block.cells[1] * reader.block.cells[2];
  const Index skipped = domain.subdomain.in_block(reader.block.offset)[2] * reader.block.cells[1];
  const bool is_apart = queue.device() == Device::gpu;
  const Index rows = is_apart ? std::min(std::max<Index>(slab_size / length, 1), all_rows) : all_rows;
  const Buffer<double> slab(queue, is_apart ? rows * length : 0);
  Field field = Field::zeros(domain.problem.grid, reader.block);
  for (Index first = 0; first < all_rows; first += rows) {
    const Index count = std::min(rows, all_rows - first);
    const std::span values = std::span(field.values).subspan(first * length, count * length);
    body.slab = {.layout = domain.layout(),
                 .first_row = skipped + first,
                 .values = is_apart ? slab.data() : values.data()};
    for_each_entry(queue, length, count, body);
    if (is_apart) slab.read(values);
  }
  return field;
}

Field derivative(Quantity quantity, const FieldReader& reader) {
  const Problem& problem = reader.domain->problem;
  ReadDerivative body{.state = reader.state,
                      .quantity = quantity,
                      .offset = reader.domain->subdomain.block.offset,
                      .grid_cells = problem.grid.cells};
  for (int axis = 0; axis < problem.grid.dimensions; ++axis) {
    body.spacing[axis] = problem.grid.spacing(axis);
    body.is_periodic[axis] = is_periodic(problem, axis);
  }
  return read_with(body, reader);
}

Field pointwise(Quantity quantity, const FieldReader& reader) {
  const Medium& medium = reader.domain->medium;
  return with_equations(reader.domain->layout(), medium, [&]<class Eq>(const Eq& equations) {
    return read_with(
        ReadPointwise<Eq>{.state = reader.state, .pointwise = {equations, medium}, .quantity = quantity},
        reader);
  });
}

Field remembered(Quantity quantity, const FieldReader& reader) {
  require(reader.memories->has(quantity),
          "a peak, or any field that depends on earlier steps, must be listed in Problem::wanted before it "
          "can be read");
  return reader.interior(reader.memories->array(quantity, reader.step));
}

Field reference_field(const FieldReader& reader) {
  const ReferencePressure kept = reader.memories->reference();
  if (kept.values.exist() && !kept.is_uniform) return reader.interior(kept.values);
  Field p = Field::zeros(reader.domain->problem.grid, reader.block);
  if (kept.values.exist()) {
    alignas(double) std::array<std::byte, sizeof(double)> room{};
    reader.domain->queue().copy(room.data(), kept.values.first, kept.values.bytes(1));
    std::ranges::fill(p.values, Numbers{room.data(), kept.values.is_single}[0]);
  } else {
    reference_state(reader.domain->problem).p(p, 0);
  }
  return p;
}

template <class Combine>
Field combined(Field first, const Field& second, Combine combine) {
  std::ranges::transform(first.values, second.values, first.values.begin(), combine);
  return first;
}

Field field_of_gas(Quantity quantity, const FieldReader& reader) {
  using enum Quantity;
  switch (quantity) {
    case rho: return reader.interior(reader.state);
    case u:
    case v:
    case w:
    case p:
    case mach:
    case unburnt:
    case share_1:
    case share_2:
    case share_3:
    case share_4:
    case temperature: return pointwise(quantity, reader);
    case vorticity:
    case schlieren: return derivative(quantity, reader);
    case overpressure: return combined(pointwise(p, reader), reference_field(reader), std::minus());
    case arrival:
      return combined(remembered(arrival, reader), remembered(front_overpressure, reader), arrival_of);
    case duration:
      return combined(remembered(positive_until, reader), field_of_gas(arrival, reader), duration_of);
    case solid: return Field::zeros(reader.domain->problem.grid, reader.block);
    default: break;
  }
  if (has_memory(quantity)) return remembered(quantity, reader);
  throw InputError(
      fmt::format("quantity number {} cannot be derived from a state", static_cast<int>(quantity)));
}

}  // namespace

Field FieldReader::interior(Numbers array) const {
  return read_with(ReadArray{.array = array}, *this);
}

Field FieldReader::field(Quantity quantity) const {
  Field found = field_of_gas(quantity, *this);
  domain->solids.fill_solid_cells(found, quantity == Quantity::solid ? 1 : NAN);
  return found;
}

}  // namespace brink::solver
