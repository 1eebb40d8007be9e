#include "results/destination.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/grid/hdf5.hpp"
#include "platform/first_error.hpp"

namespace brink::results {

Destination::Destination(io::Path folder, const std::string& command, const FileLedger::Rules& rules,
                         Communicator ranks, Warn warn)
    : folder_(std::move(folder)), ranks_(std::move(ranks)), warn_(std::move(warn)) {
  io::start_hdf5();  // other threads write snapshots and members
  ranks_.on_root([&] {
    lock_.emplace(folder_, warn_);
    ledger_.emplace(folder_, command, rules, warn_);
  });
}

Destination::~Destination() {
  FirstError ignored;  // a destructor can pass on nothing that an observer throws
  ignored.guard([&] {
    try {
      if (ledger_) ledger_->abandon();
    } catch (const std::exception& error) {
      warn(fmt::format("earlier results stay in a subfolder: {}", error.what()));
    }
  });
}

io::Path Destination::file(const io::Path& name) {
  if (ledger_) ledger_->claim(subfolder_ / name);
  return folder_ / subfolder_ / name;
}

void Destination::enter(const io::Path& subfolder) {
  subfolder_ = subfolder;
  std::filesystem::create_directories(folder_ / subfolder);
}

void Destination::commit() {
  if (const std::optional<FileLedger> ledger = std::exchange(ledger_, std::nullopt)) ledger->commit();
}

}  // namespace brink::results
