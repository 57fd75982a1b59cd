#include "sim/commands/audit/workload/workload.hpp"

#include "model/base/text.hpp"
#include "model/sql/multi_statement.hpp"
#include "model/sql/parse.hpp"
#include "sim/commands/audit/logs/binary_log.hpp"
#include "sim/commands/audit/logs/server_logs.hpp"
#include "sim/commands/audit/logs/sql_script.hpp"
#include "sim/commands/audit/upgrade/names.hpp"
#include "sim/commands/audit/workload/inserted_secrets.hpp"
#include "sim/commands/audit/workload/parse_logged.hpp"
#include "sim/formats/binlog_reader.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t most_digests = 200'000;
constexpr std::size_t most_occurrences = 200;
constexpr std::string_view cut_off = "the log is cut off in the middle of this statement";

bool parses(std::string_view text, const sql::Dialect& dialect) {
  try {
    return parse_logged(sql::Text::of(std::string(text)), dialect) != nullptr;
  } catch (const Refusal&) {
    return false;
  }
}

std::string_view without_semicolon(std::string_view sql) {
  while (sql.ends_with(';')) sql = trim(sql.substr(0, sql.size() - 1));
  return sql;
}

}  // namespace

void Workload::read(LineReader& lines) {
  enter_file(lines);
  if (is_binary_log(lines.head())) {
    file().form = "binary log";
    read_binary_log(lines, *this);
  } else if (log_form_in(lines.head())) {
    const std::vector<std::string> forms = read_server_logs(lines, *this);
    file().form = forms.empty() ? "log with no entry" : join(forms, " and ");
  } else {
    const LoggedConnection script{};
    session_event(script, SessionEvent::disconnect);
    session_event(script, SessionEvent::connect);
    read_sql_script(lines, *this);
  }
  leave_file(lines);
  for (auto& entry : sessions_) entry.second.end_file();
}

void Workload::enter_file(const LineReader& lines) {
  const auto known = std::ranges::find(files_, lines.name(), &AuditedFile::name);
  open_files_.push_back(open_files_.empty() ? files_.size() : static_cast<std::size_t>(known - files_.begin()));
  if (open_files_.back() == files_.size()) files_.push_back({lines.name(), "SQL"});
}

void Workload::leave_file(const LineReader& lines) {
  std::ranges::copy(lines.unread(), std::back_inserter(unread_));
  open_files_.pop_back();
}

Place Workload::place_of(std::uint64_t line) const {
  return {files_[open_files_.back()].name,
          static_cast<std::uint32_t>(std::min<std::uint64_t>(line, ~std::uint32_t{0}))};
}

void Workload::note(std::uint64_t line, std::string_view text) {
  const auto known = std::ranges::find_if(
      notes_, [&](const Note& one) { return one.first.text == text && one.first.place.file == file().name; });
  if (known != notes_.end()) {
    ++known->count;
  } else {
    notes_.push_back({{place_of(line), std::string(text)}, 1});
  }
}

std::vector<Remark> Workload::notes() const {
  std::vector<Remark> remarks;
  for (const Note& one : notes_) {
    remarks.push_back(one.first);
    if (one.count > 1) remarks.back().text += fmt::format(" ({} times)", one.count);
  }
  return remarks;
}

void Workload::use(LoggedConnection connection, std::string_view database) {
  session_of(connection).database = database;
}

void Workload::session_event(LoggedConnection connection, SessionEvent event) {
  sessions_of(connection.log).follow(connection.id, event);
}

void Workload::server_event(std::uint32_t server, ServerEvent event) {
  for (const LogKind kind : {LogKind::general, LogKind::slow}) sessions_of({server, kind}).follow(event);
}

void Workload::statement(const LoggedStatement& logged) {
  take_each(logged, [this](StatementDigest& digest) {
    ++digest.runs;
    ++file().statements;
  });
}

