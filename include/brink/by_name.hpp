#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "brink/errors.hpp"

namespace brink {

/// Values under names, in the order in which they were added.
template <class T>
class ByName {
 public:
  using Item = std::pair<std::string, T>;

  ByName() = default;
  ByName(std::initializer_list<Item> items) : items_(items) {}

  void add(std::string name, T value) { items_.emplace_back(std::move(name), std::move(value)); }

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] bool contains(std::string_view name) const { return find(name) != end(); }
  /// Throws InputError, with the names that there are, if this is not one.
  [[nodiscard]] const T& at(std::string_view name) const {
    if (const auto found = find(name); found != end()) return found->second;
    std::string message = "there is no '" + std::string(name) + (empty() ? "', nor any other" : "' among: ");
    for (const Item& item : items_) message.append(&item == items_.data() ? "" : ", ").append(item.first);
    throw InputError(message);
  }
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all(items_.size());
    std::ranges::transform(items_, all.begin(), &Item::first);
    return all;
  }

  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }

 private:
  [[nodiscard]] auto find(std::string_view name) const {
    return std::ranges::find(items_, name, &Item::first);
  }

  std::vector<Item> items_;
};

}  // namespace brink
