#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <utility>

namespace replsim {

/// An immutable array in one allocation, behind a handle one word wide. Rows and strings are these, so that a
/// table, its history, the binary log and a replica can all hold the same row without copying it.
template <typename T>
class SharedArray {
 public:
  SharedArray() = default;

  template <std::random_access_iterator Iterator>
  SharedArray(Iterator first, Iterator last) : SharedArray(static_cast<std::size_t>(last - first)) {
    std::uninitialized_copy(first, last, elements());
  }

  /// Takes the elements out of `source`.
  static SharedArray moved_from(std::span<T> source) {
    SharedArray array(source.size());
    std::uninitialized_move(source.begin(), source.end(), array.elements());
    return array;
  }

  SharedArray(const SharedArray& other) noexcept : header_(other.header_) {
    if (header_ != nullptr) header_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  SharedArray(SharedArray&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
  SharedArray& operator=(SharedArray other) noexcept {
    std::swap(header_, other.header_);
    return *this;
  }
  ~SharedArray() {
    if (header_ != nullptr) release();
  }

  /// False for a default-constructed handle, which stands for "no row".
  explicit operator bool() const { return header_ != nullptr; }
  std::size_t size() const { return header_ == nullptr ? 0 : header_->size; }
  const T* begin() const { return header_ == nullptr ? nullptr : elements(); }
  const T* end() const { return begin() + size(); }
  const T* data() const { return begin(); }
  const T& operator[](std::size_t index) const { return elements()[index]; }

 private:
  struct alignas(8) Header {
    std::atomic<std::uint32_t> owners;
    std::uint32_t size;
  };

  explicit SharedArray(std::size_t size)
      : header_(new (::operator new(sizeof(Header) + size * sizeof(T))) Header{1, static_cast<std::uint32_t>(size)}) {}

  T* elements() const { return reinterpret_cast<T*>(header_ + 1); }

  [[gnu::noinline]] void release() noexcept {
    if (header_->owners.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    std::destroy_n(elements(), header_->size);
    ::operator delete(header_);
  }

  Header* header_ = nullptr;
};

}  // namespace replsim
