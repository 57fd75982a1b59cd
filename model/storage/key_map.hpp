#pragma once

#include <algorithm>
#include <array>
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
  Entry first_from(std::string_view key) const { return root_ ? first_from(*root_, Probe(key)) : Entry{}; }
  /// The last entry before `key`.
  Entry last_before(std::string_view key) const { return root_ ? last_before(*root_, Probe(key)) : Entry{}; }

  /// Adds the key if it is missing.
  T& operator[](std::string_view key) {
    if (!root_) root_ = std::make_shared<Node>();
    if (root_->keys.size() == capacity) {
      auto top = std::make_shared<Node>();
      top->insert_key(0, {});
      top->children.push_back(std::move(root_));
      root_ = std::move(top);
    }
    const Probe probe(key);
    Node* node = &own(root_);
    while (!node->is_leaf()) {
      std::size_t child = node->child_for(probe);
      if (node->children[child]->keys.size() == capacity) {
        split_child(*node, child, probe);
        child = node->child_for(probe);
      }
      node = &own(node->children[child]);
    }
    const std::size_t at = node->position_of(probe);
    if (at == node->keys.size() || node->keys[at] != key) {
      node->insert_key(at, key);
      node->values.emplace(node->values.begin() + offset(at));
      ++size_;
    }
    return node->values[at];
  }

  void erase(std::string_view key) {
    if (root_ && erase(own(root_), Probe(key))) root_.reset();
  }

  template <typename Visitor>
  void for_each(Visitor&& visit) const {
    if (root_) for_each(*root_, visit);
  }

 private:
  static constexpr std::size_t capacity = 32;

  /// A key with its first eight bytes as a number. Most comparisons need no more, and those numbers lie side by side.
  struct Probe {
    explicit Probe(std::string_view key) : whole(key) {
      for (std::size_t at = 0; at < std::min<std::size_t>(key.size(), 8); ++at)
        head |= std::uint64_t{static_cast<unsigned char>(key[at])} << (56 - 8 * at);
    }
    std::string_view whole;
    std::uint64_t head = 0;
  };

  /// In an inner node, keys[i] is at most every key under children[i]; keys[0] is not consulted.
  struct Node {
    std::vector<Key> keys;
    std::vector<T> values;
    std::vector<std::shared_ptr<Node>> children;
    std::array<std::uint64_t, capacity> heads{};

    bool is_leaf() const { return children.empty(); }

    /// The first position from `first` on whose key is not before the probe, or, if `past_equal`, is after it.
    std::size_t search(const Probe& probe, std::size_t first, bool past_equal) const {
      const auto* found =
          std::partition_point(heads.data() + first, heads.data() + keys.size(), [&](const std::uint64_t& head) {
            if (head != probe.head) return head < probe.head;
            const int order = keys[static_cast<std::size_t>(&head - heads.data())].compare(probe.whole);
            return order < 0 || (order == 0 && past_equal);
          });
      return static_cast<std::size_t>(found - heads.data());
    }
    std::size_t position_of(const Probe& probe) const { return search(probe, 0, false); }
    std::size_t child_for(const Probe& probe) const { return search(probe, 1, true) - 1; }

    void insert_key(std::size_t at, std::string_view key) {
      std::copy_backward(heads.begin() + at, heads.begin() + keys.size(), heads.begin() + keys.size() + 1);
      heads[at] = Probe(key).head;
      keys.emplace(keys.begin() + offset(at), key);
    }
    void erase_key(std::size_t at) {
      std::copy(heads.begin() + at + 1, heads.begin() + keys.size(), heads.begin() + at);
      keys.erase(keys.begin() + offset(at));
    }
  };

  static std::ptrdiff_t offset(std::size_t index) { return static_cast<std::ptrdiff_t>(index); }

  static Node& own(std::shared_ptr<Node>& node) {
    if (node.use_count() > 1) node = std::make_shared<Node>(*node);
    return *node;
  }

  template <typename Item>
  static std::vector<Item> take_from(std::vector<Item>& items, std::size_t kept) {
    const auto middle = items.begin() + offset(std::min(kept, items.size()));
    std::vector<Item> upper(std::make_move_iterator(middle), std::make_move_iterator(items.end()));
    items.erase(middle, items.end());
    return upper;
  }

  /// Keys mostly come in rising order, and halving would then leave every node half empty.
  static void split_child(Node& parent, std::size_t at, const Probe& coming) {
    Node& child = own(parent.children[at]);
    const bool appends = at + 1 == parent.children.size() && child.keys.back() < coming.whole;
    const std::size_t kept = appends ? capacity - 2 : capacity / 2;
    auto sibling = std::make_shared<Node>(
        Node{take_from(child.keys, kept), take_from(child.values, kept), take_from(child.children, kept)});
    std::copy(child.heads.begin() + child.keys.size(), child.heads.end(), sibling->heads.begin());
    parent.insert_key(at + 1, sibling->keys.front());
    parent.children.insert(parent.children.begin() + offset(at + 1), std::move(sibling));
  }

  /// Returns whether the node is left empty. Nodes are dropped when empty, never merged.
  bool erase(Node& node, const Probe& key) {
    const std::size_t at = node.is_leaf() ? node.position_of(key) : node.child_for(key);
    if (node.is_leaf()) {
      if (at == node.keys.size() || node.keys[at] != key.whole) return false;
      node.values.erase(node.values.begin() + offset(at));
      --size_;
    } else {
      if (!erase(own(node.children[at]), key)) return false;
      node.children.erase(node.children.begin() + offset(at));
    }
    node.erase_key(at);
    return node.keys.empty();
  }

  static Entry first_from(const Node& node, const Probe& key) {
    if (node.is_leaf()) {
      const std::size_t at = node.position_of(key);
      return at < node.keys.size() ? Entry{&node.keys[at], &node.values[at]} : Entry{};
    }
    for (std::size_t at = node.child_for(key); at < node.children.size(); ++at) {
      if (const Entry entry = first_from(*node.children[at], key)) return entry;
    }
    return {};
  }

  static Entry last_before(const Node& node, const Probe& key) {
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
