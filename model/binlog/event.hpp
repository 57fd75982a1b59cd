#pragma once

#include <variant>

#include <boost/container/small_vector.hpp>

#include "model/binlog/log_format.hpp"
#include "model/exec/hooks.hpp"
#include "model/gtid/domain_gtid.hpp"
#include "model/gtid/gtid_set.hpp"
#include "model/storage/partitioning.hpp"

/// What a binary log holds. Events are immutable once logged, and shared with the relay logs that copy them.
namespace replsim {

/// The session variables that travel with every statement.
inline constexpr std::array logged_variables{Variable::pseudo_thread_id,
                                             Variable::sql_mode,
                                             Variable::time_zone,
                                             Variable::foreign_key_checks,
                                             Variable::unique_checks,
                                             Variable::auto_increment_increment,
                                             Variable::auto_increment_offset,
                                             Variable::character_set_client,
                                             Variable::collation_connection,
                                             Variable::collation_server,
                                             Variable::utf8mb4_collation,
                                             Variable::explicit_defaults_for_timestamp,
                                             Variable::lc_time_names,
                                             Variable::require_primary_key,
                                             Variable::original_server_version};

/// What the source knew of a statement and a real event does not carry. Explanations read it, and appliers never do.
struct QueryNotes {
  std::vector<SchemaPtr> tables;        // all that it can reach
  bool writes_permanent_table = false;  // itself, or through a trigger or function
  bool was_warned_of = false;
  bool used_engine_transaction = false;  // so that its commit is an Xid event
  bool is_servers_own = false;           // no client ran it
  bool has_window = false;
  bool reads_system_view = false;
  UnsafeReasons unsafe_reasons;
  std::vector<std::string> culprits;
};

/// The status variables that a Query event has only where its statement needs them.
enum class StatusNeed : std::uint8_t {
  time_zone,
  microseconds,
  update_map,
  databases,
  account_database,
  referenced_table,  // the parent of a foreign key, whose children may be in any database
  invoker,
  explicit_defaults,
  ddl_xid,
  require_primary_key,
  table_encryption
};
using StatusNeeds = EnumSet<StatusNeed>;

/// A statement, with the Intvar, Rand and User_var events that go before it.
struct Query {
  sql::Text text;
  std::string database;
  Microseconds time = 0;
  std::array<std::int64_t, logged_variables.size()> variables{};
  Inputs inputs;
  ErrorCode error = ErrorCode::none;  // that it ended with on the source
  bool defines_database = false;      // `database` is then the one defined, not the current one

  bool is_thread_specific = true;  // so mysqlbinlog sets pseudo_thread_id for it
  bool is_marked_alone = false;    // SET STATEMENT set skip_replication for this event, not its transaction
  bool has_lost_update_map = false;
  UpdateMap update_map;
  std::vector<std::string> accessed_databases;
  StatusNeeds needs;
  std::uint32_t exec_seconds = 0;                   // from `time` to its end on the server that logged it
  std::shared_ptr<const sql::AccountName> invoker;  // null for root
  QueryNotes notes;

  void add_table(const SchemaPtr& table) {
    notes.tables.push_back(table);
    if (std::ranges::count(accessed_databases, table->name.database) == 0)
      accessed_databases.push_back(table->name.database);
  }
  /// The name of the session's zone. Nothing for a named zone that the statement did not use.
  std::optional<std::string> time_zone() const {
    if (inputs.time_zone.named) return inputs.time_zone.named->name;
    const std::int64_t code = variable(Variable::time_zone);
    return TimeZone::is_named_code(code) ? std::nullopt : std::optional(TimeZone::from_code(code).name());
  }
  /// Settings::unset if the event does not have it.
  std::int64_t variable(Variable which) const { return variables[place_of(which)]; }
  static constexpr std::size_t place_of(Variable which) {
    return static_cast<std::size_t>(std::ranges::find(logged_variables, which) - logged_variables.begin());
  }
};
using QueryPtr = std::shared_ptr<const Query>;

/// Which columns the row images have, where that is not all.
struct ImageColumns {
  ColumnSet before;
  ColumnSet after;
};

/// What a Table_map event says of a table: its name, and how each column is stored.
class TableMap {
 public:
  /// What an event from a log file says besides the types.
  struct Flags {
    bool has_generated_key = false;
    bool has_triggers = false;
  };

