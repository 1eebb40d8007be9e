#include "results/file_ledger.hpp"

#include <fmt/format.h>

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

FileLedger::FileLedger(io::Path folder, const std::string& command, Rules rules, Warn warn)
    : folder_(std::move(folder)),
      command_(command),
      list_name_(std::string(list_prefix) + command),
      rules_(std::move(rules)),
      warn_(std::move(warn)) {
  read_owners();
  const Names earlier = files_of(command_);
  if (earlier != read_list(folder_ / list_name_)) write_list(folder_ / list_name_, earlier);
  Names leaving;
  for (const io::Path& name : earlier) (rules_.stays && rules_.stays(name) ? stayed_ : leaving).insert(name);
  while (fs::exists(aside(aside_number_))) ++aside_number_;
  if (!leaving.empty()) {
    fs::create_directory(aside(aside_number_));
    try {
      write_list(aside(aside_number_) / list_name_, leaving);
    } catch (const std::runtime_error&) {
      std::error_code ignored;
      fs::remove(aside(aside_number_), ignored);
      throw;
    }
    for (const io::Path& name : leaving) move_file(folder_, aside(aside_number_), name);
  }
  // Another command's summary would seem to vouch for this one's files while they are written.
  if (owners_.contains("summary.json")) make_way("summary.json");
}

io::Path FileLedger::aside(int number) const {
  return folder_ / fmt::format("earlier-{}-{}", command_, number);
}

/// A name in several lists, as an earlier release leaves them, belongs to the newest.
void FileLedger::read_owners() {
  std::multimap<fs::file_time_type, std::string> lists;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(list_prefix) && !entry.path().has_extension())
      lists.emplace(entry.last_write_time(), name);
  }
  for (const auto& [time, list] : lists) {
    for (const io::Path& name : read_list(folder_ / list)) {
      if (fs::exists(folder_ / name)) owners_[name] = list.substr(list_prefix.size());
    }
  }
}

FileLedger::Names FileLedger::files_of(const std::string& command) const {
  Names names;
  for (const auto& [name, owner] : owners_) {
    if (owner == command) names.insert(name);
  }
  return names;
}

void FileLedger::rename_owned(const io::Path& from, const io::Path& to) {
  const std::string owner = owners_.at(from);
  fs::rename(folder_ / from, folder_ / to);
  owners_.erase(from);
  owners_[to] = owner;
  write_list(folder_ / (std::string(list_prefix) + owner), files_of(owner));
}

void FileLedger::make_way(const io::Path& name) {
  if (!fs::is_regular_file(folder_ / name)) return;
  const auto owned = owners_.find(name);
  if (owned == owners_.end()) {
    io::Path kept;
    for (int number = 1; kept.empty() || fs::exists(kept); ++number)
      kept = fmt::format("{}.kept{}", (folder_ / name).string(), number);
    fs::rename(folder_ / name, kept);
    warn_(fmt::format("{} was there already and is not Brink's, so it is now {}", name.string(),
                      kept.string()));
    return;
  }
  const std::string owner = owned->second;
  if (owner == command_) return;
  io::Path renamed;
  for (int number = 1; renamed.empty() || fs::exists(folder_ / renamed); ++number) {
    renamed =
        name.parent_path() / fmt::format("{}-{}{}{}", name.stem().string(), owner,
                                         number > 1 ? std::to_string(number) : "", name.extension().string());
  }
  rename_owned(name, renamed);
  displaced_[name] = renamed;
  warn_(fmt::format("the {} that {} wrote in this folder is now {}", name.string(), owner, renamed.string()));
}

void FileLedger::claim(const io::Path& name) {
  if (stayed_.contains(name) || claimed_.contains(name)) return;
  make_way(name);
  io::append_text(folder_ / list_name_, name.string() + '\n');
  claimed_.insert(name);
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

void FileLedger::abandon() {
  const auto outlasts = [&](const io::Path& name) {
    return rules_.outlasts_failure(name) && fs::exists(folder_ / name);
  };
  if (rules_.stays) return;  // it has already changed the files that stayed
  if (rules_.outlasts_failure && std::ranges::any_of(claimed_, outlasts)) return;
  for (const io::Path& name : claimed_) remove_file(folder_, name);
  for (const io::Path& name : read_list(aside(aside_number_) / list_name_))
    move_file(aside(aside_number_), folder_, name);
  remove_file(folder_, aside(aside_number_).filename() / list_name_);
  if (!displaced_.empty()) write_list(folder_ / list_name_, files_of(command_));
  for (const auto& [name, renamed] : displaced_) rename_owned(renamed, name);
}

}  // namespace brink::results
