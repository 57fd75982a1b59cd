#pragma once

#include "sim/commands/audit/schema/extract.hpp"
#include "sim/runner/overrides.hpp"
#include "sim/runner/serial_runner.hpp"

namespace replsim::audit {

/// The release and options that a workload is judged under.
class Setup {
 public:
  /// The overrides name a profile.
  explicit Setup(Overrides overrides);

  /// `options` are each OPTION=VALUE, and replace those of the same names.
  Setup with(std::span<const std::string> options) const;
  Setup with(const std::string& option) const { return with(std::span(&option, 1)); }

  const Overrides& overrides() const { return overrides_; }
  const Policy& policy() const { return started_.server(0).instance.policy; }
  const Settings& globals() const { return started_.server(0).instance.globals; }
  const World& started() const { return started_; }

 private:
  Overrides overrides_;
  World started_;
};

inline constexpr std::string_view loading_session = "SET sql_log_bin = 0, foreign_key_checks = 0, sql_mode = ''";

/// One connection to a server that has no replica.
class Sandbox {
 public:
  explicit Sandbox(const Setup& setup);

  sql::StatementPtr parse(std::string sql);
  /// A statement that is refused is undone.
  Outcome run(const sql::StatementPtr& statement);
  Outcome run(std::string sql) { return run(parse(std::move(sql))); }
  /// Throws Refusal if it fails.
  void require(std::string sql);
  /// Creates the database if need be.
  void use(const std::string& database);
  /// Makes the extract's tables, empty, outside the log and with foreign keys unchecked.
  void create_tables(const Extract& extract, bool with_temporaries);
  void create_functions(const Extract& extract);

  sql::Dialect dialect() { return runner_.world().dialect(client); }
  const Connection& connection() const { return runner_.world().connection(client); }
  const Session& session() const { return connection().session; }
  const Server& server() const { return runner_.world().server(0); }
  const Store& store() const { return server().instance.store; }
  /// Empty if there is no such table.
  std::vector<Row> rows_of(const ObjectName& table) const;

 private:
  static constexpr ClientRef client{0, "audit"};

  SerialRunner runner_;
};

}  // namespace replsim::audit
