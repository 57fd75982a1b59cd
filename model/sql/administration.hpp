#pragma once

#include <optional>

#include "model/sql/expression.hpp"

/// The syntax tree of statements about binary logs and replication. Both vocabularies give the same tree.
namespace replsim::sql {

/// As written. What is left out stays as it was.
struct WrittenPosition {
  std::optional<std::string> file;
  std::optional<std::uint64_t> offset;
};

struct Until {
  enum class Kind : std::uint8_t { position, before_gtids, after_gtids, domain_position, after_gaps };
  Kind kind = Kind::position;
  WrittenPosition position;
  std::string gtids;
};

struct ControlReplica {
  bool start = true;
  bool receiver = true;
  bool applier = true;
  std::optional<Until> until;
};

/// How a replica tells its source where to start.
enum class Positioning : std::uint8_t { by_file, auto_position, slave_pos, current_pos };

/// REQUIRE_TABLE_PRIMARY_KEY_CHECK
enum class PrimaryKeyCheck : std::uint8_t { stream, on, off, generate };

struct ChangeSource {
  std::optional<std::string> host;
  std::optional<std::uint32_t> port;
  std::optional<std::string> user;
  std::optional<std::string> password;
  WrittenPosition position;
  std::optional<bool> auto_position;
  std::optional<Positioning> use_gtid;
  bool demotes = false;
  std::optional<std::uint64_t> delay;
  std::optional<std::vector<std::uint32_t>> ignored_ids;
  std::optional<PrimaryKeyCheck> primary_key_check;
  bool sets_connection = false;  // a user, a timeout or the like, which matters only for which thread must be stopped
};

struct ResetReplica {
  bool all = false;
};

struct ChangeFilters {
  std::vector<std::pair<std::string, std::string>> options;  // as in my.cnf
};

struct ResetLog {
  std::uint32_t first_file = 1;
};

struct PurgeLogs {
  std::string to;
  std::optional<Expr> before;
};

struct ShowReplication {
  enum class Subject : std::uint8_t { replica_status, replicas, log_status, logs, events };
  Subject subject = Subject::replica_status;
  bool says_slave = false;  // which gives the columns their older names
  WrittenPosition from;
  std::uint64_t offset = 0;
  std::uint64_t limit = ~std::uint64_t{0};
};

struct Kill {
  Expr connection;
  bool spares_connection = false;  // KILL QUERY
};

struct Shutdown {};

struct Administration {
  std::variant<ControlReplica, ChangeSource, ResetReplica, ChangeFilters, ResetLog, PurgeLogs, ShowReplication, Kill,
               Shutdown>
      node;
  std::optional<std::string> channel;  // in lower case
  bool all_channels = false;
};
using AdministrationPtr = std::shared_ptr<const Administration>;

}  // namespace replsim::sql
