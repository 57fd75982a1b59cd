#include "sim/check/causes.hpp"

namespace replsim {

std::optional<Cause> explain_rewrite(const Link& link, const ObjectName& table) {
  const std::string& database = link.channel.applier.filter.rewritten(table.database);
  if (database == table.database) return std::nullopt;
  return Cause{"rewrite-db",
               fmt::format("replicate_rewrite_db turns {} into {} in row events and as the current database, but not "
                           "where a statement spells the name out.",
                           table.database, database),
               fmt::format("USE {} and leave table names unqualified, and set binlog_format to ROW.", table.database)};
}

}  // namespace replsim
