#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "brink/communicator.hpp"
#include "brink/field.hpp"

namespace brink {

/// Transfers between ranks that go on in the background. Their host memory is in use until wait() returns.
class Messages {
 public:
  explicit Messages(Communicator ranks) : ranks_(std::move(ranks)) {}

  void send(std::span<const double> values, int to, int tag);
  void receive(std::span<double> values, int from, int tag);
  void wait();

 private:
  Communicator ranks_;
  std::vector<int> requests_;
};

/// Every rank's text, in order of rank. Collective.
std::string concatenate_text(const std::string& text, const Communicator& ranks);

/// The root's values, whatever the others give. Collective.
std::vector<double> from_root(std::span<const double> values, const Communicator& ranks);
std::vector<std::string> from_root(std::vector<std::string> texts, const Communicator& ranks);

/// Every rank's block, in order of rank. Collective.
std::vector<Block> gather_blocks(const Block& block, const Communicator& ranks);

}  // namespace brink
