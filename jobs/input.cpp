#include "jobs/input.hpp"

#include "io/sha256.hpp"
#include "platform/mpi/messages.hpp"

namespace brink::jobs {
namespace {

/// A job may read only a small window of a larger file, and must not then take the time to read it all.
constexpr std::uintmax_t most_hashed_bytes = 1'000'000'000;

void add_column(io::Sha256& digest, const std::string& name, const Column& column) {
  digest.add(name + '\0');
  digest.add(column.numbers);
  for (const std::string& text : column.text) digest.add(text + '\0');
}

io::Sha256 digest_of(const Attachment& attachment) {
  io::Sha256 digest;
  for (const auto& [name, column] : attachment.table) add_column(digest, name, column);
  for (const auto& [name, array] : attachment.dataset.arrays) {
    add_column(digest, name, array.values);
    digest.add(to_json(Tree::list({array.dimensions, array.shape, array.attributes})));
  }
  for (const auto& [name, field] : attachment.fields) {
    const Grid& grid = field.grid;
    digest.add(fmt::format("{} {} {} {}", name, grid.cells[0], grid.cells[1], grid.cells[2]));
    for (const std::span<const double> numbers :
         std::initializer_list<std::span<const double>>{grid.lower, grid.upper, field.values})
      digest.add(numbers);
  }
  for (const auto& [name, value] : attachment.parameters) add_column(digest, name, {.numbers = {value}});
  return digest;
}

}  // namespace

Tree identify_inputs(const std::vector<io::Path>& files, const Attachments& attachments,
                     const Communicator& ranks) {
  io::Words facts;  // three for each input
  ranks.on_root([&] {
    for (const io::Path& file : files) {
      if (!std::filesystem::is_regular_file(file)) continue;  // a pipe cannot be read twice
      const std::uintmax_t bytes = std::filesystem::file_size(file);
      facts.insert(facts.end(), {file.string(), std::to_string(bytes),
                                 bytes <= most_hashed_bytes ? io::Sha256::of_file(file).finish() : ""});
    }
    for (const auto& [name, attachment] : attachments) {
      io::Sha256 digest = digest_of(*attachment);
      facts.insert(facts.end(), {name, std::to_string(digest.bytes()), digest.finish()});
    }
  });
  facts = from_root(std::move(facts), ranks);
  Tree inputs = Tree::list();
  for (std::size_t n = 0; n < facts.size(); n += 3) {
    inputs.push_back({{"name", facts[n]},
                      {"bytes", std::stoll(facts[n + 1])},
                      {"sha256", facts[n + 2].empty() ? Tree() : Tree(facts[n + 2])}});
  }
  return inputs;
}

}  // namespace brink::jobs
