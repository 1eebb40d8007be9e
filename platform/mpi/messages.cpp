#include "platform/mpi/messages.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <list>

namespace brink {
namespace {

constexpr int fetch_tag = 100;

void copy_shared_cells(const Field& from, Field& to) {
  const Block shared = from.block.overlap(to.block);
  for (Index first = 0; first < shared.size(); first += shared.cells[0]) {
    const Index3 cell = shared.cell(first);
    std::copy_n(&from.values[from.block.number(cell)], shared.cells[0], &to.values[to.block.number(cell)]);
  }
}

}  // namespace

void Messages::send(std::span<const double> values, int to, int tag) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, to, tag,
            MPI_Comm_f2c(ranks_.handle()), &request);
  requests_.push_back(MPI_Request_c2f(request));
}

void Messages::receive(std::span<double> values, int from, int tag) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(values.data(), static_cast<int>(values.size()), MPI_DOUBLE, from, tag,
            MPI_Comm_f2c(ranks_.handle()), &request);
  requests_.push_back(MPI_Request_c2f(request));
}

void Messages::wait() {
  for (const int handle : requests_) {
    MPI_Request request = MPI_Request_f2c(handle);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  requests_.clear();
}

Field fetch(const Field& part, const Block& wanted, const Communicator& ranks) {
  const std::vector<Block> held_by = gather_blocks(part.block, ranks);
  const std::vector<Block> wanted_by = gather_blocks(wanted, ranks);
  Messages messages(ranks);
  std::list<Field> outgoing;
  std::list<Field> incoming;
  for (int other = 0; other < ranks.size(); ++other) {
    if (other == ranks.rank()) continue;
    if (const Block block = held_by[other].overlap(wanted); block.size() > 0) {
      messages.receive(incoming.emplace_back(Field::zeros(part.grid, block)).values, other, fetch_tag);
    }
    if (const Block block = part.block.overlap(wanted_by[other]); block.size() > 0) {
      copy_shared_cells(part, outgoing.emplace_back(Field::zeros(part.grid, block)));
      messages.send(outgoing.back().values, other, fetch_tag);
    }
  }
  Field result = Field::zeros(part.grid, wanted);
  copy_shared_cells(part, result);
  messages.wait();
  for (const Field& piece : incoming) copy_shared_cells(piece, result);
  return result;
}

std::string concatenate_text(const std::string& text, const Communicator& ranks) {
  const std::vector<double> letters = ranks.concatenate(std::vector<double>(text.begin(), text.end()));
  return {letters.begin(), letters.end()};
}

std::vector<double> from_root(std::span<const double> values, const Communicator& ranks) {
  return ranks.concatenate(ranks.is_root() ? values : std::span<const double>());
}

std::vector<std::string> from_root(std::vector<std::string> texts, const Communicator& ranks) {
  if (!ranks.is_root()) texts.clear();
  texts.resize(static_cast<std::size_t>(ranks.max(static_cast<double>(texts.size()))));
  for (std::string& text : texts) text = concatenate_text(text, ranks);
  return texts;
}

std::vector<Block> gather_blocks(const Block& block, const Communicator& ranks) {
  const std::vector<Index> offsets = ranks.gather(block.offset);
  const std::vector<Index> cells = ranks.gather(block.cells);
  std::vector<Block> blocks(ranks.size());
  for (std::size_t rank = 0; rank < blocks.size(); ++rank) {
    std::copy_n(&offsets[3 * rank], 3, blocks[rank].offset.begin());
    std::copy_n(&cells[3 * rank], 3, blocks[rank].cells.begin());
  }
  return blocks;
}

}  // namespace brink
