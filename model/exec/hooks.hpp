#pragma once

#include "model/exec/ddl_log_hooks.hpp"
#include "model/exec/session.hpp"
#include "model/exec/system/fields.hpp"

/// The interfaces through which the executor reaches the layers above it.
namespace replsim {

struct XaRecord;
class Frame;

/// Which columns a statement gave values to. Empty means all.
using ColumnSet = std::vector<bool>;

/// What a function can wait for.
struct Awaited {
  enum class Kind : std::uint8_t { named_lock, gtids, domain_position, log_position, time };
  Kind kind = Kind::named_lock;
  std::string subject;
  std::optional<Microseconds> timeout;
};

/// What the executor tells the log. The log decides what is written, and gives nothing back but the error of work that
/// it cannot record.
class LogHooks {
 public:
  LogHooks() = default;
  LogHooks(const LogHooks&) = delete;
  LogHooks& operator=(const LogHooks&) = delete;
  virtual ~LogHooks() = default;

  /// The session's statement facts are known and nothing has run.
  virtual void open_statement() = 0;
  /// As open_statement, for a statement that is a row event.
  virtual void open_row_event() = 0;
  virtual void changed_row(const SchemaPtr& table, const Change& change, const ColumnSet& written,
                           RowPartitions partitions) = 0;
  /// A statement that changes rows has ended, or a stored function that did so for a SELECT, SET or DO.
  virtual void ran(const sql::Text& text, ErrorCode error) = 0;
  virtual void close_statement(bool succeeded) = 0;
  virtual void notify(const ddl::Notice& notice) = 0;

  virtual void set_savepoint(const std::string& name) = 0;
  virtual void roll_back_to(const std::string& savepoint) = 0;
  virtual void commit() = 0;
  virtual void roll_back() = 0;
  /// XA PREPARE. The log notes in the transaction's record whether it has written it.
  virtual void prepare(XaRecord& transaction) = 0;
  /// XA COMMIT or XA ROLLBACK of one that is prepared.
  virtual void settle(const XaRecord& transaction, bool commits) = 0;
};

/// The part of a session's logging state that changes how its statements run. Only the log writes it.
struct LogStatus {
  bool logs_rows = false;    // for the running statement, which must then hand over each row that it changes
  bool is_in_rows = false;   // the last statement's format, which temporary tables can pin
  bool is_enlisted = false;  // the transaction has logged something, through either cache
};

/// Owns the GTID of a session's transaction, and finishes its commit once the log has it.
class Committer {
 public:
  Committer() = default;
  Committer(const Committer&) = delete;
  Committer& operator=(const Committer&) = delete;
  virtual ~Committer() = default;

  /// Before any statement outside a trigger or function. False if it belongs to a GTID that the server has had, and so
  /// is passed over. Throws if gtid_next forbids it.
  virtual bool admits(const sql::Statement& statement) = 0;
  /// Called when a top-level statement fails outside a transaction, or a replicated or replayed transaction fails. The
  /// session releases its gtid_next GTID without committing it: at once, or when the replayed transaction ends.
  virtual void give_up() = 0;
  /// The GTID that the session owns is free again, and has not been executed.
  virtual void give_up_gtid() = 0;
  virtual void set_next_gtid(std::string_view text) = 0;
  virtual std::string next_gtid() const = 0;
  /// That its events are logged with.
  virtual std::uint32_t server_id() const = 0;
  /// `may_wait` if the statement does nothing more, so that semi-synchronous replicas can acknowledge first.
  virtual void commit_in_engine(bool may_wait) = 0;
  /// COMMIT or ROLLBACK, or the end of a statement that stands for one.
  virtual void end_transaction(bool committed) = 0;
};

/// The files that a scenario gives LOAD DATA. It may be asked from several threads.
class DataFiles {
 public:
  DataFiles() = default;
  DataFiles(const DataFiles&) = delete;
  DataFiles& operator=(const DataFiles&) = delete;
  virtual ~DataFiles() = default;

  /// Throws a Refusal that blames `near`, for a file that is missing or off limits.
  virtual std::shared_ptr<const std::string> read(const std::string& path, std::string_view near) const = 0;
};

/// The server around the executor.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  virtual void administer(Context& context, const sql::Administration& statement) = 0;
  virtual void rotate_log() = 0;
  /// What applies the events of a BINLOG statement, or null if they change no row.
  virtual std::unique_ptr<Frame> play_events(Context& context, const sql::BinlogEvents& statement) = 0;
  virtual bool is_applying() const = 0;
  /// Of all its connections.
  virtual std::size_t prepared_statements() const = 0;
  virtual bool has_happened(const Awaited& awaited, SessionId session) const = 0;
  /// The variables that show the state of the log and of replication, such as gtid_executed.
  virtual std::string read_state(std::string_view variable) const = 0;
  virtual void write_state(std::string_view variable, std::string_view value) = 0;
  /// BINLOG_GTID_POS(). Nothing if no transaction starts there.
  virtual std::optional<std::string> gtid_position_at(std::string_view file, std::uint64_t offset) const = 0;
  /// Throws if that state forbids the value.
  virtual void check_setting(const VariableInfo& variable, const Settings& changed, bool is_global) const = 0;
  /// A filter or the skip counter, for the channel of that name.
  virtual void set_for_source(const std::string& name, const VariableInfo& variable, const Value& value) = 0;
  /// The rows of a system table that shows connections, channels or GTIDs.
  virtual std::vector<Fields> rows_of(std::string_view table) const = 0;
  /// Those that the model has, for SHOW STATUS. One that only other releases have is NULL.
  virtual Fields status_variables(SessionId session) const = 0;
};

}  // namespace replsim
