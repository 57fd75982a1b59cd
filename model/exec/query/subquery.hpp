#pragma once

#include "model/exec/node.hpp"

namespace replsim {

Value evaluate_subquery(const Node& node, const Node::Subquery& subquery, const Env& env);

}  // namespace replsim