  explicit TableMap(SchemaPtr table) : table_(std::move(table)) {}
  /// From a log file, which says only how columns are stored: each integer is signed, each text binary, and no member
  /// has a name.
  TableMap(SchemaPtr stored, Flags flags) : table_(std::move(stored)), flags_(flags) {}

  bool is_from_file() const { return flags_.has_value(); }

  const ObjectName& name() const { return table_->name; }
  std::size_t column_count() const { return table_->logged_columns(); }
  bool has_generated_key() const { return flags_ ? flags_->has_generated_key : table_->has_generated_key(); }
  /// The model's images go on with the columns that are not logged.
  std::size_t image_size() const { return table_->columns.size(); }
  bool has_triggers() const { return flags_ ? flags_->has_triggers : !table_->triggers.empty(); }
  const Type& type(std::size_t column) const { return table_->columns[column].type; }
  bool is_nullable(std::size_t column) const { return table_->columns[column].nullable; }

  bool maps(const TableSchema& table) const { return table_.get() == &table; }
  /// For the server that logged the event, and for explanations. A real replica cannot see this, so no applier may.
  const TableSchema& source_definition() const { return *table_; }

 private:
  SchemaPtr table_;
  std::optional<Flags> flags_;
};

/// What is logged before the row events of a statement.
struct RowsPreamble {
  std::vector<TableMap> tables;  // all that it may change
  sql::Text text;                // for a Rows_query or Annotate_rows event; empty without one
};

struct Rows {
  struct Images {
    Row before;
    Row after;
  };

  TableMap table;
  std::shared_ptr<const ImageColumns> columns;
  std::shared_ptr<const RowsPreamble>
      preamble;  // of an event that starts its statement, unless that maps just its table
  boost::container::small_vector<Images, 1> rows;
  RowOperation operation = RowOperation::insert;
  bool starts_statement = false;
  bool checks_foreign_keys = true;
  bool checks_unique_keys = true;
  bool has_logged_cascades = false;  // the rows that its foreign keys changed have events of their own
  RowPartitions partitions;
  std::uint32_t row_bytes = 0;  // as a server packs them

  bool has_before(std::size_t column) const { return !columns || columns->before.empty() || columns->before[column]; }
  bool has_after(std::size_t column) const { return !columns || columns->after.empty() || columns->after[column]; }
};

/// Write_rows, Update_rows or Delete_rows.
std::string_view type_of(const Rows& rows);

/// The decision that put an event where it is.
enum class Placement : std::uint8_t {
  at_once,                    // by itself: a definition, or with a single cache any non-transactional statement
  at_statement_end,           // non-transactional work, through the statement cache
  with_transaction,           // transactional work, through the transaction cache
  held_behind_transactional,  // non-transactional work, after transactional work in the same transaction
  held_as_mixed,              // one statement that used both kinds of table
  held_as_rows,               // non-transactional rows, for which a single cache has no other place
  flushed_early,              // out of a single cache, before its transaction ended
};

/// The decision that made an event text or rows.
struct FormatGround {
  enum class Kind : std::uint8_t {
    always_text,  // a definition or savepoint
    statement_format,
    mixed_and_safe,
    row_format,
    mixed_and_unsafe,
    mixed_without_gap_locks,
    mixed_with_temporary_table,
    mixed_load,
    pinned_by_temporary_table,
    pinned_by_procedure,
    applied_rows,
  };
  Kind kind = Kind::always_text;
  std::optional<UnsafeReason> unsafe;  // the first reason for which the server calls it so
};

struct Event {
  StepId step = 0;
  Placement placement = Placement::at_once;
  FormatGround ground;
  std::optional<Rule> flushed_by;  // the rule that wrote it out, if it is placed as `flushed_early`
  std::uint32_t cached_bytes = 0;  // in its cache, itself included, if that has a limit
  std::variant<QueryPtr, Rows> body;

