#pragma once

#include "model/value/convert.hpp"

namespace replsim {

/// Negative, zero or positive, by the rules of SQL's comparison operators. Neither value is NULL.
int compare(const Value& a, const Value& b, const Conversion& conversion);

/// Bytes that sort as the values of one type do, NULL first. No key of a value starts with that of another, so the
/// keys of several values can simply be joined.
using Key = std::string;
void append_key(Key& key, const Value& value, bool descending = false);

/// Sorts after every key that starts with `prefix`, and before all later ones.
inline Key past(Key prefix) { return std::move(prefix) + '\xFF'; }

/// Gives values keys that are the same just when the values compare as equal, so that a set can stand for comparisons.
class EqualityKeys {
 public:
  /// For comparing a value of one type with one of the other. Nothing where that takes a conversion.
  static std::optional<EqualityKeys> between(const Type& a, const Type& b);

  /// Nothing for NULL, and for a value that is not of the kind that its type promised.
  std::optional<Key> of(const Value& value) const;

  bool operator==(const EqualityKeys&) const = default;

 private:
  explicit EqualityKeys(std::optional<Collation> collation) : collation_(collation) {}

  std::optional<Collation> collation_;  // none for exact numbers
};

}  // namespace replsim
