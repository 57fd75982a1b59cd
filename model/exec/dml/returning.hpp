#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/exec/query/binder.hpp"

namespace replsim {

/// The RETURNING clause of a statement on one table, with the rows that it has given so far.
class Returning {
 public:
  Returning() = default;
  Returning(Binder& binder, std::span<const sql::SelectItem> items, Scope& scope);

  void add(Context& context, std::span<const Value> row);
  /// Makes the rows the statement's result, if it has the clause.
  void finish(Context& context) const;

 private:
  std::shared_ptr<const std::vector<Node>> outputs_;
  ResultSet result_;
};

}  // namespace replsim
