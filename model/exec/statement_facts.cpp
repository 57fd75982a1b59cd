#include "model/exec/statement_facts.hpp"

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

UnsafeReasons unsafe_reasons_of(EnumSet<sql::Form> forms) {
  constexpr std::array<std::pair<sql::Form, UnsafeReason>, 6> pairs{{
      {sql::Form::last_sequence_value, UnsafeReason::sequence},
      {sql::Form::skip_locked, UnsafeReason::skip_locked},
      {sql::Form::insert_ignore_select, UnsafeReason::insert_ignore_select},
      {sql::Form::insert_select_update, UnsafeReason::insert_select_update},
      {sql::Form::replace_select, UnsafeReason::replace_select},
      {sql::Form::update_ignore, UnsafeReason::update_ignore},
  }};
  UnsafeReasons unsafe_reasons;
  for (const auto& [form, unsafe_reason] : pairs) {
    if (forms.has(form)) unsafe_reasons.add(unsafe_reason);
  }
  return unsafe_reasons;
}

class Gatherer {
 public:
  explicit Gatherer(const Context& context) : context_(context), catalog_(context.store().catalog()) {}

  Facts run(const sql::Mentions& mentions, std::span<const sql::TableMention> written) {
    const std::string& database = context_.session.database;
    is_rand_safe_ = written.size() == 1 && written[0].writes.has(RowOperation::insert) &&
                    !written[0].writes.has(RowOperation::erase) && !mentions.forms.has(sql::Form::select_from_table) &&
                    context_.server.policy.is_on(Rule::rand_is_safe_in_insert);
    for (const sql::TableMention& table : written) add_table({table.name}, database, false);
    facts_.own_targets = facts_.tables.size();
    facts_.own_forms = mentions.forms;
    if (!written.empty()) facts_.own_writes = written.front().writes;
    for (const sql::TableMention& table : written) add_table(table, database, false);
    for (const sql::TableMention& table : mentions.tables)
      add_table({.name = table.name, .is_for_update = table.is_for_update}, database, false);

    add_names(mentions, database);
    if (mentions.forms.has(sql::Form::multi_update)) {
      for (const sql::TableMention& table : mentions.tables) facts_.update_map.push_back(!is_only_joined(table.name));
    }
    if (mentions.forms.has(sql::Form::upsert) && !facts_.tables.empty() &&
        std::ranges::count_if(facts_.tables.front().schema->indexes, &Index::is_unique) > 1)
      facts_.unsafe_reasons.add(UnsafeReason::upsert_on_several_keys);

    const bool writes_counter = std::ranges::any_of(
        facts_.tables, [](const TableUse& use) { return use.written && use.schema->auto_column(); });
    if (writes_counter) note_read_locks(mentions, written);
    if (writes_counter && (takes_read_lock_ || mentions.forms.has(sql::Form::create_select)))
      facts_.unsafe_reasons.add(UnsafeReason::auto_increment_from_select);
    if (facts_.limits > 0) facts_.unsafe_reasons.add(UnsafeReason::limit);
    facts_.only_deletes = !written.empty() && written[0].writes == EnumSet<RowOperation>{RowOperation::erase};
    return std::move(facts_);
  }

 private:
  bool is_only_joined(const ObjectName& name) const {
    const auto is_named = [&name](const TableUse& use) {
      return use.schema->name.name == name.name &&
             (name.database.empty() || use.schema->name.database == name.database);
    };
    const std::span<const TableUse> tables = facts_.tables;
    return std::ranges::none_of(tables.first(facts_.own_targets), is_named) && std::ranges::any_of(tables, is_named);
  }

  bool first_visit(const void* object) {
    if (std::ranges::find(visited_, object) != visited_.end()) return false;
    visited_.push_back(object);
    return true;
  }

  void blame(UnsafeReason unsafe_reason, std::string culprit) {
    facts_.unsafe_reasons.add(unsafe_reason);
    if (std::ranges::find(facts_.culprits, culprit) == facts_.culprits.end())
      facts_.culprits.push_back(std::move(culprit));
  }

