#pragma once

#include <string>
#include <utility>
#include <vector>

#include "brink/observers.hpp"

namespace brink::testing {

/// Keeps every snapshot of a run, with one of its fields.
struct KeptSnapshots final : SnapshotObserver {
  std::string name;
  std::vector<Snapshot> snapshots;
  std::vector<Field> fields;
  Index probe_rows = 0;

  explicit KeptSnapshots(std::string field_name) : name(std::move(field_name)) {}

  void on_snapshot(const Snapshot& snapshot) override {
    snapshots.push_back(snapshot);
    fields.push_back(snapshot.field(name));
  }
  void on_probes(const Table& rows) override { probe_rows += rows.rows(); }
};

/// Keeps the warnings, and asks to stop once a task has reported progress.
struct StopsAt final : Observer {
  std::string task;
  bool has_reached_it = false;
  std::vector<std::string> warnings;

  explicit StopsAt(std::string task_name = {}) : task(std::move(task_name)) {}

  void on_progress(std::string_view reported, double /*fraction*/) override {
    has_reached_it = has_reached_it || reported == task;
  }
  void on_warning(const std::string& message) override { warnings.push_back(message); }
  bool should_stop() override { return has_reached_it; }
};

/// Throws something of the caller's own, at its first progress or warning.
struct Throws final : Observer {
  struct Own {};

  void on_progress(std::string_view /*task*/, double /*fraction*/) override { throw Own(); }
  void on_warning(const std::string& /*message*/) override { throw Own(); }
};

}  // namespace brink::testing
