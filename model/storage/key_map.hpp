#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "model/value/compare.hpp"

namespace replsim {

/// An ordered map from keys to values that copies in constant time: a B+ tree whose nodes are shared between copies
/// until one is written. Pointers that it hands out last until its next change.
template <typename T>
class KeyMap {
 public:
  struct Entry {
    const Key* key = nullptr;
    const T* value = nullptr;
    explicit operator bool() const { return key != nullptr; }
  };

  std::size_t size() const { return size_; }

  const T* find(std::string_view key) const {
    const Entry entry = first_from(key);
    return entry && *entry.key == key ? entry.value : nullptr;
  }

  /// The first entry at or after `key`.
  Entry first_from(std::string_view key) const { return root_ ? first_from(*root_, key) : Entry{}; }
  /// The last entry before `key`.
  Entry last_before(std::string_view key) const { return root_ ? last_before(*root_, key) : Entry{}; }

  /// Adds the key if it is missing.
  T& operator[](std::string_view key) {
    if (!root_) root_ = std::make_shared<Node>();
    if (root_->keys.size() == capacity) {
      auto top = std::make_shared<Node>();
      top->keys.emplace_back();
      top->children.push_back(std::move(root_));
      root_ = std::move(top);
    }
    Node* node = &own(root_);
    while (!node->is_leaf()) {
      if (node->children[node->child_for(key)]->keys.size() == capacity) split_child(*node, node->child_for(key));
      node = &own(node->children[node->child_for(key)]);
    }
    const std::size_t at = node->position_of(key);
    if (at == node->keys.size() || node->keys[at] != key) {
      node->keys.emplace(node->keys.begin() + offset(at), key);
      node->values.emplace(node->values.begin() + offset(at));
      ++size_;
    }
    return node->values[at];
  }

  void erase(std::string_view key) {
    if (root_ && erase(own(root_), key)) root_.reset();
  }

  template <typename Visitor>
  void for_each(Visitor&& visit) const {
    if (root_) for_each(*root_, visit);
  }

 private:
  static constexpr std::size_t capacity = 32;

  /// In an inner node, keys[i] is at most every key under children[i]; keys[0] is not consulted.
  struct Node {
    std::vector<Key> keys;
    std::vector<T> values;
    std::vector<std::shared_ptr<Node>> children;

    bool is_leaf() const { return children.empty(); }
    std::size_t position_of(std::string_view key) const {
      return static_cast<std::size_t>(std::lower_bound(keys.begin(), keys.end(), key) - keys.begin());
    }
    std::size_t child_for(std::string_view key) const {
      return static_cast<std::size_t>(std::upper_bound(keys.begin() + 1, keys.end(), key) - keys.begin()) - 1;
    }
  };

  static std::ptrdiff_t offset(std::size_t index) { return static_cast<std::ptrdiff_t>(index); }

  static Node& own(std::shared_ptr<Node>& node) {
    if (node.use_count() > 1) node = std::make_shared<Node>(*node);
    return *node;
  }

  template <typename Item>
  static std::vector<Item> take_upper_half(std::vector<Item>& items) {
    const auto middle = items.begin() + offset(items.size() / 2);
    std::vector<Item> upper(std::make_move_iterator(middle), std::make_move_iterator(items.end()));
    items.erase(middle, items.end());
    return upper;
  }

  static void split_child(Node& parent, std::size_t at) {
    Node& child = own(parent.children[at]);
    auto sibling = std::make_shared<Node>(
        Node{take_upper_half(child.keys), take_upper_half(child.values), take_upper_half(child.children)});
    parent.keys.insert(parent.keys.begin() + offset(at + 1), sibling->keys.front());
    parent.children.insert(parent.children.begin() + offset(at + 1), std::move(sibling));
  }

  /// Returns whether the node is left empty. Nodes are dropped when empty, never merged.
  bool erase(Node& node, std::string_view key) {
    const std::size_t at = node.is_leaf() ? node.position_of(key) : node.child_for(key);
    if (node.is_leaf()) {
      if (at == node.keys.size() || node.keys[at] != key) return false;
      node.values.erase(node.values.begin() + offset(at));
      --size_;
    } else {
      if (!erase(own(node.children[at]), key)) return false;
      node.children.erase(node.children.begin() + offset(at));
    }
    node.keys.erase(node.keys.begin() + offset(at));
    return node.keys.empty();
  }

  static Entry first_from(const Node& node, std::string_view key) {
    if (node.is_leaf()) {
      const std::size_t at = node.position_of(key);
      return at < node.keys.size() ? Entry{&node.keys[at], &node.values[at]} : Entry{};
    }
    for (std::size_t at = node.child_for(key); at < node.children.size(); ++at) {
      if (const Entry entry = first_from(*node.children[at], key)) return entry;
    }
    return {};
  }

  static Entry last_before(const Node& node, std::string_view key) {
    if (node.is_leaf()) {
      const std::size_t at = node.position_of(key);
      return at > 0 ? Entry{&node.keys[at - 1], &node.values[at - 1]} : Entry{};
    }
    for (std::size_t end = node.child_for(key) + 1; end > 0; --end) {
      if (const Entry entry = last_before(*node.children[end - 1], key)) return entry;
    }
    return {};
  }

  template <typename Visitor>
  static void for_each(const Node& node, Visitor& visit) {
    for (std::size_t at = 0; at < node.values.size(); ++at) visit(node.keys[at], node.values[at]);
    for (const auto& child : node.children) for_each(*child, visit);
  }

  std::shared_ptr<Node> root_;
  std::size_t size_ = 0;
};

}  // namespace replsim