void Workload::warning(const LoggedStatement& logged, bool is_further_reason) {
  take_each(logged, [&](StatementDigest& digest) {
    ++digest.warning_lines;
    digest.warned_runs += is_further_reason ? 0 : 1;
    file().statements += is_further_reason ? 0 : 1;
  });
  session_event(logged.connection, SessionEvent::disconnect);
}

void Workload::framing(const LoggedStatement& logged) {
  LoggedSession& session = session_of(logged.connection);
  if (logged.sql.starts_with("use")) return follow_text(Role::uses, logged, session);
  if (logged.sql.starts_with("SET")) return follow_set(logged, {}, session);
  session.end_transaction();
  session.has_begun = logged.sql == "BEGIN";
}

StatementDigest& Workload::digest_of(std::string_view folded, std::string_view sql, const sql::Dialect& dialect) {
  if (const auto found = index_.find(folded); found != index_.end()) return *found->second;
  if (digests_.size() == most_digests) past_limit("distinct statement digests", most_digests);
  StatementDigest& digest = digests_.emplace_back(StatementDigest{std::string(folded), shown_digest(sql, dialect)});
  index_.emplace(digest.folded, &digest);
  return digest;
}

/// What is left of a statement may read as a whole one, so it is kept apart from those.
StatementDigest& Workload::take_damaged(const LoggedStatement& logged, std::string_view folded,
                                        std::string_view problem) {
  note(logged.line, problem);
  StatementDigest& digest = digest_of(std::string(folded) + " ...", logged.sql, {});
  if (!digest.occurrences.empty()) return digest;
  digest.shown += "...";
  digest.occurrences.push_back(
      {.sql = masked(logged.sql), .place = place_of(logged.line), .problem = std::string(problem)});
  mask_unresolved_insert(schemas_.source, digest.occurrences.front());
  return digest;
}

bool Workload::is_cut_off(const LoggedStatement& logged, const Folded& folded, const sql::Dialect& dialect) {
  if (logged.damage != Damage::perhaps_cut_off) return logged.damage == Damage::cut_off;
  if (index_.contains(folded.digest) && !folded.ends_in_quote) return false;
  if (!parses(logged.sql, dialect) || std::ranges::any_of(digests_, [&folded](const StatementDigest& digest) {
        return digest.folded.starts_with(folded.digest);
      }))
    return true;
  note(logged.line, "the last line has no ending; its statement is taken to be whole, but may be cut off");
  return false;
}

void Workload::take_each(const LoggedStatement& logged, const std::function<void(StatementDigest&)>& count) {
  LoggedSession& session = session_of(logged.connection);
  const Folded whole = folder_.fold(logged.sql, session.settings->dialect);
  if (whole.digest.empty() && !whole.ends_in_quote) return;
  if (whole.digest.find(';') == std::string_view::npos || logged.damage == Damage::too_long)
    return count(take(logged, whole, session));
  const std::vector<std::string_view> statements = sql::split_statements(logged.sql, session.settings->dialect);
  LoggedStatement one = logged;
  const char* counted_to = logged.sql.data();
  for (const std::string_view& text : statements) {
    one.line += static_cast<std::uint64_t>(std::count(std::exchange(counted_to, text.data()), text.data(), '\n'));
    one.sql = text;
    one.damage = &text == &statements.back() ? logged.damage : Damage::none;
    StatementDigest& digest = take(one, folder_.fold(text, session.settings->dialect), session);
    count(digest);
    // The server stops at the first that fails, and one that reaches a table may.
    if (one.success == LoggedStatement::Success::assumed && digest.reads_table)
      one.success = LoggedStatement::Success::doubtful;
  }
}

