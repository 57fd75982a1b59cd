// Causes that an applier's error itself points at.

#include "model/exec/variable_table.hpp"
#include "model/sql/parse.hpp"
#include "sim/check/causes.hpp"
#include "sim/check/statement_kind.hpp"

namespace replsim {
namespace {

/// An error that a setting decides, which the log does not carry.
struct Limit {
  ErrorCode error;
  std::string_view variable;
};

constexpr auto limit_errors = std::to_array<Limit>({
    {ErrorCode::table_full, "max_heap_table_size"},
    {ErrorCode::packet_overflow, "max_allowed_packet"},
    {ErrorCode::row_too_large, "innodb_strict_mode"},
    {ErrorCode::illegal_table_option, "innodb_strict_mode"},
    {ErrorCode{3636}, "cte_max_recursion_depth"},
});

std::string global_of(const Server& server, const VariableInfo& variable) {
  return server.instance.globals.read(variable).to_string();
}

std::optional<Cause> explain_limit(const Link& link, const Condition& error) {
  for (const Limit& limit : limit_errors) {
    if (link.replica.instance.policy.shown({limit.error}).code != error.code) continue;
    const VariableInfo& variable = variable_named(limit.variable);
    const std::string own = global_of(link.replica, variable);
    const std::string theirs = global_of(link.source, variable);
    return Cause{"setting-not-logged",
                 fmt::format("The log does not carry {}. The applier has the replica's global value, {}, and {}.",
                             limit.variable, own,
                             own == theirs ? "the session on the source had one of its own"
                                           : fmt::format("{} has {}", link.source_name(), theirs)),
                 fmt::format("Set {} on {} to what the statement needs.", limit.variable, link.replica_name())};
  }
  return std::nullopt;
}

std::optional<Cause> explain_account(const Link& link, const Condition& error) {
  const auto is_named = [&error](const AccountName& name) {
    return name != AccountName::root() && std::ranges::count(error.accounts, name.quoted()) > 0;
  };
  const Accounts& own = link.replica.instance.store.catalog().accounts;
  for (const auto& [name, account] : own) {
    if (!is_named(name) || account.defined.is_replicated()) continue;
    return Cause{"account-made-on-replica",
                 fmt::format("{} has had an account {} of its own since {}.", link.replica_name(), name.quoted(),
                             link.line_of(account.defined.step)),
                 fmt::format("On {}, run SET sql_log_bin = 0; DROP USER {}. Make accounts on {} only.",
                             link.replica_name(), name.quoted(), link.source_name())};
  }
  for (const auto& [name, account] : link.source.instance.store.catalog().accounts) {
    if (own.contains(name) || !is_named(name)) continue;
    const std::optional<Cause> absence = explain_one_sided(link, account.defined, true);
    return Cause{"account-missing-on-replica",
                 std::string(trim(fmt::format("{} lacks the account {}, which {} defined at {}. {}",
                                              link.replica_name(), name.quoted(), link.source_name(),
                                              link.line_of(account.defined.step), absence.value_or(Cause{}).why))),
                 fmt::format("Create the account on {}, with sql_log_bin=0, and give it the grants that it has on {}.",
                             link.replica_name(), link.source_name())};
  }
  return std::nullopt;
}

std::optional<Cause> explain_denial(const Link& link, const Condition& error) {
  if (error.code != ErrorCode::table_access_denied && error.code != ErrorCode::routine_access_denied &&
      error.code != ErrorCode::view_invalid)
    return std::nullopt;
  const Accounts& theirs = link.source.instance.store.catalog().accounts;
  for (const auto& [name, account] : link.replica.instance.store.catalog().accounts) {
    const auto original = theirs.find(name);
    if (original == theirs.end() || original->second.grants == account.grants) continue;
    return Cause{
        "grants-differ",
        fmt::format(
            "A stored program runs with the grants of its DEFINER, and those of {} on {} are not what they are on {}.",
            name.quoted(), link.replica_name(), link.source_name()),
        fmt::format("Give the account the same grants on {}, with sql_log_bin=0.", link.replica_name())};
  }
  return std::nullopt;
}

std::optional<Cause> explain_rename(const Link& link, const Query& query) {
  if (!statement_kind(query.text.view).starts_with("RENAME") || link.channel.applier.filter.empty())
    return std::nullopt;
  const sql::StatementPtr statement = sql::parse(query.text, link.source.instance.policy.dialect());
  const auto* rename = std::get_if<sql::RenameTables>(&(*statement->as<sql::DefinitionPtr>())->node);
  for (auto [name, new_name] : rename == nullptr ? decltype(rename->pairs){} : rename->pairs) {
    if (name.database.empty()) name.database = query.database;
    if (link.counterpart(name) || link.replica.instance.store.find_table(name) != nullptr) continue;
    return Cause{
        "filter-meets-rename",
        fmt::format("Replication filters exclude {} from {}, but they let this whole RENAME through, because it also "
                    "names a table that is replicated.",
                    name.qualified(), link.replica_name()),
        "Let the filters treat a table and its shadow copies alike, such as with a pattern in replicate_wild_do_table. "
        "Copy the table again, and skip the event."};
  }
  return std::nullopt;
}

std::optional<Cause> explain_release(const Link& link, const Condition& error) {
  using enum ErrorCode;
  const std::string_view own = link.replica.instance.policy.profile();
  const std::string_view theirs = link.source.instance.policy.profile();
  const std::array of_language{parse_error,        unknown_privilege,       unknown_variable, unknown_collation,
                               wrong_date_literal, regexp_illegal_argument, regexp_error,     character_set_mismatch};
  if (own == theirs || std::ranges::count(of_language, error.code) == 0) return std::nullopt;
  return Cause{"releases-differ", fmt::format("{} accepts this statement, and {} does not.", theirs, own),
               "Write it so that both releases accept it. replsim audit --target finds such statements in a log."};
}

/// An error that has one cause, which needs no more than the servers' names: {0} is the replica, and {1} its source.
struct KnownStop {
  int error;
  std::string_view rule;
  std::string_view why;
  std::string_view fix;
};

constexpr auto known_stops = std::to_array<KnownStop>({
    {22, "collation-unknown-to-replica",
     "Every statement, and every BEGIN, carries its session's collations, and {0} lacks those that came with MySQL "
     "8.0.",
     "On {1}, set collation_server and default_collation_for_utf8mb4 to utf8mb4_general_ci, and have clients name that "
     "in SET NAMES."},
    {1298, "time-zone-not-loaded",
     "The log carries only the name of a time zone, and the mysql.time_zone tables of {0} lack it.",
     "Fill those tables on {0} as on {1}, with sql_log_bin=0, and run START REPLICA."},
    {1397, "xa-not-prepared-on-replica",
     "{0} has no prepared XA transaction of that name: it was ended there, or its XA PREPARE was filtered or never "
     "logged.",
     "Check the transaction's rows against {1}, and skip the event. End XA transactions on the source only."},
    {1399, "xa-meets-filter",
     "A filter on {0} has dropped part of an XA transaction's statements, since it judges them by the current "
     "database.",
     "Do not filter by database where XA is used."},
    {1440, "xa-name-in-use", "{0} still has a prepared XA transaction of that name.",
     "End it there with sql_log_bin=0, as {1} did, and run START REPLICA."},
    {3750, "primary-key-required",
     "The table would have no primary key. {0} forbids that, through REQUIRE_TABLE_PRIMARY_KEY_CHECK or "
     "sql_require_primary_key.",
     "Give the table a primary key, or set REQUIRE_TABLE_PRIMARY_KEY_CHECK to GENERATE or OFF."},
    {3898, "xa-meets-filter",
     "An XA transaction has changed no row on {0} and logged nothing there, which a replica does not allow. A filter "
     "can do that, and so can a statement that matches no row if log_replica_updates is off.",
     "Do not filter tables that XA transactions change, and log XA transactions as rows."},
});

std::optional<Cause> explain_letter_case(const Link& link, const Condition& error) {
  const auto folds = [](const Server& server) {
    return server.instance.globals.is_on(Variable::lower_case_table_names);
  };
  if (folds(link.source) == folds(link.replica) || error.code != ErrorCode::no_such_table) return std::nullopt;
  return Cause{
      "name-case-differs",
      fmt::format("lower_case_table_names is on only on {}, so the servers disagree on names that have capitals.",
                  folds(link.source) ? link.source_name() : link.replica_name()),
      "Give both servers the same lower_case_table_names, or write every name in lower case."};
}

std::optional<Cause> explain_known(const Link& link, const Condition& error) {
  const auto* known = std::ranges::find(known_stops, error.number(), &KnownStop::error);
  if (known == known_stops.end()) return std::nullopt;
  const auto filled = [&link](std::string_view text) {
    return fmt::format(fmt::runtime(text), link.replica_name(), link.source_name());
  };
  return Cause{std::string(known->rule), filled(known->why), filled(known->fix)};
}

}  // namespace

std::optional<Cause> explain_by_error(const Link& link, const Event& event, const Condition& error) {
  if (error.cause == ErrorCause::compressed_events)
    return Cause{"compressed-log", "MySQL cannot read the events that MariaDB compresses.",
                 fmt::format("Set log_bin_compress=OFF on {}, and rebuild {} from a backup.", link.source_name(),
                             link.replica_name())};
  if (error.cause == ErrorCause::tagged_gtid)
    return Cause{
        "tagged-gtid", "GTIDs with tags came with MySQL 8.3, and an earlier release cannot read their events.",
        fmt::format("Do not use GTID tags while {} is a replica, and rebuild it from a backup.", link.replica_name())};
  if (std::optional<Cause> known = explain_known(link, error)) return known;
  if (std::optional<Cause> letter_case = explain_letter_case(link, error)) return letter_case;
  if (std::optional<Cause> limit = explain_limit(link, error)) return limit;
  if (event.query() == nullptr) return std::nullopt;
  if (std::optional<Cause> release = explain_release(link, error)) return release;
  if (std::optional<Cause> account = explain_account(link, error)) return account;
  if (std::optional<Cause> denial = explain_denial(link, error)) return denial;
  return explain_rename(link, *event.query());
}

std::string no_cause_established(const Link& link) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> differences;
  if (link.source.instance.policy.profile() != link.replica.instance.policy.profile())
    differences.emplace_back("their releases");
  for (const VariableInfo& variable : modelled_variables()) {
    const bool could_matter = variable.id != Variable::none && variable.id != Variable::server_id &&
                              variable.scope == VariableInfo::Scope::both &&
                              std::ranges::count(logged_variables, variable.id) == 0;
    if (could_matter && differences.size() < most_named &&
        link.source.instance.globals.number(variable.id) != link.replica.instance.globals.number(variable.id))
      differences.emplace_back(variable.name);
  }
  return differences.empty()
             ? "The cause was not found."
             : fmt::format("The cause was not found. The servers differ in {}, which may or may not be why.",
                           join(differences, ", "));
}

}  // namespace replsim
