#include "model/exec/definer.hpp"

namespace replsim {
namespace {

using Level = sql::GrantLevel::Kind;

/// Null for root, who may do anything. An account on the host % stands in for the same user on any other.
const Account* definer_of(const Context& context, const AccountName& definer) {
  if (definer == AccountName::root()) return nullptr;
  const Accounts& accounts = context.store().catalog().accounts;
  auto found = accounts.find(definer);
  if (found == accounts.end()) found = accounts.find({definer.user});
  if (found == accounts.end())
    throw SqlError(
        error_about(ErrorCode::no_such_definer, "The user specified as a definer ({}) does not exist", definer));
  return &found->second;
}

bool covers(const sql::GrantLevel& level, const ObjectName& object) {
  if (level.kind <= Level::database)
    return level.kind == Level::global || is_like(object.database, level.name.database);
  return level.name.database == object.database && same_word(level.name.name, object.name);
}

bool holds(const Account& account, const std::string& privilege, const ObjectName& object) {
  return std::ranges::any_of(account.grants, [&](const auto& grant) {
    return covers(grant.first, object) && grant.second.contains(privilege);
  });
}

/// Which of a body's statements fails for lack of a privilege, and which roles are active, is not modelled.
[[noreturn]] void refuse_definer(const std::string& privilege, const ObjectName& object) {
  not_modelled(fmt::format("a definer without a grant of {} on {}", upper(privilege), object.qualified()));
}

void require(const Account& account, const std::string& privilege, const ObjectName& object, ErrorCode denial) {
  if (holds(account, privilege, object)) return;
  if (!account.roles.empty()) refuse_definer(privilege, object);
  fail(denial, "{} command denied to the definer for {}", upper(privilege), object.qualified());
}

void check_tables(const Account& account, const sql::Mentions& mentions, const std::string& database) {
  constexpr std::array<const char*, 3> to_write{"insert", "update", "delete"};
  for (const sql::TableMention& table : mentions.tables) {
    const ObjectName name{table.name.database.empty() ? database : table.name.database, table.name.name};
    for (const RowOperation operation : table.writes.members()) {
      if (!holds(account, to_write[static_cast<std::size_t>(operation)], name))
        refuse_definer(to_write[static_cast<std::size_t>(operation)], name);
    }
    if (table.writes != EnumSet<RowOperation>{RowOperation::insert} && !holds(account, "select", name))
      refuse_definer("select", name);
  }
}

}  // namespace

void check_definer(const Context& context, const View& view) {
  const Account* account = view.definition.runs_as_invoker == true ? nullptr : definer_of(context, view.definer);
  if (account == nullptr) return;
  if (account->grants.empty() && account->roles.empty() && !view.definition.mentions->tables.empty())
    fail(ErrorCode::view_invalid, "The definer of view '{}' lacks the rights to use its tables", view.name.qualified());
  check_tables(*account, *view.definition.mentions, view.home);
}

void check_definer(const Context& context, const Routine& routine, sql::ObjectKind kind, const TableSchema* table) {
  const Account* account = routine.runs_as_invoker ? nullptr : definer_of(context, routine.definer);
  if (account == nullptr) return;
  if (kind == sql::ObjectKind::trigger) {
    require(*account, "trigger", table->name, ErrorCode::table_access_denied);
  } else {
    require(
        *account,
        context.session.running.cause.is_scheduled && context.session.running.activations.empty() ? "event" : "execute",
        routine.name, ErrorCode::routine_access_denied);
  }
  check_tables(*account, routine.body->mentions, routine.name.database);
}

}  // namespace replsim
