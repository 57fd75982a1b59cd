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

}  // namespace replsim
