// Following a statement's names through views, triggers and routines.

#include "model/base/overloaded.hpp"
#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/inventory/inventory.hpp"
#include "model/sql/secrets.hpp"
#include "sim/commands/audit/schema/schema.hpp"

namespace replsim::audit {
namespace {

/// The tables that a definition works on, and which need not exist.
std::vector<ObjectName> subjects_of(const sql::Definition& definition) {
  using Names = std::vector<ObjectName>;
  const auto with_parents = [](Names names, const sql::Constraints& constraints) {
    for (const sql::ForeignKeyDefinition& key : constraints.foreign_keys) names.push_back(key.parent);
    return names;
  };
  return std::visit(Overloaded{
                        [&](const sql::CreateTable& create) {
                          return with_parents(create.like ? Names{*create.like} : Names{}, create.constraints);
                        },
                        [&](const sql::AlterTable& alter) { return with_parents({alter.name}, alter.added); },
                        [](const sql::DropTables& drop) { return drop.names; },
                        [](const sql::Truncate& truncate) { return Names{truncate.name}; },
                        [](const auto&) { return Names{}; },
                    },
                    definition.node);
}

/// A witness may show a dump's rows, but not what they hold in columns that are named like secrets.
std::vector<Row> without_secrets(std::vector<Row> rows, const TableSchema& table) {
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const Type& type = table.columns[column].type;
    if (!type.is_text() || !sql::is_named_like_secret(table.columns[column].name)) continue;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      std::vector<Value> values(rows[at].begin(), rows[at].end());
      if (!values[column].is_null()) values[column] = Value::text(fmt::format("*{}", at), type.rules);
      rows[at] = Row::moved_from(values);
    }
  }
  return rows;
}

}  // namespace

class Schema::Extractor {
 public:
  explicit Extractor(const Schema& schema) : schema_(schema), store_(schema.sandbox_.store()) {}

  Extract run(const sql::Statement& statement, const std::string& database) {
    const auto* definition = statement.as<sql::DefinitionPtr>();
    const auto* create = definition != nullptr ? std::get_if<sql::CreateTable>(&(*definition)->node) : nullptr;
    if (create != nullptr) created_ = resolved(create->name, database);
    if (definition == nullptr || create != nullptr) add(statement.mentions, database);
    if (const auto* scoped = statement.as<sql::SetStatement>()) add(scoped->statement->mentions, database);
    for (const ObjectName& name : definition != nullptr ? subjects_of(**definition) : std::vector<ObjectName>{}) {
      if (store_.find_table(resolved(name, database)) != nullptr) add_table({name}, database);
    }
    for (auto& entry : extract_.tables) trim(entry.second);
    return std::move(extract_);
  }

 private:
  /// Empty unless its definition could not be loaded.
  std::string why_unknown(const ObjectName& name) const {
    const auto gap = schema_.gaps_.find(name);
    if (gap == schema_.gaps_.end()) return "";
    return fmt::format("the definition of {} is not known: {}", name.qualified(), gap->second);
  }

  bool is_unmodelled_built_in(const ObjectName& name, const std::string& database) const {
    return name.database.empty() &&
           schema_.setup_.policy().inventory().find(Inventory::Section::functions, name.name) != nullptr &&
           store_.catalog().find(&Database::functions, database, lower(name.name)) == nullptr;
  }

  void add(const sql::Mentions& mentions, const std::string& database) {
    for (const sql::TableMention& table : mentions.tables) add_table(table, database);
    for (const ObjectName& name : mentions.functions) {
      const bool is_built_in =
          name.database.empty() && (find_function(name.name) != nullptr || is_one_of(name.name, {"values", "default"}));
      if (is_built_in) continue;
      if (is_unmodelled_built_in(name, database))
        throw Refusal(fmt::format("not modelled: the built-in function {}()", upper(name.name)));
      add_routine(&Database::functions, extract_.functions, resolved(name, database));
    }
    for (const ObjectName& name : mentions.procedures)
      add_routine(&Database::procedures, extract_.procedures, resolved(name, database));
  }