StatementDigest& Workload::take(const LoggedStatement& logged, const Folded& folded, LoggedSession& session) {
  const sql::Dialect& dialect = session.settings->dialect;
  if (logged.damage == Damage::too_long)
    return take_damaged(logged, folded.digest,
                        fmt::format("a statement is longer than {} MiB", longest_statement >> 20U));
  if (is_cut_off(logged, folded, dialect)) return take_damaged(logged, folded.digest, cut_off);
  if (folded.ends_in_quote) return take_damaged(logged, folded.digest, "a quote or comment is never closed");

  const LoggedStatement whole{without_semicolon(logged.sql), logged.line, logged.connection, Damage::none,
                              logged.success};
  StatementDigest& digest = digest_of(folded.digest, whole.sql, dialect);
  if (keeps_variants_) keep_variant(digest, whole, session);
  for (const SessionSettings* other : session.other_settings) {
    if (digest.never_logged.empty()) occurrence_of(digest, whole, session, *other, folded.traits);
  }
  const Occurrence* occurrence =
      digest.never_logged.empty() ? &occurrence_of(digest, whole, session, *session.settings, folded.traits) : nullptr;
  follow_transaction(digest, digest.never_logged.empty() ? occurrence : nullptr, logged.line, session);
  if (logged.success == LoggedStatement::Success::failed) return digest;
  follow_variables(digest, whole, session);
  follow_text(digest.role, whole, session);
  return digest;
}

void Workload::keep_variant(StatementDigest& digest, const LoggedStatement& logged, const LoggedSession& session) {
  if (digest.variants.size() == StatementDigest::most_variants || logged.success == LoggedStatement::Success::failed)
    return;
  const auto [entry, is_new] = digest.variants.try_emplace(literal_traits(logged.sql, session.settings->dialect));
  if (!is_new) return;
  Variant& run = entry->second = {masked(logged.sql), place_of(logged.line), session.database, session.settings};
  try {
    const sql::StatementPtr statement = parse_logged(sql::Text::of(run.sql), session.settings->dialect);
    if (!is_system_database(run.database))
      run.database = schemas_.source.database_for(run.database, statement->mentions);
    run.extract = schemas_.source.extract(*statement, run.database);
  } catch (const Refusal& refusal) {
    run.extract.missing.emplace_back(refusal.what());
  }
}

void Workload::take_events() {
  for (const EventBody& event : schemas_.source.events()) {
    const std::string call = fmt::format("CALL {}()", quoted(event.procedure));

    StatementDigest& digest = digest_of(folder_.fold(call, {}).digest, call, {});
    Occurrence occurrence{.sql = call,
                          .place = event.place,
                          .circumstances = {0, event.procedure.database, settings_.initial(), schema_changes_}};
    examine(occurrence, digest, schemas_, LogKind::general);
    digest.occurrences.push_back(std::move(occurrence));
    digest.runs = 1;
  }
}

const Occurrence& Workload::occurrence_of(StatementDigest& digest, const LoggedStatement& logged,
                                          const LoggedSession& session, const SessionSettings& settings,
                                          std::uint64_t traits) {
  const TransactionState transaction = session.transaction(settings);
  const bool has_failed = logged.success == LoggedStatement::Success::failed;
  for (const Occurrence& occurrence : digest.occurrences) {
    const Circumstances& known = occurrence.circumstances;
    if (known.traits == traits && known.transaction == transaction && known.settings == &settings &&
        known.has_failed == has_failed && known.schema_changes == schema_changes_ &&
        known.current_database == session.database)
      return occurrence;
  }
  if (digest.occurrences.size() > most_occurrences) return digest.occurrences.back();
  Occurrence occurrence{
      .sql = masked(logged.sql),
      .place = place_of(logged.line),
      .circumstances = {traits, session.database, &settings, schema_changes_, transaction, has_failed},
      .transactional_write = session.transactional_write,
      .transaction_after = transaction};
  if (digest.occurrences.size() == most_occurrences) {
    occurrence.problem = fmt::format("it runs in more than {} different circumstances", most_occurrences);
  } else if (examine(occurrence, digest, schemas_, logged.connection.log.kind)) {
    ++schema_changes_;
  }
  if (!occurrence.problem.empty()) mask_unresolved_insert(schemas_.source, occurrence);
  return digest.occurrences.emplace_back(std::move(occurrence));
}

}  // namespace replsim::audit
