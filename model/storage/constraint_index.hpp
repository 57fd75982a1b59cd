#pragma once

#include <map>
#include <set>

#include "model/storage/table.hpp"

namespace replsim {

/// Finds tables by their constraints, without going through all tables. Nothing is ever taken out, so a table that it
/// gives may have been altered or dropped since.
class ConstraintIndex {
 public:
  using Tables = std::set<TableId>;

  void add(const Table& table);

  /// Those with a foreign key to that table.
  const Tables& children_of(const ObjectName& parent) const { return find(children_, parent); }
  /// Those of the database with a foreign key or check of that name.
  const Tables& owners_of(const std::string& database, std::string_view constraint) const;

 private:
  const Tables& find(const std::map<ObjectName, Tables>& tables, const ObjectName& name) const;

  std::map<ObjectName, Tables> children_;
  std::map<ObjectName, Tables> owners_;
  Tables none_;
};

}  // namespace replsim
