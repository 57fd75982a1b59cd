#include "model/exec/ddl/execute_ddl.hpp"

#include "model/base/overloaded.hpp"
#include "model/exec/ddl/accounts.hpp"
#include "model/exec/ddl/events.hpp"
#include "model/exec/ddl/implied_columns.hpp"
#include "model/exec/ddl/objects.hpp"
#include "model/exec/ddl/sequences.hpp"
#include "model/exec/ddl/tables.hpp"
#include "model/exec/dml/dml.hpp"
#include "model/exec/logged_text.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/read_journal.hpp"
#include "model/exec/statement.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

void check_can_be_atomic(const sql::CreateTable& create, const Settings& settings) {
  if (create.temporary || create.query || !is_transactional(engine_for(create, settings)))
    fail(ErrorCode::atomic_create_not_allowed,
         "START TRANSACTION can end only the plain definition of an InnoDB table");
}

/// A session that has locked tables can define only tables and triggers, and can change accounts only if it has locked
/// theirs.
void check_allowed_under_lock_tables(const Context& context, const sql::Definition& definition) {
  const std::vector<sql::LockTables::Item>& locked = context.session.locked_tables;
  if (locked.empty()) return;
  if (definition.concerns_accounts() &&
      std::ranges::none_of(locked, [](const sql::LockTables::Item& item) { return item.name.database == "mysql"; }))
    fail(ErrorCode::table_not_locked, "The grant tables were not locked with LOCK TABLES");
  const auto is = [&definition]<typename... Kinds>() {
    return (std::holds_alternative<Kinds>(definition.node) || ...);
  };
  const auto* drop = std::get_if<sql::DropObjects>(&definition.node);
  if ((drop != nullptr && drop->kind != sql::ObjectKind::trigger) ||
      is.operator()<sql::CreateDatabase, sql::AlterDatabase, sql::CreateView, sql::CreateRoutine, sql::AlterRoutine,
                    sql::DefineEvent>())
    fail(ErrorCode::locked_or_active_transaction,
         "Can't execute the given command because you have active locked tables or an active transaction");
}

/// The model keeps the replica's GTID position with its commits, as an InnoDB table does.
bool keeps_gtid_table_in_innodb(const Context& context, const sql::AlterTable& alter) {
  return context.server.policy.is_on(Rule::domain_gtids) && same_word(alter.options.engine, "InnoDB") &&
         alter.alterations.empty() && !alter.new_name &&
         context.resolve(alter.name) == ObjectName{"mysql", "gtid_slave_pos"};
}

class DefinitionFrame : public CopyableFrame<DefinitionFrame> {
 public:
  explicit DefinitionFrame(sql::StatementPtr statement)
      : statement_(std::move(statement)), definition_(**statement_->as<sql::DefinitionPtr>()) {}

  FramePtr resume(Context& context) override {
    if (!filling_) {
      if (!is_open_ && !open(context)) return nullptr;
      FramePtr fill;
      if (!restartable(context, [&] { fill = start(context); })) return stand_by(context);
      if (fill) return fill;
    } else {
      finish_creation(context, context.store().table(*filling_));
    }
    context.session.row_count = static_cast<std::int64_t>(context.session.running.result.affected);
    bracket_.close(context, true);
    if (commits_) {
      commit(context);
      context.committer.end_transaction(true);
    }
    return nullptr;
  }

  bool recover(Context& context, const Condition& error) override {
    if (context.store().undo_atomic_ddl()) context.transaction.undo.clear();
    if (filling_) {
      context.log.notify(ddl::FillFailed{});
      remove_table(context, *filling_);
    }
    bracket_.close(context, false);
    if (commits_) roll_back(context);
    // OR REPLACE has dropped the old table for good.
    if (!replaced_ || context.store().tables().contains(replaced_->id)) return false;
    const bool was_temporary = definition_.concerns_temporary_tables();
    if (!was_temporary) {
      context.log.notify(ddl::TablesDropped{.permanent = {replaced_->name}, .if_exists = true});
    } else if (filling_ || context.settings().format() == BinlogFormat::row) {
      context.log.notify(ddl::TablesDropped{.temporary = {*replaced_}, .if_exists = true});
    } else {
      context.log.notify(ddl::Done{statement_->text, context.server.policy.shown(error).code});
    }
    if (!context.session.in_multi_statement_transaction() || !was_temporary) commit(context);
    return false;
  }

 private:
  /// What it has done so far is undone, since it starts over after its wait.
  FramePtr stand_by(Context& context) const {
    if (context.store().undo_atomic_ddl()) context.transaction.undo.clear();
    const bool removes = std::holds_alternative<sql::DropTables>(definition_.node) ||
                         std::holds_alternative<sql::RenameTables>(definition_.node);
    if (removes && has_claimed_changes_ && !context.server.policy.is_on(Rule::tables_held_until_commit))
      not_modelled("dropping or renaming a table that is in use, in a release without metadata locks");
    return nullptr;
  }

  bool open(Context& context) {
    const auto* create = std::get_if<sql::CreateTable>(&definition_.node);
    if (create != nullptr && create->starts_transaction) check_can_be_atomic(*create, context.settings());
    if (!definition_.concerns_temporary_tables()) {
      if (!commit_implicitly(context)) return false;
      commits_ = create == nullptr || !create->starts_transaction;
      if (!commits_) context.session.transaction.begun = true;
    }
    context.session.running.result = {};
    bracket_.open(context,
                  create != nullptr && create->ignore ? Strictness::lenient : strictness_of(context.settings().mode()));
    is_open_ = true;
    context.log.notify(ddl::Starting{definition_});
    return true;
  }

