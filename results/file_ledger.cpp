#include "results/file_ledger.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace brink::results {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view list_prefix = ".brink-";

/// Without any name that would lead out of the folder.
std::set<io::Path> read_list(const io::Path& path) {
  std::set<io::Path> names;
  std::ifstream list(path);
  for (std::string line; std::getline(list, line);) {
    const io::Path name = io::Path(line).lexically_normal();
    if (!line.empty() && name.is_relative() && *name.begin() != ".." && *name.begin() != ".")
      names.insert(name);
  }
  return names;
}

void write_list(const io::Path& path, const std::set<io::Path>& names) {
  std::string text;
  for (const io::Path& name : names) text += name.string() + '\n';
  io::write_text(path, text);
}

/// A subfolder goes with its last file.
void remove_file(const io::Path& folder, const io::Path& name) {
  std::error_code ignored;
  if (!fs::is_directory(folder / name, ignored)) fs::remove(folder / name, ignored);
  fs::remove(io::temporary_for(folder / name), ignored);
  if (name.has_parent_path()) fs::remove(folder / name.parent_path(), ignored);
}

void move_file(const io::Path& from, const io::Path& to, const io::Path& name) {
  if (fs::exists(from / name)) {
    fs::create_directories((to / name).parent_path());
    fs::rename(from / name, to / name);
  }
  remove_file(from, name);
}

}  // namespace

FileLedger::FileLedger(io::Path folder, const std::string& command, Rules rules)
    : folder_(std::move(folder)),
      command_(command),
      list_name_(std::string(list_prefix) + command),
      rules_(std::move(rules)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (!error && access(folder_.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error)
    throw std::runtime_error(fmt::format("cannot write to {}: {}", folder_.string(), error.message()));

  Names leaving;
  for (const io::Path& name : read_list(folder_ / list_name_)) {
    if (fs::exists(folder_ / name)) (rules_.stays && rules_.stays(name) ? stayed_ : leaving).insert(name);
  }
  // Another command's summary would vouch for files that are about to change.
  if (fs::exists(folder_ / "summary.json") && is_from_brink("summary.json")) leaving.insert("summary.json");
  while (fs::exists(aside(aside_number_))) ++aside_number_;
  if (!leaving.empty()) {
    fs::create_directory(aside(aside_number_));
    try {
      write_list(aside(aside_number_) / list_name_, leaving);
    } catch (const std::runtime_error&) {
      fs::remove(aside(aside_number_), error);
      throw;
    }
    for (const io::Path& name : leaving) move_file(folder_, aside(aside_number_), name);
  }
}

io::Path FileLedger::aside(int number) const {
  return folder_ / fmt::format("earlier-{}-{}", command_, number);
}

bool FileLedger::is_from_brink(const io::Path& name) const {
  return std::ranges::any_of(fs::directory_iterator(folder_), [&](const fs::directory_entry& entry) {
    return entry.path().filename().string().starts_with(list_prefix) &&
           read_list(entry.path()).contains(name);
  });
}

io::Path FileLedger::claim(const io::Path& name) {
  if (stayed_.contains(name) || claimed_.contains(name)) return {};
  io::Path renamed;
  if (fs::is_regular_file(folder_ / name) && !is_from_brink(name)) {
    for (int number = 1; renamed.empty() || fs::exists(renamed); ++number)
      renamed = fmt::format("{}.kept{}", (folder_ / name).string(), number);
    fs::rename(folder_ / name, renamed);
  }
  io::append_text(folder_ / list_name_, name.string() + '\n');
  claimed_.insert(name);
  return renamed;
}

void FileLedger::commit() const {
  Names present = stayed_;
  present.insert(claimed_.begin(), claimed_.end());
  std::erase_if(present, [&](const io::Path& name) { return !fs::exists(folder_ / name); });
  write_list(folder_ / list_name_, present);
  // A command that goes on may have done so from an older subfolder, and refer to its files.
  for (int number = rules_.stays ? aside_number_ : 1; number <= aside_number_; ++number) {
    if (!fs::exists(aside(number) / list_name_)) continue;
    for (const io::Path& name : read_list(aside(number) / list_name_)) remove_file(aside(number), name);
    remove_file(folder_, aside(number).filename() / list_name_);
  }
}

void FileLedger::abandon() const {
  const auto outlasts = [&](const io::Path& name) {
    return rules_.outlasts_failure(name) && fs::exists(folder_ / name);
  };
  if (rules_.stays) return;  // it has already changed the files that stayed
  if (rules_.outlasts_failure && std::ranges::any_of(claimed_, outlasts)) return;
  for (const io::Path& name : claimed_) remove_file(folder_, name);
  for (const io::Path& name : read_list(aside(aside_number_) / list_name_))
    move_file(aside(aside_number_), folder_, name);
  remove_file(folder_, aside(aside_number_).filename() / list_name_);
}

}  // namespace brink::results
