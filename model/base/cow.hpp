#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace replsim {

/// A value that is shared between copies until one of them is written to.
template <typename T>
class Cow {
 public:
  Cow() : value_(std::make_shared<T>()) {}
  explicit Cow(T value) : value_(std::make_shared<T>(std::move(value))) {}

  const T& operator*() const { return *value_; }
  const T* operator->() const { return value_.get(); }

  T& edit() {
    if (value_.use_count() > 1) value_ = std::make_shared<T>(*value_);
    return *value_;
  }

 private:
  std::shared_ptr<T> value_;
};

/// A sequence that grows at its end. Copies share every full chunk.
template <typename T>
class AppendLog {
 public:
  /// Counts the forgotten items too.
  std::size_t size() const { return size_; }
  /// The items before this index have been forgotten.
  std::size_t first() const { return first_; }
  const T& operator[](std::size_t index) const { return (*chunks_[(index - first_) / chunk_size])[index % chunk_size]; }

  void push_back(T item) {
    if (size_ % chunk_size == 0) {
      chunks_.emplace_back();
      if (size_ > 0) chunks_.back().edit().reserve(chunk_size);
    }
    chunks_.back().edit().push_back(std::move(item));
    ++size_;
  }

  /// Frees the whole chunks before that index. The other items keep their indexes.
  void forget_before(std::size_t index) {
    const std::size_t count = (std::max(index, first_) - first_) / chunk_size;
    chunks_.erase(chunks_.begin(), chunks_.begin() + static_cast<std::ptrdiff_t>(count));
    first_ += count * chunk_size;
  }

  /// The items that stay are numbered afresh.
  template <typename IsRemoved>
  void remove_if(IsRemoved is_removed) {
    AppendLog kept;
    for (std::size_t at = first_; at < size_; ++at) {
      if (!is_removed((*this)[at])) kept.push_back((*this)[at]);
    }
    *this = std::move(kept);
  }

 private:
  static constexpr std::size_t chunk_size = 256;

  std::vector<Cow<std::vector<T>>> chunks_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace replsim
