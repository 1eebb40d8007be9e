#include "solver/boundary/halo_exchange.hpp"

#include "platform/device/loops.hpp"
#include "platform/mpi/message_memory.hpp"
#include "solver/boundary/halo_loops.hpp"

namespace brink::solver {

HaloExchange::HaloExchange(const Subdomain& subdomain, const States& states, const Disturbances& disturbances,
                           bool with_corners, const Communicator& ranks, Queue& queue)
    : states_(states),
      disturbances_(disturbances),
      neighbours_(subdomain.neighbours),
      with_corners_(with_corners),
      messages_(ranks),
      main_queue_(&queue) {
  const Layout& layout = subdomain.layout;
  std::array<std::size_t, 6> lengths{};
  std::size_t total = 0;
  for (int side = 0; side < layout.sides(); ++side) {
    if (neighbours_[side] != no_neighbour)
      lengths[side] = divide_up<Index>(
          states.even.bytes(layout.variables() * message_cells(layout, side, true).size()), sizeof(double));
    total += 2 * lengths[side];
  }
  if (total == 0) return;

  copy_queue_ = make_queue(queue.device(), Priority::urgent);
  staging_ = allocate_for_messages(queue, total * sizeof(double));
  auto* next = static_cast<double*>(staging_.get());
  for (int side = 0; side < layout.sides(); ++side) {
    outgoing_[side] = {next, lengths[side]};
    incoming_[side] = {next + lengths[side], lengths[side]};
    next += 2 * lengths[side];
  }
}

Block HaloExchange::message_cells(const Layout& layout, int side, bool outgoing) const {
  Block layer = outgoing ? layout.within(side) : layout.beyond(side);
  for (int earlier = 0; with_corners_ && earlier < side - side % 2; ++earlier) {
    if (neighbours_[earlier] == no_neighbour) continue;
    layer.offset[earlier / 2] -= earlier % 2 == 0 ? layout.halo : 0;
    layer.cells[earlier / 2] += layout.halo;
  }
  return layer;
}

void HaloExchange::start(int stage) {
  if (!copy_queue_) return;
  copy_queue_->follow(*main_queue_);
  send(stage, 0);
}

void HaloExchange::finish(int stage) {
  if (!copy_queue_) return;
  for (int round = 0; round < rounds(); ++round) {
    if (round > 0) send(stage, round);
    messages_.wait();
    copy_messages(stage, round, false);
  }
  main_queue_->follow(*copy_queue_);
}

void HaloExchange::send(int stage, int round) {
  copy_messages(stage, round, true);
  copy_queue_->wait();
  // A message's tag is the side that it leaves by, because one rank can be the neighbour on both.
  for (int side = 0; side < states_.layout.sides(); ++side) {
    if (!is_in_round(side, round)) continue;
    messages_.receive(incoming_[side], neighbours_[side], side ^ 1);
    messages_.send(outgoing_[side], neighbours_[side], side);
  }
}

void HaloExchange::copy_messages(int stage, int round, bool outgoing) {
  CopyMessages body{.states = states_,
                    .disturbances = disturbances_,
                    .stage = stage,
                    .outgoing = outgoing,
                    .messages = {},
                    .layers = {}};
  Index longest = 0;
  for (int side = 0; side < states_.layout.sides(); ++side) {
    if (!is_in_round(side, round)) continue;
    body.messages[side] = {(outgoing ? outgoing_ : incoming_)[side].data(), states_.layout.is_single};
    body.layers[side] = message_cells(states_.layout, side, outgoing);
    longest = std::max(longest, body.layers[side].size());
  }
  for_each_entry(*copy_queue_, longest, states_.layout.sides(), body);
}

}  // namespace brink::solver
