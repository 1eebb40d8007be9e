#include "brink/tree.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "platform/require.hpp"

namespace brink {
namespace {

constexpr std::size_t keys_searched_in_turn = 16;

const char* name_of(Tree::Kind kind) {
  constexpr std::array names{"null", "true or false", "an integer", "a number", "text", "a list", "a map"};
  return names[static_cast<int>(kind)];
}

}  // namespace

Tree::Tree() = default;
Tree::Tree(Kind kind, Index integer) : kind_(kind), integer_(integer) {}
Tree::Tree(double value) : kind_(Kind::real), real_(value) {}
Tree::Tree(const char* text) : Tree(std::string(text)) {}
Tree::Tree(std::string text) : kind_(Kind::text), text_(std::move(text)) {}

Tree::Tree(std::initializer_list<std::pair<std::string, Tree>> members) : kind_(Kind::map) {
  for (const auto& [key, value] : members) {
    require(!contains(key), "the key '{}' is repeated", key);
    (*this)[key] = value;
  }
}

Tree Tree::list(std::initializer_list<Tree> items) {
  Tree tree(Kind::list, 0);
  for (const Tree& item : items) tree.push_back(item);
  return tree;
}

Tree Tree::map() {
  return {Kind::map, 0};
}

Tree::Tree(const Tree& other)
    : kind_(other.kind_),
      integer_(other.integer_),
      real_(other.real_),
      text_(other.text_),
      keys_(other.keys_),
      later_keys_(other.later_keys_) {
  for (const auto& item : other.items_) items_.push_back(std::make_unique<Tree>(*item));
}

Tree::Tree(Tree&&) noexcept = default;
Tree::~Tree() = default;

/// The argument is a copy, so a tree may be given one of its own parts.
Tree& Tree::operator=(Tree other) noexcept {
  kind_ = other.kind_;
  integer_ = other.integer_;
  real_ = other.real_;
  text_.swap(other.text_);
  keys_.swap(other.keys_);
  items_.swap(other.items_);
  later_keys_.swap(other.later_keys_);
  return *this;
}

void Tree::expect(Kind kind) const {
  require(kind_ == kind, "expected {}, and found {}", name_of(kind), name_of(kind_));
}

bool Tree::boolean() const {
  expect(Kind::boolean);
  return integer_ != 0;
}

Index Tree::integer() const {
  expect(Kind::integer);
  return integer_;
}

double Tree::number() const {
  if (kind_ == Kind::integer) return static_cast<double>(integer_);
  expect(Kind::real);
  return real_;
}

const std::string& Tree::text() const {
  expect(Kind::text);
  return text_;
}

Index Tree::size() const {
  if (kind_ != Kind::map) expect(Kind::list);
  return std::ssize(items_);
}

std::vector<std::reference_wrapper<const Tree>> Tree::items() const {
  std::vector<std::reference_wrapper<const Tree>> all;
  all.reserve(size());
  for (const auto& item : items_) all.emplace_back(*item);
  return all;
}

const std::vector<std::string>& Tree::keys() const {
  expect(Kind::map);
  return keys_;
}

std::size_t Tree::position_of(std::string_view key) const {
  for (std::size_t n = 0; n < std::min(keys_.size(), keys_searched_in_turn); ++n) {
    if (keys_[n] == key) return n;
  }
  const auto found = later_keys_.find(key);
  return found != later_keys_.end() ? found->second : keys_.size();
}

bool Tree::contains(std::string_view key) const {
  return position_of(key) < keys_.size();
}

const Tree& Tree::at(std::string_view key) const {
  const std::size_t position = position_of(key);
  if (position == keys().size())
    throw InputError(fmt::format("there is no key '{}' among: {}", key, fmt::join(keys_, ", ")));
  return *items_[position];
}

const Tree& Tree::operator[](Index position) const {
  require(position >= 0 && position < size(), "there is no item {} in a list of {}", position, size());
  return *items_[position];
}

Tree& Tree::operator[](std::string_view key) {
  if (is_null()) kind_ = Kind::map;
  if (const std::size_t position = position_of(key); position < keys().size()) return *items_[position];
  if (keys_.size() >= keys_searched_in_turn) later_keys_.emplace(key, keys_.size());
  keys_.emplace_back(key);
  return *items_.emplace_back(std::make_unique<Tree>());
}

Tree& Tree::operator[](Index position) {
  return const_cast<Tree&>(std::as_const(*this)[position]);
}

void Tree::push_back(Tree item) {
  if (is_null()) kind_ = Kind::list;
  expect(Kind::list);
  items_.push_back(std::make_unique<Tree>(std::move(item)));
}

void Tree::merge(Tree other) {
  for (std::size_t n = 0; n < other.keys().size(); ++n) {
    Tree& own = (*this)[other.keys_[n]];
    Tree& given = *other.items_[n];
    if (own.kind_ == Kind::map && given.kind_ == Kind::map) {
      own.merge(std::move(given));
    } else {
      own = std::move(given);
    }
  }
}

bool Tree::operator==(const Tree& other) const {
  if (kind_ != other.kind_) {
    const auto is_number = [](Kind kind) { return kind == Kind::integer || kind == Kind::real; };
    return is_number(kind_) && is_number(other.kind_) && number() == other.number();
  }
  return integer_ == other.integer_ && real_ == other.real_ && text_ == other.text_ && keys_ == other.keys_ &&
         std::ranges::equal(items_, other.items_, [](const auto& a, const auto& b) { return *a == *b; });
}

}  // namespace brink
