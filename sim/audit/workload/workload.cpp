#include "sim/audit/workload/workload.hpp"

#include "model/base/text.hpp"
#include "model/sql/parse.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t most_shapes = 200'000;
constexpr std::size_t most_occurrences = 200;
constexpr std::size_t most_notes = 100;
constexpr std::string_view cut_off = "the log is cut off in the middle of this statement";

bool is_same(const Circumstances& known, const LoggedSession& session, std::uint64_t traits,
             std::uint32_t schema_changes) {
  return known.traits == traits && known.in_transaction == session.in_transaction() &&
         known.follows_transactional_write == (session.transactional_write != 0) &&
         known.settings == *session.settings && known.schema_changes == schema_changes &&
         known.current_database == session.database;
}

bool parses(std::string_view text, const sql::Dialect& dialect) {
  try {
    return sql::parse_prepared(sql::Text::of(std::string(text)), dialect) != nullptr;
  } catch (const Refusal&) {
    return false;
  }
}

std::string_view without_semicolon(std::string_view sql) {
  while (sql.ends_with(';')) sql = trim(sql.substr(0, sql.size() - 1));
  return sql;
}

bool selects_from_table(std::string_view shape) {
  const std::string text = readable(shape);
  return text.starts_with("select ") && text.find(" from ") != std::string::npos && !text.ends_with(" from dual");
}

}  // namespace

void Workload::read(LineReader& lines) {
  form_ = &form_of(lines.head());
  files_.push_back({lines.name(), form_->name});
  form_->read(lines, *this);
  sessions_.close_all();
}

Place Workload::place_of(std::uint64_t line) const {
  return {files_.back().name, static_cast<std::uint32_t>(std::min<std::uint64_t>(line, ~std::uint32_t{0}))};
}

