#pragma once

#include "reports/audit/report.hpp"
#include "sim/commands/audit/workload/statement_digest.hpp"

namespace replsim::audit {

/// The worst of its occurrences under that setup.
Judgement judge(const StatementDigest& digest, const Setup& setup);
/// Likewise, where a SET that the log has may have failed.
Judgement judge_on_other_release(StatementDigest digest, const Setup& setup);

/// A statement that does the same and is safe, for one that is not; or is not warned of, for a false alarm.
std::optional<Rewrite> find_rewrite(const StatementDigest& digest, const Judgement& judgement, const Setup& setup);

}  // namespace replsim::audit
