#pragma once

#include <unordered_set>

#include "model/exec/bound_expression.hpp"

namespace replsim {

/// The members of an IN list as a hash set.
struct ConstantList {
  /// From the arguments of IN. Null unless the list is long, and of constants that are all compared in the same way.
  static std::shared_ptr<const ConstantList> of(std::span<const Node> arguments, Context& context);

  EqualityKeys keys;
  std::unordered_set<Key> members;
  bool has_null = false;
};

}  // namespace replsim
