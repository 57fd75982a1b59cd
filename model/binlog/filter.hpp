#pragma once

#include "model/exec/settings.hpp"
#include "model/sql/statement.hpp"

/// The binlog-* and replicate-* options.
namespace replsim {

/// A statement is judged by the database that was current, and a row event by its table's.
struct DatabaseFilter {
  /// `prefix` is "binlog" or "replicate".
  static DatabaseFilter from(const Settings& options, const Policy& policy, std::string_view prefix);

  bool empty() const { return wanted.empty() && ignored.empty(); }
  bool passes(std::string_view database) const;

  std::vector<std::string> wanted;
  std::vector<std::string> ignored;
  bool needs_database = false;
};

class ReplicaFilter {
 public:
  ReplicaFilter() = default;
  /// Refuses a malformed option.
  ReplicaFilter(const Settings& options, const Policy& policy);

  bool empty() const { return databases_.empty() && !has_table_rules() && rewrites_.empty(); }
  /// What the others are then asked about: the name after replicate_rewrite_db and lower_case_table_names.
  std::string rewritten(const std::string& database) const;
  sql::ObjectName rewritten(const sql::ObjectName& table) const {
    return {rewritten(table.database), folds_names_ ? lower(table.name) : table.name};
  }
  bool passes_database(std::string_view database) const { return databases_.passes(database); }
  /// For CREATE, ALTER and DROP DATABASE.
  bool passes_definition_of(std::string_view database) const;
  /// For a statement that changes these tables. The first that any rule names decides for all.
  bool passes_tables(std::span<const sql::ObjectName> changed) const;
  /// Whether the replica is meant to have the table.
  bool keeps(const sql::ObjectName& table) const {
    return passes_database(table.database) && passes_tables({&table, 1});
  }

 private:
  bool has_table_rules() const {
    return !wanted_.empty() || !ignored_.empty() || !wild_wanted_.empty() || !wild_ignored_.empty();
  }

  DatabaseFilter databases_;
  std::vector<std::string> wanted_;
  std::vector<std::string> ignored_;
  std::vector<std::string> wild_wanted_;
  std::vector<std::string> wild_ignored_;
  std::vector<std::pair<std::string, std::string>> rewrites_;
  bool folds_names_ = false;
  bool ignores_case_ = false;
  bool checks_all_for_databases_ = false;
};

}  // namespace replsim
