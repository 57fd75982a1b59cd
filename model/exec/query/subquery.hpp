#pragma once

#include "model/exec/bound_expression.hpp"

namespace replsim {

Value evaluate_subquery(const Node& node, const Node::Subquery& subquery, const Env& env);

}  // namespace replsim
