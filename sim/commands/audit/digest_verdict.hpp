#pragma once

#include "reports/audit/report.hpp"
#include "sim/commands/audit/workload/statement_digest.hpp"

namespace replsim::audit {

/// The worst of its occurrences under that setup.
Judgement judge(const StatementDigest& digest, const Setup& setup);
/// Like `judge`, but for a release other than the one that wrote the log. A session setting whose SET would fail on
/// that release is ignored.
Judgement judge_on_other_release(StatementDigest digest, const Setup& setup);

/// Returns a rewrite of the statement that is proved safe for statement-based replication. If the statement is already
/// safe but gets warning 1592, the rewrite must avoid that warning. Returns nullopt if there is none.
std::optional<Rewrite> find_rewrite(const StatementDigest& digest, const Judgement& judgement, const Setup& setup);

}  // namespace replsim::audit
