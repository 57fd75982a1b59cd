#pragma once

#include <map>
#include <set>

#include "model/base/text.hpp"
#include "model/storage/accounts.hpp"
#include "model/storage/table.hpp"

namespace replsim {

struct Database {
  Collation collation = Collation::binary;
  Provenance defined;
  std::map<std::string, TableId, std::less<>> tables;
  std::map<std::string, std::shared_ptr<const View>, std::less<>> views;
  std::map<std::string, RoutinePtr, std::less<>> procedures;  // these three by name in lower case
  std::map<std::string, RoutinePtr, std::less<>> functions;
  std::map<std::string, ScheduledEvent, std::less<>> events;
};

/// A name that no object of another kind has, since a routine or trigger may be called what a table is.
inline ObjectName distinct_name(sql::ObjectKind kind, const ObjectName& name) {
  if (kind == sql::ObjectKind::database || kind == sql::ObjectKind::view) return name;
  return {name.database, lower(name.name) + '\0' + static_cast<char>(kind)};
}

/// Likewise, for an account.
inline ObjectName distinct_name(const AccountName& account) { return {"", account.quoted()}; }

/// The names of a server's objects. Temporary tables are named by their session instead.
struct Catalog {
  std::map<std::string, Database, std::less<>> databases;
  std::map<ObjectName, Provenance> dropped;  // what last removed each distinct name; a database's has no second part

  Accounts accounts{{AccountName::root(), {}}};
  bool has_had_events = false;

  const Database* find_database(std::string_view name) const {
    const auto found = databases.find(name);
    return found == databases.end() ? nullptr : &found->second;
  }

  /// The entry of one of a database's maps, or null.
  template <typename Object>
  const Object* find(std::map<std::string, Object, std::less<>> Database::*objects, std::string_view database,
                     std::string_view name) const {
    const Database* home = find_database(database);
    if (home == nullptr) return nullptr;
    const auto found = (home->*objects).find(name);
    return found == (home->*objects).end() ? nullptr : &found->second;
  }
};

}  // namespace replsim