  /// Every lock is taken before anything is changed, so this can start over.
  FramePtr start(Context& context) {
    const auto* create = std::get_if<sql::CreateTable>(&definition_.node);
    const auto* maintenance = std::get_if<sql::Maintenance>(&definition_.node);
    if (maintenance != nullptr && maintenance->operation == "flush") {
      require_privilege(context, {"reload"});
    } else if (!definition_.concerns_temporary_tables() && !context.claim_changes()) {
      return nullptr;
    }
    has_claimed_changes_ = true;
    check_allowed_under_lock_tables(context, definition_);
    if (definition_.concerns_accounts()) require_privilege_for(context, definition_);
    if (create != nullptr) return start_creation(context, *create);
    run(context);
    return nullptr;
  }

  void run(Context& context) {
    const sql::Text& text = statement_->text;
    // These work in several steps, and must do all of them or none.
    if (std::holds_alternative<sql::AlterTable>(definition_.node) ||
        std::holds_alternative<sql::RenameTables>(definition_.node))
      context.store().begin_atomic_ddl();
    std::visit(Overloaded{
                   [](const sql::CreateTable&) { broken("CREATE TABLE has its own path"); },
                   [&](const sql::AlterTable& alter) {
                     if (keeps_gtid_table_in_innodb(context, alter)) return context.log.notify(ddl::Done{text});
                     if (alter.if_exists && context.find_table(context.resolve(alter.name)) == nullptr) return;
                     const Table& table = alter_table(context, alter, is_prepared_);
                     if (!context.is_blocked()) context.log.notify(ddl::TableAltered{table, text});
                   },
                   [&](const sql::Truncate& truncate) { truncate_table(context, truncate, text); },
                   [&](const sql::DropTables& drop) { drop_tables(context, drop); },
                   [&](const sql::RenameTables& rename) {
                     rename_tables(context, rename);
                     if (!context.is_blocked()) context.log.notify(ddl::Done{text});
                   },
                   [&](const auto& object) {
                     if constexpr (requires { define(context, object, text, definition_.definer); }) {
                       define(context, object, text, definition_.definer);
                     } else {
                       define(context, object, text);
                     }
                   },
               },
               definition_.node);
    if (!context.is_blocked()) context.store().end_atomic_ddl();
  }

  FramePtr start_creation(Context& context, const sql::CreateTable& create) {
    const QueryPlanPtr query =
        create.query ? Binder(context, read_lock_for_change(context)).bind_query(*create.query) : nullptr;
    // A wait must come before the table exists.
    for (const TableUse& use :
         query ? gather_facts(context, statement_->mentions, {}).tables : std::vector<TableUse>{}) {
      if (!hold_for_statement(context, use)) return nullptr;
    }
    if (context.is_blocked()) return nullptr;
    if (create.replaces) note_replaced(context, create);
    const Table* table = create_table(context, create, query.get());
    if (table == nullptr) {
      if (!query && !context.is_blocked()) report_kept(context, create);
      return nullptr;
    }
    if (!query) {
      finish_creation(context, *table);
      return nullptr;
    }
    filling_ = table->id();
    const std::array written{sql::TableMention{table->schema().name, {RowOperation::insert}}};
    ensure(bracket_.announce(context, statement_->mentions, written), "the tables of CREATE ... SELECT are held");
    context.log.notify(ddl::Filling{*table, create});
    return fill_frame(context, *table, query, create);
  }

  void note_replaced(const Context& context, const sql::CreateTable& create) {
    const ObjectName name = context.resolve(create.name);
    const Table* old = create.temporary ? context.find_table(name) : context.store().find_table(name);
    if (old != nullptr && old->schema().temporary == create.temporary)
      replaced_ = {name, old->id(), old->schema().is_transactional()};
  }

  /// IF NOT EXISTS has found the table there.
  void report_kept(Context& context, const sql::CreateTable& create) const {
    if (create.temporary) {
      mark_unsafe_rollback(context.session, UnsafeRollbackFlag::created_temporary);
      context.log.notify(ddl::TemporaryTableKept{statement_->text});
    } else if (create.starts_transaction) {
      context.log.notify(
          ddl::TableCreated{*context.find_table(context.resolve(create.name)), create, statement_->text, false});
    } else if (context.server.policy.is_on(Rule::existing_create_is_logged)) {
      context.log.notify(ddl::Done{statement_->text});
    }
  }

  void finish_creation(Context& context, const Table& table) const {
    if (table.schema().temporary) mark_unsafe_rollback(context.session, UnsafeRollbackFlag::created_temporary);
    const auto& create = std::get<sql::CreateTable>(definition_.node);
    if (create.starts_transaction) context.transaction.created = table.id();
    context.log.notify(
        ddl::TableCreated{table, create, logged_text(*statement_, context), has_added_key(table.schema(), create)});
  }

  sql::StatementPtr statement_;
  const sql::Definition& definition_;
  StatementBracket bracket_;
  bool is_open_ = false;
  bool commits_ = false;
  bool has_claimed_changes_ = false;
  bool is_prepared_ = false;
  std::optional<TableId> filling_;
  std::optional<ddl::TablesDropped::Temporary> replaced_;  // or a permanent one
};

}  // namespace

FramePtr definition_frame(sql::StatementPtr statement) {
  return std::make_unique<DefinitionFrame>(std::move(statement));
}

}  // namespace replsim
