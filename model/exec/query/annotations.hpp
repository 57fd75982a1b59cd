#pragma once

#include <map>

#include "model/storage/schema.hpp"

namespace replsim {

/// What binding has found out about the nodes of a statement's syntax tree, and of the views that it reads. The target
/// of an INSERT has no TableRef, so null stands for it.
struct Annotations {
  /// A table, view or derived table.
  struct Table {
    SchemaPtr schema;
    const View* view = nullptr;
    std::vector<std::string> columns;  // the invisible ones too
  };

  struct Column {
    const sql::TableRef* table = nullptr;
    std::size_t position = 0;
  };

  std::map<const sql::TableRef*, Table> tables;
  std::map<const sql::ColumnRef*, Column> columns;
  std::map<const sql::Star*, std::vector<Column>> stars;
  /// What USING or NATURAL equates, by the table that it stands after.
  std::map<const sql::TableRef*, std::vector<std::pair<Column, Column>>> join_columns;
  /// For an alias, or a position in ORDER BY or GROUP BY, the item of the select list that it names.
  std::map<const sql::Expr*, std::pair<const sql::Select*, std::size_t>> outputs;
  std::map<const sql::Expr*, Type> types;
  std::vector<sql::QueryPtr> implied;  // that the binder has made up, kept so that no other node gets their addresses
  std::vector<std::size_t> inserted;   // the columns that an INSERT's values go to
};

}  // namespace replsim