void Workload::note(std::uint64_t line, std::string_view text) {
  const auto known = std::ranges::find_if(
      notes_, [&](const Note& one) { return one.first.text == text && one.first.place.file == files_.back().name; });
  if (known != notes_.end()) {
    ++known->count;
  } else if (notes_.size() < most_notes) {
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

void Workload::use(ConnectionId connection, std::string_view database) { sessions_[connection].database = database; }

void Workload::statement(const LoggedStatement& logged) {
  Shape* shape = take(logged);
  if (shape == nullptr) return;
  ++shape->runs;
  ++files_.back().statements;
}

void Workload::warning(const LoggedStatement& logged, bool is_further_reason) {
  Shape* shape = take(logged);
  sessions_.close(logged.connection);
  if (shape == nullptr) return;
  ++shape->warning_lines;
  shape->warned_runs += is_further_reason ? 0 : 1;
  files_.back().statements += is_further_reason ? 0 : 1;
}

void Workload::framing(const LoggedStatement& logged) {
  const Role role = logged.sql == "BEGIN"           ? Role::begins
                    : logged.sql == "COMMIT"        ? Role::ends
                    : logged.sql.starts_with("use") ? Role::uses
                                                    : Role::sets;
  follow(role, logged, sessions_[logged.connection]);
}

Shape& Workload::shape_of(std::string_view folded) {
  if (const auto found = index_.find(folded); found != index_.end()) return *found->second;
  if (shapes_.size() == most_shapes) past_limit("shapes of statement", most_shapes);
  Shape& shape = shapes_.emplace_back(Shape{std::string(folded)});
  index_.emplace(shape.folded, &shape);
  return shape;
}

/// What is left of a statement may read as a whole one, so it is kept apart from those.
Shape& Workload::take_damaged(const LoggedStatement& logged, std::string_view folded, std::string_view problem) {
  note(logged.line, problem);
  Shape& shape = shape_of(std::string(folded) + " ...");
  if (shape.occurrences.empty())
    shape.occurrences.push_back(
        {.sql = std::string(logged.sql), .place = place_of(logged.line), .problem = std::string(problem)});
  return shape;
}

bool Workload::is_cut_off(const LoggedStatement& logged, const Folded& folded, const sql::Dialect& dialect) {
  if (logged.damage != Damage::perhaps_cut_off) return logged.damage == Damage::cut_off;
  if (index_.contains(folded.shape) && !folded.ends_in_quote) return false;
  if (!parses(logged.sql, dialect) ||
      std::ranges::any_of(shapes_, [&folded](const Shape& shape) { return shape.folded.starts_with(folded.shape); }))
    return true;
  note(logged.line, "the last line has no ending; its statement is taken to be whole, but may be cut off");
  return false;
}

Shape* Workload::take(const LoggedStatement& logged) {
  LoggedSession& session = sessions_[logged.connection];
  const sql::Dialect& dialect = (*session.settings)->dialect;
  const Folded folded = folder_.fold(logged.sql, dialect);
  if (folded.shape.empty()) return nullptr;
  if (logged.damage == Damage::too_long)
    return &take_damaged(logged, folded.shape,
                         fmt::format("a statement is longer than {} MiB", longest_statement >> 20U));
  if (is_cut_off(logged, folded, dialect)) return &take_damaged(logged, folded.shape, cut_off);
  if (folded.ends_in_quote) return &take_damaged(logged, folded.shape, "a quote or comment is never closed");

  Shape& shape = shape_of(folded.shape);
  if (shape.never_logged.empty()) {
    const bool writes_transactional = occurrence_of(shape, logged, session, folded.traits).writes_transactional;
    if (writes_transactional && session.in_transaction() && session.transactional_write == 0)
      session.transactional_write = logged.line;
  }
  // A statement uses up SET TRANSACTION if it reaches a table.
  if (!session.in_transaction() &&
      (shape.never_logged.empty() || (session.after_transaction != nullptr && selects_from_table(folded.shape))))
    session.end_transaction();
  if (shape.role != Role::none) follow(shape.role, logged, session);
  return &shape;
}

const Occurrence& Workload::occurrence_of(Shape& shape, const LoggedStatement& logged, const LoggedSession& session,
                                          std::uint64_t traits) {
  for (const Occurrence& known : shape.occurrences) {
    if (is_same(known.circumstances, session, traits, schema_changes_)) return known;
  }
  if (shape.occurrences.size() > most_occurrences) return shape.occurrences.front();
  Occurrence occurrence{std::string(without_semicolon(logged.sql)),
                        place_of(logged.line),
                        {traits, session.database, *session.settings, schema_changes_, session.in_transaction(),
                         session.transactional_write != 0},
                        session.transactional_write};
  if (shape.occurrences.size() == most_occurrences) {
    occurrence.problem = fmt::format("it runs in more than {} different circumstances", most_occurrences);
  } else if (examine(occurrence, shape, schemas_, form_->shows_executed_text)) {
    ++schema_changes_;
  }
  return shape.occurrences.emplace_back(std::move(occurrence));
}

void Workload::follow(Role role, const LoggedStatement& logged, LoggedSession& session) {
  if (role == Role::begins) {
    if (session.has_begun || session.transactional_write != 0) session.end_transaction();
    session.has_begun = true;
  } else if (role == Role::ends || role == Role::commits_implicitly) {
    session.end_transaction();
  } else {
    try {
      follow_text(role, logged, session);
    } catch (const Refusal& refusal) {
      note(logged.line, fmt::format("this was not followed: {}", refusal.what()));
    }
  }
}

void Workload::follow_text(Role role, const LoggedStatement& logged, LoggedSession& session) {
  if (role == Role::sets) return sessions_.set(session, without_semicolon(logged.sql));
  const sql::StatementPtr parsed =
      sql::parse(sql::Text::of(std::string(without_semicolon(logged.sql))), (*session.settings)->dialect);
  if (const auto* use = parsed->as<sql::Use>()) session.database = use->database;
  const auto* prepare = parsed->as<sql::Prepare>();
  const auto* text = prepare != nullptr && prepare->text ? prepare->text->as<sql::Literal>() : nullptr;
  if (text != nullptr && !form_->shows_executed_text) statement({text->text, logged.line, logged.connection});
}

}  // namespace replsim::audit
