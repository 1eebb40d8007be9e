#include "results/destination.hpp"

#include <fmt/core.h>

#include <utility>

#include "platform/first_error.hpp"

namespace brink::results {

Destination::Destination(io::Path folder, const std::string& command, const FileLedger::Rules& rules,
                         Communicator ranks, jobs::Warn warn)
    : folder_(std::move(folder)), ranks_(std::move(ranks)), warn_(std::move(warn)) {
  ranks_.on_root([&] { ledger_.emplace(folder_, command, rules); });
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
  if (const io::Path renamed = ledger_ ? ledger_->claim(name) : io::Path(); !renamed.empty())
    warn(fmt::format("{} was there already and is not Brink's, so it is now {}", name.string(),
                     renamed.string()));
  return folder_ / name;
}

void Destination::commit() {
  if (const std::optional<FileLedger> ledger = std::exchange(ledger_, std::nullopt)) ledger->commit();
}

}  // namespace brink::results
