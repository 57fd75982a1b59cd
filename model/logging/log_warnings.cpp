// Who is told that a statement is unsafe: its client, and the error log.

#include "model/logging/logger.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

Condition warning_of(UnsafeReason unsafe_reason) {
  return {ErrorCode::unsafe_statement,
          fmt::format("Unsafe statement written to the binary log as a statement: {}.", describe(unsafe_reason))};
}

bool wants_warnings_logged(const Instance& server) {
  constexpr std::int64_t warning_level = 2;
  const Settings& globals = server.globals;
  return !server.policy.is_on(Rule::unsafe_log_obeys_log_warnings) ||
         (globals.is_on(Variable::log_warnings) && globals.is_on(Variable::log_unsafe_statements) &&
          globals.number(Variable::log_error_verbosity) >= warning_level);
}

}  // namespace

bool Logger::warns_though_unlogged(bool is_filtered) const {
  const Policy& policy = server_.policy;
  return server_.globals.is_on(Variable::log_bin) &&
         (is_logging() || !policy.is_on(Rule::unsafe_silent_when_log_bin_off)) &&
         (!is_filtered || !policy.is_on(Rule::unsafe_silent_when_filtered));
}

void Logger::warn_client() {
  if (!session_.settings.is_on(Variable::sql_notes)) return;
  for (const UnsafeReason unsafe_reason : state_.warned.members())
    session_.running.diagnostics.warn(ErrorCode::unsafe_statement, warning_of(unsafe_reason).message);
}

std::optional<Condition> Logger::warn_if_unsafe(const sql::Text& text) {
  const UnsafeReasons warned = state_.warned;
  if (warned.empty()) return std::nullopt;
  warn_client();
  if (wants_warnings_logged(server_)) {
    for (const UnsafeReason unsafe_reason :
         without_listed(warned, server_.policy, Rule::error_log_omits_reasons).members())
      server_.error_log.push_back(
          {session_.running.cause.step, ErrorLogLine::Level::warning, warning_of(unsafe_reason), text});
  }
  // Strict mode does not reach a DELETE.
  const bool fails = !server_.policy.is_on(Rule::unsafe_never_becomes_error) &&
                     session_.running.diagnostics.is_strict() && !session_.running.statement.facts.only_deletes;
  return fails ? std::optional(warning_of(warned.members().front())) : std::nullopt;
}

}  // namespace replsim
