#include "sim/commands/audit/schema/schema.hpp"

#include "model/base/text.hpp"
#include "model/sql/secrets.hpp"
#include "sim/commands/audit/schema/opening_words.hpp"

namespace replsim::audit {
namespace {

sql::StatementPtr made_permanent(const sql::Statement& statement, sql::CreateTable create) {
  create.temporary = create.starts_transaction = false;
  sql::Definition definition{std::move(create)};
  return std::make_shared<const sql::Statement>(sql::Statement{
      std::make_shared<const sql::Definition>(std::move(definition)), statement.text, statement.mentions});
}

}  // namespace

Schema::Schema(Dump dump, const Setup& setup)
    : dump_(std::move(dump)), setup_(setup.with("log_bin_trust_function_creators=ON")), sandbox_(setup_) {
  load(dump_.database.empty() ? "test" : dump_.database);
  is_nameless_ = dump_.database.empty() && sandbox_.store().catalog().databases.size() == 1;
}

void Schema::load(const std::string& database) {
  sandbox_ = Sandbox(setup_);
  notes_ = dump_.notes;
  gaps_.clear();
  events_.clear();
  sandbox_.require(std::string(loading_session));
  sandbox_.use(database);
  for (const DumpStatement& statement : dump_.statements) load(statement);
  home_ = sandbox_.session().database;
  sandbox_.require(std::string(loading_session));
}

void Schema::load(const DumpStatement& statement) {
  std::string problem;
  bool is_syntax_error = false;
  try {
    const sql::StatementPtr parsed = sandbox_.parse(statement.sql);
    if (const auto* use = parsed->as<sql::Use>()) return sandbox_.use(use->database);
    take_event(*parsed, statement.place);
    problem = sandbox_.run(parsed).error.message;
  } catch (const Refusal& refusal) {
    problem = refusal.what();
    is_syntax_error = refusal.is_syntax_error();
    sandbox_.require(std::string(loading_session));
  }
  if (problem.empty()) return;
  const std::string why = fmt::format("{} ({}:{})", problem, statement.place.file, statement.place.line);
  if (note_unreadable(statement.sql, sandbox_.session().database, why)) {
    notes_.push_back({statement.place, problem + "; statements that need this definition are unknown"});
  } else if (is_syntax_error && !is_data_or_setting(statement.sql)) {
    throw PlacedRefusal(Diagnostic{statement.place, problem, "--schema takes what mysqldump or mariadb-dump writes"});
  }
}

void Schema::take_event(const sql::Statement& statement, const Place& place) {
  const auto* definition = statement.as<sql::DefinitionPtr>();
  const auto* event = definition == nullptr ? nullptr : std::get_if<sql::DefineEvent>(&(*definition)->node);
  if (event == nullptr || !event->body) return;
  ObjectName name = resolved({event->name.database, "event " + event->name.name}, sandbox_.session().database);
  // ALTER EVENT may give it another body, and both have run.
  if (std::ranges::count(events_, name, &EventBody::procedure) > 0)
    name.name += fmt::format(" from line {}", place.line);
  const Outcome made = sandbox_.run(fmt::format("CREATE PROCEDURE {}() {}", quoted(name), event->body->text));
  if (made.error.code != ErrorCode::none)
    gaps_.emplace(ObjectName{name.database, lower(name.name)}, made.error.message);
  events_.push_back({std::move(name), place});
}

bool Schema::note_unreadable(std::string_view sql, const std::string& database, const std::string& why) {
  const std::optional<ObjectName> subject = subject_of(sql, database);
  if (subject) gaps_.emplace(*subject, why);
  return subject.has_value();
}

std::string Schema::database_for(const std::string& current, const sql::Mentions& mentions) {
  const auto own = std::ranges::find_if(mentions.tables, [&current](const sql::TableMention& table) {
    return !is_system_database(resolved(table.name, current).database);
  });
  if (own == mentions.tables.end()) return is_nameless_ || current.empty() ? home_ : current;
  const ObjectName first = resolved(own->name, current);
  if (is_nameless_) {
    if (!std::exchange(has_adopted_name_, true) && !first.database.empty() && first.database != home_)
      load(first.database);
    return home_;
  }
  if (!current.empty()) return current;
  std::vector<std::string> homes;
  for (const auto& [name, database] : sandbox_.store().catalog().databases) {
    if (database.tables.contains(first.name) || database.views.contains(first.name)) homes.push_back(name);
  }
  if (homes.size() > 1 && first.database.empty() && std::ranges::count(homes, dump_.database) == 0) {
    throw Refusal(fmt::format("the log names no database, and {} each have a table {}: choose with --database",
                              join(homes, " and "), first.name));
  }
  return homes.size() == 1 ? homes.front() : dump_.database.empty() ? home_ : dump_.database;
}

bool Schema::has_function(std::string_view name) const {
  return std::ranges::any_of(sandbox_.store().catalog().databases,
                             [name](const auto& entry) { return entry.second.functions.contains(name); });
}

bool Schema::has_secret_column(std::string_view table) const {
  return std::ranges::any_of(sandbox_.store().catalog().databases, [&](const auto& database) {
    const Table* found = sandbox_.store().find_table({database.first, std::string(table)});
    return found != nullptr && std::ranges::any_of(found->schema().columns, sql::is_named_like_secret, &Column::name);
  });
}

bool Schema::learn(const sql::StatementPtr& parsed, const std::string& database, const Place& place) {
  const sql::Statement& statement = *parsed;
  const sql::Definition& definition = **statement.as<sql::DefinitionPtr>();
  const auto& node = definition.node;
  if (std::holds_alternative<sql::DropTables>(node) || std::holds_alternative<sql::DropObjects>(node) ||
      std::holds_alternative<sql::Truncate>(node) || std::holds_alternative<sql::Maintenance>(node))
    return false;
  has_adopted_name_ = true;
  bool changes = !std::holds_alternative<sql::CreateTable>(node) && !std::holds_alternative<sql::CreateDatabase>(node);
  try {
    sandbox_.use(database);
    take_event(statement, place);
    sql::StatementPtr to_run = parsed;
    if (const auto* create = std::get_if<sql::CreateTable>(&node)) {
      const ObjectName name = resolved(create->name, database);
      const bool exists = sandbox_.store().find_table(name) != nullptr;
      if (exists && create->temporary && !temporaries_.contains(name))
        not_modelled("a temporary table that hides another");
      changes = exists && !create->if_not_exists;
      if (changes) sandbox_.run("DROP TABLE " + quoted(name));
      if (create->temporary) temporaries_.insert(name);
      to_run = made_permanent(statement, *create);
    }
    // An error is to be expected where the dump was made after the log.
    return sandbox_.run(to_run).error.code == ErrorCode::none && changes;
  } catch (const Refusal& refusal) {
    sandbox_.require(std::string(loading_session));
    return note_unreadable(statement.text.view, database, refusal.what());
  }
}

std::vector<ObjectName> Schema::tables_without_key() const {
  std::vector<ObjectName> names;
  for (const auto& [id, table] : sandbox_.store().tables()) {
    const TableSchema& schema = table.schema();
    if (!schema.has_primary_key() && !temporaries_.contains(schema.name)) names.push_back(schema.name);
  }
  return names;
}

}  // namespace replsim::audit
