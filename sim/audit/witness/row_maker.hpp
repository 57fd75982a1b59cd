#pragma once

#include "sim/audit/proof/argument.hpp"
#include "sim/audit/schema/sandbox.hpp"
#include "sim/audit/witness/wishes.hpp"

namespace replsim::audit {

using TableRows = std::map<ObjectName, std::vector<Row>>;

/// Makes up a few rows that fit the tables, and that the statement may well match several of.
///
/// Indexed columns rise from row to row and the others fall. So whichever of its indexes the source reads by, it meets
/// the rows in one order, and a replica with one more index can meet them in the other.
class RowMaker {
 public:
  /// `variables` is a SET of the user variables that the wishes read.
  RowMaker(const Outline& outline, const Wishes& wishes, const Argument& argument, const Setup& setup,
           const std::string& variables);

  /// Each attempt settles in another way what the wishes leave open. The first two are the likeliest.
  TableRows make(std::uint32_t attempt) const;

 private:
  class Attempt;

  const Outline& outline_;
  const Wishes& wishes_;
  const Argument& argument_;
  Sandbox empty_;
};

}  // namespace replsim::audit
