#pragma once

#include "sim/commands/audit/schema/extract.hpp"
#include "sim/commands/audit/schema/sandbox.hpp"

namespace replsim::audit {

/// A statement of a dump, with where it stands.
struct DumpStatement {
  std::string sql;
  Place place;
};

struct Dump {
  std::vector<DumpStatement> statements;  // of rows, only the first few of each table
  std::string database;                   // that is current at its start; empty if it does not say
  std::vector<Remark> notes;
  std::vector<UnreadLines> unread;
};

/// A scheduled event logs its statements one by one, as a procedure does, so the audit holds its body as one.
struct EventBody {
  ObjectName procedure;
  Place place;
};

/// The application's tables and stored programs: a dump's, and those that its log goes on to define.
class Schema {
 public:
  /// Throws Refusal if a statement cannot be read, and it is not even clear what it defines.
  Schema(Dump dump, const Setup& setup);

  /// The database that a statement's names are in. `current` is empty where the log does not say.
  std::string database_for(const std::string& current, const sql::Mentions& mentions);
  /// Throws Refusal if the statement calls a routine, or reaches an object, whose definition is not known.
  Extract extract(const sql::Statement& statement, const std::string& database) const;
  bool has_function(std::string_view name) const;
  /// Whether a table of that name, in any database, has a column that is named like a secret.
  bool has_secret_column(std::string_view table) const;

  /// Takes in a definition from the log. Nothing is ever dropped, since a digest is judged once for all its runs.
  /// Gives whether an object that was known has changed.
  bool learn(const sql::StatementPtr& parsed, const std::string& database, const Place& place);
  /// Marks the object that this unreadable DDL defines as unknown, so that no statement that uses it can be judged.
  /// Returns false if the object's name cannot be found in the text.
  bool note_unreadable(std::string_view sql, const std::string& database, const std::string& why);

  /// The permanent tables in which a replica has no key to find a row by.
  std::vector<ObjectName> tables_without_key() const;
  const std::vector<Remark>& notes() const { return notes_; }
  const Dump& dump() const { return dump_; }
  const std::vector<EventBody>& events() const { return events_; }

 private:
  class Extractor;

  void load(const std::string& database);
  void load(const DumpStatement& statement);
  void take_event(const sql::Statement& statement, const Place& place);

  Dump dump_;
  Setup setup_;
  Sandbox sandbox_;
  std::string home_;          // the database of a statement whose log names none
  bool is_nameless_ = false;  // the dump names no database, so it stands for whichever the log uses
  bool has_adopted_name_ = false;
  std::set<ObjectName> temporaries_;        // held as permanent tables
  std::map<ObjectName, std::string> gaps_;  // why each is unknown; a routine's name is in lower case
  std::vector<EventBody> events_;
  std::vector<Remark> notes_;
};

}  // namespace replsim::audit
