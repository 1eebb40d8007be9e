#include "io/grid/checksum.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace brink::io {
namespace {

/// SplitMix64's output for that seed and position (Steele, Lea and Flood 2014).
std::uint64_t split_mix(std::uint64_t seed, std::uint64_t position) {
  std::uint64_t bits = seed + 0x9e3779b97f4a7c15 * (position + 1);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace

std::uint64_t checksum_of(const Grid& grid, const Block& block, std::span<const double> values) {
  std::uint64_t sum = 0;
  const Index length = block.cells[0];
#pragma omp parallel for reduction(+ : sum) if (block.size() > 1'000'000)
  for (Index first = 0; first < block.size(); first += length) {
    const Index number = grid.whole().number(block.cell(first));
    for (Index x = 0; x < length; ++x)
      sum += split_mix(std::bit_cast<std::uint64_t>(values[first + x]), number + x);
  }
  return sum;
}

std::uint64_t add_checksums(std::uint64_t own, const Communicator& ranks) {
  const std::vector<Index> all = ranks.gather(std::array{std::bit_cast<Index>(own)});
  std::uint64_t sum = 0;
  for (const Index part : all) sum += std::bit_cast<std::uint64_t>(part);
  return sum;
}

}  // namespace brink::io
