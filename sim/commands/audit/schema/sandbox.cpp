#include "sim/commands/audit/schema/sandbox.hpp"

#include "model/base/text.hpp"
#include "sim/runner/server_setup.hpp"

namespace replsim::audit {

namespace {

/// The files that a log names were on another machine, and a verdict must hold whatever was in them.
class EmptyFiles final : public DataFiles {
 public:
  std::shared_ptr<const std::string> read(const std::string& /*path*/, std::string_view /*near*/) const override {
    return std::make_shared<const std::string>();
  }
};

}  // namespace

Setup::Setup(Overrides overrides) : overrides_(std::move(overrides)) {
  Scenario scenario;
  // A log that shows a LOAD DATA LOCAL is of a server that allows it.
  read_scenario(scenario, "audit", ".defaults local_infile=ON\n.server source\n");
  Configuration configuration = configuration_of(scenario, overrides_, 0);
  configuration.data_files = std::make_shared<const EmptyFiles>();
  started_.add_server("source", configuration);
}

Setup Setup::with(std::span<const std::string> options) const {
  std::vector<Option> all = parse_options(overrides_.options);
  replace_options(all, parse_options(options));
  Overrides changed{overrides_.profile, {}, overrides_.rules};
  for (const Option& option : all) changed.options.push_back(fmt::format("{}={}", option.name, option.value));
  return Setup(std::move(changed));
}

Sandbox::Sandbox(const Setup& setup) : runner_(setup.started()) { dialect(); }

sql::StatementPtr Sandbox::parse(std::string sql) { return runner_.parse(client, std::move(sql)); }

Outcome Sandbox::run(const sql::StatementPtr& statement) {
  std::optional<Outcome> outcome = runner_.run({client, statement});
  ensure(outcome.has_value() || session().running.wait != WaitReason::lock,
         "a server's only connection waits for no lock");
  if (outcome) return std::move(*outcome);
  runner_.world().abandon_statement(client);
  not_modelled("a statement that waits for another connection");
}

void Sandbox::require(std::string sql) {
  if (const Condition error = run(std::move(sql)).error; error.code != ErrorCode::none) throw Refusal(error.message);
}

void Sandbox::use(const std::string& database) {
  if (database == session().database) return;
  if (store().catalog().find_database(database) == nullptr) require("CREATE DATABASE " + quote_identifier(database));
  require("USE " + quote_identifier(database));
}

void Sandbox::create_tables(const Extract& extract, bool with_temporaries) {
  require(std::string(loading_session));
  for (const auto& [name, table] : extract.tables) {
    use(name.database);
    if (with_temporaries || !table.is_temporary)
      require(create_table_text(*table.schema, false, server().instance.policy));
  }
}

void Sandbox::create_functions(const Extract& extract) {
  for (const DefiningStatement& function : program_definitions({.functions = extract.functions})) {
    use(function.database);
    require(function.sql);
  }
}

std::vector<Row> Sandbox::rows_of(const ObjectName& table) const {
  std::vector<Row> rows;
  if (const Table* found = store().find_table(table)) {
    found->for_each([&rows](const auto&, const Record& record) {
      if (record.newest.row) rows.push_back(record.newest.row);
    });
  }
  return rows;
}

}  // namespace replsim::audit
