#pragma once

#include "sim/commands/audit/schema/extract.hpp"

/// Where a procedure's BEGIN, COMMIT and writes leave its caller's transaction, along every path through it.
namespace replsim::audit {

/// The state of a session's transaction, in increasing order of risk to a later statement: no transaction, an open one,
/// or one that has written a transactional table.
enum class TransactionState : std::uint8_t { none, open, has_written };
using TransactionStates = EnumSet<TransactionState>;

struct TransactionFlow {
  std::vector<TransactionStates> before;  // each instruction; empty for one that is never reached
  TransactionStates at_end;
};

TransactionFlow follow_transaction(const Routine& procedure, const Extract& extract, TransactionState entry,
                                   bool autocommit);

}  // namespace replsim::audit