  Event(StepId own_step, Placement own_placement, std::variant<QueryPtr, Rows> own_body, FormatGround own_ground = {})
      : step(own_step), placement(own_placement), ground(own_ground), body(std::move(own_body)) {}
  Event() = default;

  const Query* query() const {
    const auto* held = std::get_if<QueryPtr>(&body);
    return held == nullptr ? nullptr : held->get();
  }
  const Rows* rows() const { return std::get_if<Rows>(&body); }
};

/// A group in some server's log.
struct GroupRef {
  ServerId server = 0;
  std::uint32_t index = 0;

  bool operator==(const GroupRef&) const = default;
};

/// How a group came into its log.
struct Trail {
  std::optional<GroupRef> from;  // none where a client's statements made it
  std::uint32_t hops = 0;        // appliers in a row that it has been through
  bool is_replayed = false;
};

using GroupId = std::variant<std::monostate, Gtid, DomainGtid>;

/// What the Query event of a BEGIN says of its session.
struct SessionNeeds {
  Collation connection_collation = Collation::binary;
  Collation server_collation = Collation::binary;
  std::uint16_t increment = 1;  // auto_increment_increment
  std::uint16_t offset = 1;
  bool has_locale = false;
  StatusNeeds needs;
  TimeZone time_zone;  // if it needs one
};

/// The unit that is logged, sent and applied: a transaction, or one statement outside any.
struct Group {
  enum class Ending : std::uint8_t { none, commit, rollback, prepare };

  GroupId id;
  std::uint32_t server_id = 0;
  std::uint32_t variables_server_id = 0;  // of its User_var events
  Ending ending = Ending::none;
  bool is_marked_for_skip = false;
  LogFormat format;
  bool has_compressed_events = false;
  bool is_incident = false;     // it has no events, and says that some were lost
  bool allows_parallel = true;  // unless skip_parallel_replication was set
  bool is_transactional = true;
  bool has_xid_event = false;           // and not a COMMIT, since an engine took part in the commit
  std::shared_ptr<const sql::Xid> xid;  // if it is an XA transaction
  SessionNeeds begun_with;              // as its BEGIN has them, where that is a Query event
  /// How many groups of its log must have committed before a worker may start it.
  std::uint32_t last_committed = 0;
  StepId ended_at = 0;
  Trail trail;
  Microseconds time = 0;          // by its server's clock
  Microseconds committed_at = 0;  // by the world's, where it was first logged
  Microseconds relay_lag = 0;     // by which `time` is later than `began_at()`
  std::string database;           // that was current for its BEGIN and COMMIT
  std::uint64_t end_offset = 0;
  std::vector<Event> events;
  GtidSet stands_for;  // if it is opaque: any number of transactions, of which only the GTIDs are known

  /// The time in its events' headers, which a replica keeps from its source.
  Microseconds began_at() const { return time - relay_lag; }
  bool is_opaque() const { return !stands_for.empty(); }
  std::uint32_t first_server_id() const {
    const Query* first =
        ending == Ending::none && !format.has_gtid_events && !events.empty() ? events.front().query() : nullptr;
    const bool opens_with_variable = first != nullptr && !first->inputs.user_variables.empty() &&
                                     !first->inputs.last_insert_id && !first->inputs.insert_id && !first->inputs.random;
    return opens_with_variable ? variables_server_id : server_id;
  }
  /// The statements that stand before and after its events: BEGIN and COMMIT, or those of XA.
  std::vector<std::string> opening() const;
  std::vector<std::string> closing() const;
  const Gtid* gtid() const { return std::get_if<Gtid>(&id); }
  const DomainGtid* domain_gtid() const { return std::get_if<DomainGtid>(&id); }
  /// Its GTID of either kind, or nothing.
  std::string name() const {
    return gtid() != nullptr ? gtid()->to_string() : domain_gtid() != nullptr ? domain_gtid()->to_string() : "";
  }
};
using GroupPtr = std::shared_ptr<const Group>;

}  // namespace replsim