  void add_routine(std::map<std::string, RoutinePtr, std::less<>> Database::*kind,
                   std::map<ObjectName, RoutinePtr>& taken, const ObjectName& written) {
    const ObjectName name{written.database, lower(written.name)};
    if (const std::string why = why_unknown(name); !why.empty()) throw Refusal(why);
    const RoutinePtr* routine = store_.catalog().find(kind, name.database, name.name);
    if (routine == nullptr) {
      throw Refusal(fmt::format("{}() is {}not in the schema; a dump has routines only with --routines", written.name,
                                kind == &Database::functions ? "not a function that is modelled, and is " : ""));
    }
    if (taken.emplace(name, *routine).second) add((*routine)->body->mentions, name.database);
  }

  void add_view(const std::shared_ptr<const View>& view, EnumSet<RowOperation> writes) {
    if (!views_met_.emplace(view->name, writes.bits()).second) return;
    sql::Mentions mentions = *view->definition.mentions;
    for (sql::TableMention& table : mentions.tables) table.writes = writes;
    add(mentions, view->home);
    if (extract_.find_view(view->name) == nullptr) extract_.views.push_back(view);
  }

  void add_table(const sql::TableMention& mention, const std::string& database) {
    const ObjectName name = resolved(mention.name, database);
    if (name == created_) return;
    const Table* table = store_.find_table(name);
    const auto* view = store_.catalog().find(&Database::views, name.database, name.name);
    if (std::string why = why_unknown(name); !why.empty()) {
      extract_.missing.push_back(std::move(why));
    } else if (view != nullptr) {
      add_view(*view, mention.writes);
    } else if (table == nullptr && is_system_database(name.database)) {
      extract_.missing.push_back(fmt::format("it uses {}, of which each server has its own", name.qualified()));
    } else if (table == nullptr) {
      const bool has_database = store_.catalog().find_database(name.database) != nullptr;
      extract_.missing.push_back(has_database ? fmt::format("the schema has no table {}", name.qualified())
                                              : fmt::format("the schema has no database {}", name.database));
    } else {
      add_table(*table, mention.writes);
    }
  }

  void add_table(const Table& table, EnumSet<RowOperation> writes) {
    const ObjectName& name = table.schema().name;
    ExtractedTable& entry = extract_.tables[name];
    if (!entry.schema)
      entry = {table.shared_schema(),
               {},
               schema_.temporaries_.contains(name),
               {},
               without_secrets(schema_.sandbox_.rows_of(name), table.schema())};
    const EnumSet<RowOperation> before = entry.writes;
    entry.writes.add(writes);
    for (const Trigger& trigger : table.schema().triggers) {
      if (writes.has(trigger.operation) && !before.has(trigger.operation))
        add(trigger.routine->body->mentions, name.database);
    }
  }

  void trim(ExtractedTable& entry) const {
    TableSchema kept = *entry.schema;
    if (!entry.writes.empty()) entry.references = references_of(kept.name);
    std::erase_if(kept.triggers, [&entry](const Trigger& trigger) { return !entry.writes.has(trigger.operation); });
    std::erase_if(kept.foreign_keys, [this](const ForeignKey& key) { return !extract_.tables.contains(key.parent); });
    entry.schema = std::make_shared<const TableSchema>(std::move(kept));
  }

  std::set<std::string> references_of(const ObjectName& name) const {
    std::set<std::string> references;
    for (const auto& [id, table] : store_.tables()) {
      const TableSchema& child = table.schema();
      for (const ForeignKey& key : child.foreign_keys) {
        if (child.name == name || key.parent == name) references.insert(describe_foreign_key(key, child));
      }
    }
    return references;
  }

  const Schema& schema_;
  const Store& store_;
  Extract extract_;
  ObjectName created_;
  std::set<std::pair<ObjectName, std::uint64_t>> views_met_;
};

Extract Schema::extract(const sql::Statement& statement, const std::string& database) const {
  Extract extract = Extractor(*this).run(statement, database);
  extract.empty_server = setup_.started();
  return extract;
}

}  // namespace replsim::audit
