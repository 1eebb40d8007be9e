#include "solver/parallel/halo_exchange.hpp"

#include "platform/device/loops.hpp"
#include "platform/mpi/message_memory.hpp"
#include "solver/boundary/halo_loops.hpp"

namespace brink::solver {

HaloExchange::HaloExchange(const Subdomain& subdomain, const Communicator& ranks, Queue& queue)
    : neighbours_(subdomain.neighbours), messages_(ranks), main_queue_(&queue) {
  const Layout& layout = subdomain.layout;
  std::array<std::size_t, 6> lengths{};
  std::size_t total = 0;
  for (int side = 0; side < layout.sides(); ++side) {
    if (neighbours_[side] != no_neighbour) lengths[side] = layout.variables() * layout.beyond(side).size();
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

void HaloExchange::start(const System& system, int stage) {
  if (!copy_queue_) return;
  copy_queue_->follow(*main_queue_);
  copy_messages(system, stage, true);
  copy_queue_->wait();
  // A message's tag is the side that it leaves by, because one rank can be the neighbour on both.
  for (int side = 0; side < system.layout.sides(); ++side) {
    if (neighbours_[side] == no_neighbour) continue;
    messages_.receive(incoming_[side], neighbours_[side], side ^ 1);
    messages_.send(outgoing_[side], neighbours_[side], side);
  }
}

void HaloExchange::finish(const System& system, int stage) {
  if (!copy_queue_) return;
  messages_.wait();
  copy_messages(system, stage, false);
  main_queue_->follow(*copy_queue_);
}

void HaloExchange::copy_messages(const System& system, int stage, bool outgoing) {
  CopyMessages body{.system = system, .stage = stage, .outgoing = outgoing, .messages = {}};
  for (int side = 0; side < system.layout.sides(); ++side) {
    if (neighbours_[side] != no_neighbour)
      body.messages[side] = (outgoing ? outgoing_ : incoming_)[side].data();
  }
  for_each_entry(*copy_queue_, system.layout.largest_layer(), system.layout.sides(), body);
}

}  // namespace brink::solver
