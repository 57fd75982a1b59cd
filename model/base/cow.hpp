#pragma once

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

/// A sequence that only grows. Copies share every full chunk.
template <typename T>
class AppendLog {
 public:
  std::size_t size() const { return size_; }
  const T& operator[](std::size_t index) const { return (*chunks_[index / chunk_size])[index % chunk_size]; }

  void push_back(T item) {
    if (size_ % chunk_size == 0) {
      chunks_.emplace_back();
      if (size_ > 0) chunks_.back().edit().reserve(chunk_size);
    }
    chunks_.back().edit().push_back(std::move(item));
    ++size_;
  }

 private:
  static constexpr std::size_t chunk_size = 256;
  std::vector<Cow<std::vector<T>>> chunks_;
  std::size_t size_ = 0;
};

}  // namespace replsim
