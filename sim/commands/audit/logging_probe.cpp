#include "sim/commands/audit/logging_probe.hpp"

namespace replsim::audit {
namespace {

bool is_logging_error(ErrorCode code, const Policy& policy) {
  using enum ErrorCode;
  return std::ranges::any_of(std::array{row_format_with_statement_engine, statement_format_with_row_engine,
                                        gtid_mixed_engines, gtid_create_select, gtid_temporary_in_transaction},
                             [&](ErrorCode known) { return policy.shown({known}).code == code; });
}

void prepare(Sandbox& sandbox, const Trial& trial) {
  const Extract& extract = trial.occurrence.extract;
  const Circumstances& circumstances = trial.occurrence.circumstances;
  sandbox.create_tables(extract, false);
  for (const DefiningStatement& program : program_definitions(extract)) {
    sandbox.use(program.database);
    sandbox.require(program.sql);
  }
  sandbox.use(trial.database);
  if (circumstances.follows_transactional_write()) sandbox.require(std::string(create_earlier_work));
  sandbox.require("SET sql_log_bin = 1, sql_mode = DEFAULT");
  for (const std::string& set : {circumstances.settings->statement(), trial.runnable.variables}) {
    if (!set.empty()) sandbox.require(set);
  }
  for (const auto& [name, table] : extract.tables) {
    if (!table.is_temporary) continue;
    sandbox.use(name.database);
    sandbox.require(create_table_text(*table.schema, true, trial.setup.policy()));
  }
  sandbox.use(trial.database);
  sandbox.require(circumstances.in_transaction() ? "BEGIN" : "SET autocommit = 1");
  if (circumstances.follows_transactional_write()) sandbox.run(std::string(do_earlier_work));
}

}  // namespace

Logging probe(const Trial& trial) {
  Sandbox sandbox(trial.setup);
  prepare(sandbox, trial);
  const LoggingState state = logging_state_of(sandbox.server().instance, sandbox.session(), sandbox.connection().log);
  const sql::StatementPtr statement = sandbox.parse(trial.runnable.sql);
  const Outcome outcome = sandbox.run(statement);
  Logging logging{.settings = sandbox.session().settings,
                  .is_filtered = !sandbox.server().binlog.filter.passes(trial.database)};
  if (is_logging_error(outcome.error.code, trial.setup.policy())) {
    logging.refusal = outcome.error;
    return logging;
  }
  if (statement->as<sql::DefinitionPtr>() != nullptr && query_of(*statement) == nullptr) return logging;
  // Any error after the statement's names were bound is one of empty tables and made-up values.
  const Facts& facts = sandbox.session().running.statement.facts;
  if (outcome.error.code != ErrorCode::none && facts.tables.empty()) throw Refusal(outcome.error.message);
  if (logging.settings.is_on(Variable::sql_log_bin) &&
      !(logging.is_filtered && state.format == BinlogFormat::statement))
    logging.choice = choose_format(facts, state, trial.setup.policy());
  return logging;
}

}  // namespace replsim::audit
