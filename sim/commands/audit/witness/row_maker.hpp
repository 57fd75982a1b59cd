#pragma once

#include "sim/commands/audit/proof/nondeterminism.hpp"
#include "sim/commands/audit/schema/sandbox.hpp"
#include "sim/commands/audit/witness/row_constraints.hpp"

namespace replsim::audit {

using TableRows = std::map<ObjectName, std::vector<Row>>;

/// Makes up a few rows that fit the tables, and that the statement may well match several of.
///
/// Indexed columns rise from row to row and the others fall. So whichever of its indexes the source reads by, it meets
/// the rows in one order, and a replica with one more index can meet them in the other.
class RowMaker {
 public:
  /// `variables` is a SET of the user variables that the constraints read.
  RowMaker(const Outline& outline, const RowConstraints& row_constraints, const Argument& argument, const Setup& setup,
           const std::string& variables);

  /// Each attempt settles in another way what the constraints leave open. The first two are the likeliest.
  TableRows make(std::uint32_t attempt) const;

 private:
  class Attempt;

  const Outline& outline_;
  const RowConstraints& row_constraints_;
  const Argument& argument_;
  Sandbox empty_;
};

}  // namespace replsim::audit
