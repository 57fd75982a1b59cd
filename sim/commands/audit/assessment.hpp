#pragma once

#include "reports/audit/report.hpp"
#include "sim/commands/audit/proof/nondeterminism.hpp"
#include "sim/commands/audit/workload/statement_digest.hpp"

/// The verdict on one statement in one set of circumstances: first how it is logged, then a proof, then a witness.
namespace replsim::audit {

/// How hard to look. A digest that has one witness needs no second, and a rewrite is either proved or not offered.
enum class Effort : std::uint8_t { proof, proof_or_witness };

struct Assessment {
  Judgement judgement;
  Argument argument;
};

/// Throws Refusal for what is not modelled.
Assessment assess(const sql::Statement& statement, const Occurrence& occurrence, const Setup& setup, Effort effort);

/// How that setup reads SQL that a session of the audited one read with `dialect`.
sql::Dialect dialect_on(const Setup& setup, sql::Dialect dialect);
/// How that setup reads the occurrence's SQL.
sql::Dialect dialect_of(const Occurrence& occurrence, const Setup& setup);
/// Replaces `kept` with `other` if `other` is the worse verdict, or `kept` is still blank. Either way, the result has
/// the unsafe warnings of both, and the error of `kept`, or of `other` if `kept` had none.
void keep_worse(Judgement& kept, Judgement other);

}  // namespace replsim::audit
