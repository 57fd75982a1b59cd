#pragma once

#include <variant>

#include "reports/explore/report.hpp"
#include "reports/merge/shard.hpp"
#include "reports/policy/report.hpp"

/// What `--shard` prints and `replsim merge` reads: one line of JSON. Only the release that wrote it reads it.
namespace replsim {

struct ShardResult {
  Shard shard;
  std::string job;  // a hash of the release, the input and the options, which all shards of a job share
  std::variant<Exploration, PartialDiff> part;
};

void write_shard(std::ostream& out, const ShardResult& result);
/// Throws Refusal for a line that is not a whole shard.
ShardResult read_shard(std::string_view line);

}  // namespace replsim