  void add_routine(const RoutinePtr* routine) {
    if (routine == nullptr || !first_visit(routine->get())) return;
    const sql::Mentions& mentions = (*routine)->body->mentions;
    for (const sql::TableMention& table : mentions.tables) {
      add_table(table, (*routine)->name.database, true);
      // A routine opens a table once for each alias, with the strongest lock that any of its statements needs.
      takes_read_lock_ |= std::ranges::none_of(mentions.tables, [&table](const sql::TableMention& use) {
        return use.name == table.name && use.alias == table.alias && (!use.writes.empty() || use.is_for_update);
      });
    }
    add_names(mentions, (*routine)->name.database);
  }

  void add_names(const sql::Mentions& mentions, const std::string& database) {
    facts_.unsafe_reasons.add(unsafe_reasons_of(mentions.forms));
    facts_.has_window |= mentions.forms.has(sql::Form::window);
    if (mentions.forms.has(sql::Form::json_table) && context_.server.policy.is_on(Rule::json_table_is_unsafe))
      blame(UnsafeReason::system_function, "JSON_TABLE()");
    facts_.limits +=
        mentions.limits - (context_.server.policy.is_on(Rule::zero_limit_is_safe) ? mentions.zero_limits : 0);

    for (const sql::SystemVariable& variable : mentions.variables) {
      if (variable.scope == sql::VariableScope::global || !variable_named(variable.name).travels_with_statements) {
        blame(UnsafeReason::system_variable, "@@" + variable.name);
      }
    }
    for (const ObjectName& name : mentions.functions) {
      if (const Function* function =
              name.database.empty() ? find_function(name.name, context_.server.policy) : nullptr) {
        facts_.names_connection |= name.name == "connection_id";
        const bool is_excused = (name.name == "rand" && is_rand_safe_) ||
                                (name.name == "sysdate" && context_.server.globals.is_on(Variable::sysdate_is_now));
        if (function->nature == Nature::unsafe && !is_excused)
          blame(UnsafeReason::system_function, upper(name.name) + "()");
      } else if (const auto* routine =
                     catalog_.find(&Database::functions, name.database.empty() ? database : name.database, name.name)) {
        facts_.calls_stored_function = true;
        add_routine(routine);
      }
    }
    for (const ObjectName& name : mentions.sequences) add_table({name, {RowOperation::insert}}, database, false);
    for (const ObjectName& name : mentions.procedures) {
      add_routine(
          catalog_.find(&Database::procedures, name.database.empty() ? database : name.database, lower(name.name)));
    }
  }

  void note_read_locks(const sql::Mentions& mentions, std::span<const sql::TableMention> written) {
    std::vector<const ObjectName*> targets(written.size());
    std::ranges::transform(written, targets.begin(), [](const sql::TableMention& table) { return &table.name; });
    for (const sql::TableMention& table : mentions.tables) note_read_lock(table, context_.session.database, targets);
  }

  /// Each of the targets accounts for one mention of its table.
  void note_read_lock(const sql::TableMention& mention, const std::string& database,
                      std::vector<const ObjectName*>& targets) {
    const ObjectName name{mention.name.database.empty() ? database : mention.name.database, mention.name.name};
    if (mention.is_for_update || takes_read_lock_) return;
    if (context_.find_table(name) != nullptr) {
      const auto target = std::ranges::find_if(targets, [&name](const ObjectName* one) { return *one == name; });
      takes_read_lock_ = target == targets.end();
      if (!takes_read_lock_) targets.erase(target);
    } else if (const auto* view = catalog_.find(&Database::views, name.database, name.name);
               view != nullptr && std::ranges::count(open_views_, view->get()) == 0) {
      open_views_.push_back(view->get());
      for (const sql::TableMention& table : (*view)->definition.mentions->tables)
        note_read_lock(table, (*view)->home, targets);
      open_views_.pop_back();
    }
  }

  void add_view(const View& view, EnumSet<RowOperation> writes, bool in_substatement) {
    if (std::ranges::find(open_views_, &view) != open_views_.end()) return;
    open_views_.push_back(&view);
    for (const sql::TableMention& table : view.definition.mentions->tables)
      add_table({table.name, writes}, view.home, in_substatement);
    add_names(*view.definition.mentions, view.home);
    open_views_.pop_back();
  }

