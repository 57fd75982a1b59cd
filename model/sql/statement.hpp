#pragma once

#include "model/base/enum_set.hpp"
#include "model/sql/administration.hpp"
#include "model/sql/ddl.hpp"
#include "model/sql/xid.hpp"

/// The syntax tree of whole statements and of stored programs.
namespace replsim::sql {

/// Forms of statement that bear on how it may be logged.
enum class Form : std::uint8_t {
  select_from_table,
  skip_locked,
  insert_ignore_select,
  insert_select_update,
  replace_select,
  update_ignore,
  upsert,
  multi_update,
  create_select,  // of a table that is not temporary
  last_sequence_value,
  load_data,
  json_table,
  window,
};

struct TableMention {
  ObjectName name;
  EnumSet<RowOperation> writes;
  std::string alias;
  bool is_for_update = false;
};

/// What a statement or program names. A server decides how to log from this, before it runs anything.
struct Mentions {
  std::vector<TableMention> tables;
  std::vector<ObjectName> functions;  // built-in and stored alike
  std::vector<ObjectName> procedures;
  std::vector<ObjectName> sequences;  // that it moves on
  std::vector<SystemVariable> variables;
  EnumSet<Form> forms;
  std::size_t limits = 0;
  std::size_t zero_limits = 0;  // of those, how many are LIMIT 0

  void add(const Mentions& other);
};

/// The file of LOAD DATA or of SELECT ... INTO, with its FIELDS and LINES clauses.
struct DataFile {
  std::string path;
  std::string_view source;
  std::string charset;
  bool is_raw = false;  // DUMPFILE
  std::string field_end = "\t";
  std::string quote;
  bool quotes_only_text = false;
  std::string escape = "\\";
  std::string line_start;
  std::string line_end = "\n";
};

struct SelectStatement {
  QueryPtr query;
  std::vector<Expr> into;
  std::shared_ptr<const DataFile> file;
};

struct Assignment {
  ColumnRef column;
  Expr value;
};

/// Where the rows of LOAD DATA come from.
struct Load {
  DataFile file;
  bool is_local = false;
  std::uint64_t ignored_lines = 0;
  std::vector<Expr> targets;  // of the fields: columns and user variables
  std::vector<Assignment> assignments;
};

/// INSERT, REPLACE and LOAD DATA.
struct Insert {
  ObjectName table;
  std::vector<std::string> partitions;
  std::optional<std::vector<std::string>> columns;
  std::vector<std::vector<Expr>> rows;
  QueryPtr query;
  std::shared_ptr<const Load> load;
  bool delayed = false;
  bool ignore = false;
  OnDuplicate on_duplicate = OnDuplicate::fail;
  std::string row_alias;
  std::vector<std::string> column_aliases;
  std::vector<Assignment> updates;
  std::vector<SelectItem> returning;
};

/// The rows that an UPDATE or DELETE works on.
struct RowSelection {
  std::vector<TableRef> tables;
  std::optional<Expr> where;
  std::vector<OrderItem> order;
  std::unique_ptr<const Limit> limit;
};

struct Update {
  RowSelection rows;
  std::vector<Assignment> assignments;
  bool ignore = false;
};

struct Delete {
  RowSelection rows;
  std::vector<ObjectName> targets;  // empty in the single-table form
  bool ignore = false;
  std::vector<SelectItem> returning;
};

struct SetVariable {
  Expr target;  // a user, system or local variable, or NEW.column
  Expr value;
};

struct Set {
  std::vector<SetVariable> assignments;
  bool persists = false;  // its global ones outlast a restart
};

struct Use {
  std::string database;
};

struct Begin {
  bool consistent_snapshot = false;
  std::optional<bool> read_only;
};

struct EndTransaction {
  bool commit = true;
  bool chain = false;
};

struct Savepoint {
  enum class Action : std::uint8_t { set, roll_back, release };
  Action action = Action::set;
  std::string name;
};

struct Xa {
  enum class Verb : std::uint8_t { start, end, prepare, commit, roll_back, recover };
  /// What may follow the xid.
  enum class Option : std::uint8_t { none, join, resume, suspend, one_phase, convert_xid };
  Verb verb = Verb::start;
  Xid xid;
  Option option = Option::none;
};

struct LockTables {
  struct Item {
    ObjectName name;
    std::string alias;
    bool write = false;
  };
  std::vector<Item> items;  // none for UNLOCK TABLES
  bool global = false;      // FLUSH TABLES WITH READ LOCK
};

struct CallProcedure {
  ObjectName name;
  std::vector<Expr> arguments;
};

struct Prepare {
  std::string name;
  std::optional<Expr> text;  // none for DEALLOCATE
};

struct Execute {
  std::string name;
  std::optional<Expr> text;  // in its place, for EXECUTE IMMEDIATE
  std::vector<Expr> arguments;
};

/// DO, and in a program the test of an IF or the value of a RETURN.
struct Evaluate {
  std::vector<Expr> expressions;
};

struct Signal {
  bool resignal = false;
  std::string sqlstate;
  std::optional<Expr> message;
  std::optional<Expr> number;
};

struct GetDiagnostics {
  enum class Item : std::uint8_t { row_count, number, sqlstate, error_number, message };
  std::vector<std::pair<Expr, Item>> items;
};

/// MariaDB's SET STATEMENT ... FOR.
struct SetStatement {
  Set settings;
  StatementPtr statement;
};

/// ANALYZE, OPTIMIZE, REPAIR and FLUSH: logged, but without effect on rows.
struct Maintenance {
  std::string operation;  // in lower case
  std::vector<ObjectName> tables;
  bool logged = true;
  bool rotates_log = false;
  bool rotates_relay_log = false;
  bool reloads_accounts = false;
};

/// SHOW, DESCRIBE, EXPLAIN, CHECKSUM TABLE and CHECK TABLE.
struct Show {
  enum class Subject : std::uint8_t {
    databases,
    tables,
    table_status,
    columns,
    indexes,
    triggers,
    events,
    procedures,
    functions,
    packages,
    processes,
    engines,
    collations,
    character_sets,
    plugins,
    variables,
    status,
    warnings,
    errors,
    plan,
    grants,
    create_table,
    create_view,
    create_database,
    create_trigger,
    create_procedure,
    create_function,
    create_event,
    create_sequence,
    checksums,
    checks
  };
  Subject subject = Subject::tables;
  ObjectName name;  // only a database, for a list of what one holds
  std::vector<ObjectName> tables;
  bool is_full = false;
  std::optional<std::string> like;
  std::shared_ptr<const Expr> where;
  VariableScope scope = VariableScope::unspecified;
  AccountName account = AccountName::root();
  QueryPtr query;  // that is explained
};

/// Nothing but comments, such as a versioned one for a later server.
struct Empty {};

/// Definitions are large and rare, so they are held apart from the statements that run by the million.
struct Definition {
  std::variant<CreateTable, AlterTable, DropTables, RenameTables, Truncate, CreateDatabase, AlterDatabase, CreateView,
               CreateTrigger, CreateRoutine, AlterRoutine, DefineSequence, DefineEvent, DropObjects, Maintenance,
               ManageAccounts, RenameAccounts, ChangeGrants, SetDefaultRoles>
      node;
  AccountName definer = AccountName::root();

