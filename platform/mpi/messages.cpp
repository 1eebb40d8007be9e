#include "platform/mpi/messages.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>

namespace brink {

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
