#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace replsim {

/// Bytes that are not what their format says that they must be.
class MalformedBytes : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void malformed(const char* what) { throw MalformedBytes(what); }

/// Takes fields off the front of some bytes. It throws MalformedBytes instead of reading past their end, so a length
/// field can never lead to more memory than the bytes themselves take.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) malformed("a field runs past the end of its event");
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::string_view take_rest() { return take(rest_.size()); }
  std::uint8_t byte() { return static_cast<std::uint8_t>(take(1).front()); }

  /// Low byte first.
  template <typename Number = std::uint64_t>
  Number number(std::size_t size = sizeof(Number)) {
    const std::string_view bytes = take(size);
    std::uint64_t value = 0;
    while (size-- > 0) value = value << 8U | static_cast<std::uint8_t>(bytes[size]);
    return static_cast<Number>(value);
  }
  std::uint64_t big_endian(std::size_t size) {
    std::uint64_t value = 0;
    for (const char one : take(size)) value = value << 8U | static_cast<std::uint8_t>(one);
    return value;
  }
  /// A length-encoded integer, as in the client protocol.
  std::uint64_t packed() {
    const std::uint8_t first = byte();
    return first < 252 ? first : number(first == 252 ? 2 : first == 253 ? 3 : 8);
  }

 private:
  std::string_view rest_;
};

/// Appends fields to a string, or without one only counts their bytes.
class ByteWriter {
 public:
  ByteWriter() = default;
  explicit ByteWriter(std::string& out) : out_(&out), size_(out.size()) {}

  bool only_counts() const { return out_ == nullptr; }
  std::uint64_t size() const { return size_; }
  /// What has been written from there on. Not for a writer that only counts.
  std::string_view since(std::uint64_t start) const { return std::string_view(*out_).substr(start); }

  void bytes(std::string_view given) {
    if (out_ != nullptr) out_->append(given);
    size_ += given.size();
  }
  void zeros(std::uint64_t count) {
    if (out_ != nullptr) out_->append(count, '\0');
    size_ += count;
  }
  /// Low byte first.
  template <typename Number>
  void number(Number value, std::size_t size) {
    zeros(size);
    overwrite(size_ - size, static_cast<std::uint64_t>(value), size);
  }
  template <typename Number>
  void byte(Number value) {
    number(value, 1);
  }
  void big_endian(std::uint64_t value, std::size_t size) {
    while (size-- > 0) byte(value >> (8 * size));
  }
  void packed(std::uint64_t value) {
    const std::size_t size = packed_size(value);
    if (size > 1) byte(size == 3 ? 252 : size == 4 ? 253 : 254);
    number(value, size > 1 ? size - 1 : 1);
  }
  static constexpr std::size_t packed_size(std::uint64_t value) {
    return value < 251 ? 1 : value < 1U << 16U ? 3 : value < 1U << 24U ? 4 : 9;
  }
  /// Fills in a number that was not known when its place was written.
  void overwrite(std::uint64_t at, std::uint64_t value, std::size_t size) {
    for (; out_ != nullptr && size-- > 0; value >>= 8U) (*out_)[at++] = static_cast<char>(value);
  }

 private:
  std::string* out_ = nullptr;
  std::uint64_t size_ = 0;
};

/// Bit 0 is the lowest of the first byte.
inline bool has_bit(std::string_view bitmap, std::size_t bit) {
  return ((static_cast<std::uint8_t>(bitmap[bit / 8]) >> (bit % 8)) & 1U) != 0;
}

template <typename IsSet>
void write_bitmap(ByteWriter& out, std::size_t bits, IsSet is_set) {
  if (out.only_counts()) return out.zeros((bits + 7) / 8);
  for (std::size_t first = 0; first < bits; first += 8) {
    unsigned byte = 0;
    for (std::size_t bit = first; bit < bits && bit < first + 8; ++bit) byte |= is_set(bit) ? 1U << (bit - first) : 0;
    out.byte(byte);
  }
}

}  // namespace replsim
