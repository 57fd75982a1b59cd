#pragma once

#include "sim/commands/audit/schema/extract.hpp"

/// Where a procedure's BEGIN, COMMIT and writes leave its caller's transaction, along every path through it.
namespace replsim::audit {

/// From the least to the most that it can do to a later statement.
enum class TransactionState : std::uint8_t { none, open, has_written };
using TransactionStates = EnumSet<TransactionState>;

struct TransactionFlow {
  std::vector<TransactionStates> before;  // each instruction; empty for one that is never reached
  TransactionStates at_end;
};

TransactionFlow follow_transaction(const Routine& procedure, const Extract& extract, TransactionState entry,
                                   bool autocommit);

}  // namespace replsim::audit