  bool concerns_accounts() const {
    return std::holds_alternative<ManageAccounts>(node) || std::holds_alternative<RenameAccounts>(node) ||
           std::holds_alternative<ChangeGrants>(node) || std::holds_alternative<SetDefaultRoles>(node);
  }

  /// Such a statement causes no commit.
  bool concerns_temporary_tables() const {
    const auto* create = std::get_if<CreateTable>(&node);
    const auto* drop = std::get_if<DropTables>(&node);
    return (create != nullptr && create->temporary) || (drop != nullptr && drop->temporary);
  }
};
using DefinitionPtr = std::shared_ptr<const Definition>;

/// Text that other releases accept, and that this one answers with error 1064.
struct SyntaxError {
  std::string message;
};

/// BINLOG, with events in base 64: as a string, or in the user variables that hold its fragments.
struct BinlogEvents {
  std::string text;
  std::vector<std::string> fragments;
};

using StatementNode =
    std::variant<Empty, SyntaxError, SelectStatement, Insert, Update, Delete, DefinitionPtr, Set, Use, Begin,
                 EndTransaction, Savepoint, Xa, LockTables, CallProcedure, Prepare, Execute, Evaluate, Signal,
                 GetDiagnostics, AdministrationPtr, SetStatement, Show, BinlogEvents>;

/// A local variable or `?` in a statement's text. The log has its value in its place.
struct Placeholder {
  std::string_view source;
  std::size_t index = 0;
  bool is_parameter = false;
  bool is_bare = false;  // in LIMIT, where only a number may stand
};

/// A short INSERT, UPDATE or DELETE with its numbers and strings taken out. Statements of one shape can share a plan.
/// Those in a query, ORDER BY or LIMIT stay in, since they can name a column or change how the statement is logged.
struct Shape {
  std::string text;  // empty for any other statement
  std::uint64_t hash = 0;
  std::vector<Literal> literals;
};

struct Statement {
  StatementNode node;
  Text text;
  Mentions mentions;
  std::vector<Placeholder> placeholders;
  Shape shape;

  template <typename Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

struct Instruction {
  enum class Kind : std::uint8_t {
    run,          // `statement`
    jump,         // to `target`
    jump_unless,  // to `target`, unless the statement before gave true
    give_back,    // return what the statement before gave
    open_cursor,  // cursor `target` takes the rows of the statement before
    fetch,        // from cursor `target` into `slots`
    close_cursor,
    discard_cursor,  // at its declaration, as a block may be entered again
    leave_handler,   // `target` is where an EXIT handler goes on
    case_not_found,
  };
  Kind kind = Kind::run;
  StatementPtr statement;
  std::size_t target = 0;
  std::size_t continue_at = 0;  // where a CONTINUE handler goes on if this fails
  std::vector<std::size_t> slots;
};

struct HandledCondition {
  enum class Kind : std::uint8_t { number, sqlstate, warning, not_found, exception };  // the most specific first
  Kind kind = Kind::exception;
  int number = 0;
  std::string sqlstate;
};

struct Handler {
  std::vector<HandledCondition> conditions;
  bool exits = false;
  std::size_t body_begin = 0;
  std::size_t body_end = 0;
  std::size_t scope_begin = 0;  // the instructions that it covers
  std::size_t scope_end = 0;
};

struct Local {
  enum class Mode : std::uint8_t { declared, in, out, inout };
  std::string name;
  std::optional<TypeSpec> type;  // none for the hidden operand of a CASE
  Mode mode = Mode::declared;
};

/// The body of a routine or trigger, flattened so that a running one is a position and its variables.
struct Program {
  std::vector<Instruction> code;
  std::vector<Handler> handlers;
  std::vector<Local> locals;  // the parameters first
  std::size_t parameter_count = 0;
  std::size_t cursor_count = 0;
  std::vector<std::string> trigger_columns;
  Mentions mentions;
  std::string_view text;
};

}  // namespace replsim::sql
