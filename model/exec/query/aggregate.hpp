#pragma once

#include "model/exec/query/plan.hpp"

namespace replsim {

Type aggregate_type(const AggregatePlan& plan, const Context& context);

/// One aggregate function over one group.
class Accumulator {
 public:
  void add(const AggregatePlan& plan, const Env& env);
  Value result(const AggregatePlan& plan, Context& context);

 private:
  Value concatenation(const AggregatePlan& plan, Context& context);
  Value spread(const AggregatePlan& plan, Diagnostics& diagnostics) const;

  std::int64_t count_ = 0;
  Value running_;
  std::set<Key> seen_;
  std::vector<std::pair<Key, std::vector<Value>>> kept_;  // by functions that need all their input, with its order
};

}  // namespace replsim
