#pragma once

#include "sim/commands/audit/schema/schema.hpp"
#include "sim/commands/audit/workload/statement_digest.hpp"

/// What is worked out once for a digest or occurrence, and not for each of its runs.
namespace replsim::audit {

struct Schemas {
  Schema source;
  std::optional<Schema> replica;
};

/// Parses the occurrence, and fills in the rest of it, and the digest's role and harmlessness.
/// The schemas take in what it defines. Gives whether that changed a known object.
bool examine(Occurrence& occurrence, StatementDigest& digest, Schemas& schemas, LogKind log);

}  // namespace replsim::audit