  void add_table(const sql::TableMention& mention, const std::string& database, bool in_substatement) {
    const ObjectName name{mention.name.database.empty() ? database : mention.name.database, mention.name.name};
    const Table* table = context_.find_table(name);
    if (table == nullptr) {
      facts_.reads_system_view |= is_system_database(name.database);
      if (const auto* view = catalog_.find(&Database::views, name.database, name.name))
        add_view(**view, mention.writes, in_substatement);
      return;
    }
    auto use = std::ranges::find(facts_.tables, table->id(), &TableUse::id);
    if (use == facts_.tables.end()) use = facts_.tables.insert(use, {table->id(), table->shared_schema()});
    use->is_read_for_update |= mention.is_for_update;
    if (mention.writes.empty()) return;
    use->written = true;
    add_written(table->schema(), mention.writes, in_substatement);
  }

  /// Above the engine, a statement opens the tables that its foreign keys lead to, as it does a trigger's.
  void add_foreign_keys(const TableSchema& schema, EnumSet<RowOperation> writes) {
    takes_read_lock_ |= !schema.foreign_keys.empty() && writes != EnumSet<RowOperation>{RowOperation::erase};
    for (const Reference& reference : context_.store().references_to(schema.name)) {
      if (writes.has(RowOperation::update)) add_child(reference, reference.key->on_update, RowOperation::update);
      if (writes.has(RowOperation::erase)) add_child(reference, reference.key->on_delete, RowOperation::erase);
    }
  }

  void add_child(const Reference& reference, const sql::ReferenceAction& action, RowOperation cascaded) {
    takes_read_lock_ |= action == sql::ReferenceAction::restrict;
    if (action == sql::ReferenceAction::restrict || !first_visit(&action)) return;
    const TableSchema& child = context_.store().table(reference.child).schema();
    if (child.auto_column()) facts_.unsafe_reasons.add(UnsafeReason::auto_increment_in_substatement);
    add_foreign_keys(child, {action == sql::ReferenceAction::set_null ? RowOperation::update : cascaded});
  }

  void add_written(const TableSchema& schema, EnumSet<RowOperation> writes, bool in_substatement) {
    facts_.writes_sequence |= schema.is_sequence;
    if (schema.is_sequence) facts_.unsafe_reasons.add(UnsafeReason::sequence);
    if (schema.auto_column()) {
      const bool is_interleaved =
          schema.is_transactional() && context_.server.globals.number(Variable::innodb_autoinc_lock_mode) == 2;
      if (in_substatement) facts_.unsafe_reasons.add(UnsafeReason::auto_increment_in_substatement);
      if (is_interleaved && context_.server.policy.is_on(Rule::interleaved_auto_increment_is_unsafe))
        facts_.unsafe_reasons.add(UnsafeReason::auto_increment_interleaved);
      if (schema.counts_in_groups()) facts_.unsafe_reasons.add(UnsafeReason::auto_increment_not_first);
    }
    if (logs_cascades(context_.server, context_.session) &&
        context_.session.settings.is_on(Variable::foreign_key_checks))
      add_foreign_keys(schema, writes);
    for (const Trigger& trigger : schema.triggers) {
      if (writes.has(trigger.operation)) add_routine(&trigger.routine);
    }
    if (!in_substatement && !context_.server.policy.is_on(Rule::volatile_default_marks_table)) return;
    for (const Column& column : schema.columns) {
      if (column.default_expression && in_substatement) {
        for (const ObjectName& name : column.default_expression->mentions->sequences)
          add_table({name, {RowOperation::insert}}, schema.name.database, false);
      }
      if (column.default_expression && calls_unsafe_function(*column.default_expression->mentions))
        facts_.unsafe_reasons.add(UnsafeReason::volatile_default);
    }
  }

  const Context& context_;
  const Catalog& catalog_;
  Facts facts_;
  bool takes_read_lock_ = false;  // which is how a server tells that the statement selects from a table
  bool is_rand_safe_ = false;
  std::vector<const void*> visited_;
  std::vector<const View*> open_views_;
};

}  // namespace

Facts gather_facts(const Context& context, const sql::Mentions& mentions, std::span<const sql::TableMention> written) {
  return Gatherer(context).run(mentions, written);
}

}  // namespace replsim
