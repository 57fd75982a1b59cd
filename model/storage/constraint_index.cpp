#include "model/storage/constraint_index.hpp"

#include "model/base/text.hpp"

namespace replsim {

void ConstraintIndex::add(const Table& table) {
  const TableSchema& schema = table.schema();
  for (const ForeignKey& key : schema.foreign_keys) {
    children_[key.parent].insert(table.id());
    owners_[{schema.name.database, lower(key.name)}].insert(table.id());
  }
  for (const sql::CheckDefinition& check : schema.checks)
    owners_[{schema.name.database, lower(check.name)}].insert(table.id());
}

const ConstraintIndex::Tables& ConstraintIndex::owners_of(const std::string& database,
                                                          std::string_view constraint) const {
  return find(owners_, {database, lower(constraint)});
}

const ConstraintIndex::Tables& ConstraintIndex::find(const std::map<ObjectName, Tables>& tables,
                                                     const ObjectName& name) const {
  const auto found = tables.find(name);
  return found == tables.end() ? none_ : found->second;
}

}  // namespace replsim
