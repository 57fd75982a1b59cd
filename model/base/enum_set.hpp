#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace replsim {

/// A set of the values of an enumeration with at most 64 of them.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) add(member);
  }
  static constexpr EnumSet from_bits(std::uint64_t bits) {
    EnumSet set;
    set.bits_ = bits;
    return set;
  }

  constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }
  constexpr bool intersects(EnumSet other) const { return (bits_ & other.bits_) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr std::uint64_t bits() const { return bits_; }
  constexpr void add(Enum member) { bits_ |= bit(member); }
  constexpr void add(EnumSet other) { bits_ |= other.bits_; }
  constexpr void remove(Enum member) { bits_ &= ~bit(member); }
  constexpr bool operator==(const EnumSet&) const = default;

  std::vector<Enum> members() const {
    std::vector<Enum> found;
    for (unsigned index = 0; index < 64; ++index) {
      if (((bits_ >> index) & 1U) != 0) found.push_back(static_cast<Enum>(index));
    }
    return found;
  }

 private:
  static constexpr std::uint64_t bit(Enum member) { return std::uint64_t{1} << static_cast<unsigned>(member); }
  std::uint64_t bits_ = 0;
};

}  // namespace replsim
