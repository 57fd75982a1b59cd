#pragma once

#include <span>
#include <string_view>

#include "model/exec/settings.hpp"

/// What becomes of each variable of the inventories that the model does not act on. A test allows none to be left out.
namespace replsim {

struct VariableClass {
  VariableInfo::Domain domain;
  /// Why they cannot change an outcome, if they cannot.
  std::string_view reason;
  /// The variable names, separated by spaces. A name that ends in * matches every variable with that prefix, unless a
  /// longer pattern matches it too.
  std::string_view names;
};

std::span<const VariableClass> variable_classes();
/// Of plugins, whose variables a server has only once they are loaded, and so are in no inventory.
std::span<const VariableClass> plugin_variable_classes();

/// The pattern of the class that claims the variable, or nothing.
std::string_view claim_on(const VariableClass& group, std::string_view spelling);

}  // namespace replsim
