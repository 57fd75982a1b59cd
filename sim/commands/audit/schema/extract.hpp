#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "model/cluster/world.hpp"
#include "model/policy/policy.hpp"
#include "model/storage/schema.hpp"

namespace replsim::audit {

struct ExtractedTable {
  SchemaPtr schema;  // with only the triggers that can fire, and the foreign keys to other tables of the extract
  EnumSet<RowOperation> writes;
  bool is_temporary = false;
  std::set<std::string> references;  // if it is written: every foreign key from it or to it
  std::vector<Row> rows;             // the first few of the dump's
};

/// The part of a schema that one statement can reach.
struct Extract {
  std::map<ObjectName, ExtractedTable> tables;
  std::vector<std::shared_ptr<const View>> views;  // each after those that it reads
  std::map<ObjectName, RoutinePtr> functions;      // these two by name in lower case
  std::map<ObjectName, RoutinePtr> procedures;
  World empty_server;                // of the audited release
  std::vector<std::string> missing;  // why, for each table or view that is not to be had

  const ExtractedTable* find_table(const ObjectName& name) const;
  const View* find_view(const ObjectName& name) const;
  /// A view's or routine's functions may be of another database than the statement's. Null for a built-in one.
  const Routine* find_function(const ObjectName& name, const std::string& database) const;
  const Routine& procedure(const ObjectName& name, const std::string& database) const;
  /// With no rows.
  Store definitions() const;
  bool writes_transactional() const;
  /// Whether it, or anything that it calls, can change a row.
  bool may_write(const Routine& routine) const;
};

/// A statement that defines something, and the database that it is run in.
struct DefiningStatement {
  std::string database;
  std::string sql;
  bool is_compound = false;
};

/// What must be set for the tables to be made in any order, whatever their defaults. Empty if nothing need be.
std::string loading_settings(const Extract& extract);
/// A release that lacks a column's collation gets its nearest.
std::string create_table_text(const TableSchema& schema, bool is_temporary, const Policy& policy);
/// Of the routines, views and triggers, for after the tables have their rows.
std::vector<DefiningStatement> program_definitions(const Extract& extract);

inline ObjectName resolved(const ObjectName& name, const std::string& database) {
  return {name.database.empty() ? database : name.database, name.name};
}

}  // namespace replsim::audit
