#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

namespace replsim {

/// A 128-bit hash that stands for a state.
struct Fingerprint {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Fingerprint&) const = default;
  /// A sum stands for a set, whatever the order in which its members came.
  Fingerprint& operator+=(Fingerprint other) { return *this = {low + other.low, high + other.high}; }
  Fingerprint& operator-=(Fingerprint other) { return *this = {low - other.low, high - other.high}; }
};

/// For hash tables.
std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed = 0);

template <typename T>
concept PlainBytes = std::has_unique_object_representations_v<T> && !std::is_convertible_v<T, std::string_view>;

Fingerprint fingerprint_of_bytes(const void* bytes, std::size_t count);

template <PlainBytes T>
Fingerprint fingerprint_of(const T& value) {
  return fingerprint_of_bytes(&value, sizeof value);
}

/// Collects the parts of a state. Whoever adds a list adds its length first, so that no two states give the same bytes.
class StateWriter {
 public:
  template <typename... Parts>
  void add(const Parts&... parts) {
    (add_one(parts), ...);
  }

  /// Returns the fingerprint of everything added since the previous `take`, and empties the writer.
  Fingerprint take();

 private:
  void make_room(std::size_t count);
  /// Most parts are a byte or a word, which inline is one store.
  [[gnu::always_inline]] void append(const void* bytes, std::size_t count) {
    if (size_ + count > bytes_.size()) make_room(count);
    std::memcpy(bytes_.data() + size_, bytes, count);
    size_ += count;
  }

  template <PlainBytes T>
  [[gnu::always_inline]] void add_one(const T& part) {
    append(&part, sizeof part);
  }

  void add_one(std::string_view text) {
    add_one(static_cast<std::uint32_t>(text.size()));
    if (!text.empty()) append(text.data(), text.size());
  }

  template <typename T>
  void add_one(const std::optional<T>& part) {
    add_one(part.has_value());
    if (part) add_one(*part);
  }

  std::vector<char> bytes_;
  std::size_t size_ = 0;
};

}  // namespace replsim
