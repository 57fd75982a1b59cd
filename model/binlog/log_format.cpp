#include "model/binlog/log_format.hpp"

#include <algorithm>

#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// The rest of a first file's header is of a fixed size, and its Format_desc event has a byte for each event type.
std::uint8_t event_types_of(const LogFormat& format, std::int64_t header_bytes) {
  const std::int64_t rest = 80 + (format.knows_checksums ? 5 : 0) +
                            (format.has_domain_gtids  ? 69
                             : format.has_gtid_events ? 31
                                                      : 0);
  const std::int64_t least = format.has_domain_gtids        ? 171
                             : format.has_commit_timestamps ? 41
                             : format.has_gtid_events       ? 38
                                                            : 18;
  return static_cast<std::uint8_t>(std::clamp<std::int64_t>(header_bytes - rest, least, 255));
}

}  // namespace

LogFormat LogFormat::of(const Policy& policy, const Settings& globals) {
  LogFormat format{.server_version = static_cast<std::uint32_t>(policy.dialect().version),
                   .has_domain_gtids = policy.is_on(Rule::domain_gtids),
                   .has_gtid_events = policy.is_on(Rule::gtid_events),
                   .knows_checksums = policy.dialect().version >= 50'601,
                   .has_old_row_events = policy.is_on(Rule::writes_old_row_events),
                   .has_commit_timestamps = has_variable(policy, "original_commit_timestamp")};
  format.has_checksums = format.knows_checksums && globals.is_on(Variable::binlog_checksum);
  format.event_types = event_types_of(format, policy.number(Rule::log_header_bytes));
  return format;
}

}  // namespace replsim
