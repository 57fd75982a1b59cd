#pragma once

#include <vector>

#include "model/exec/statement_limit.hpp"
#include "model/storage/table.hpp"

namespace replsim {

struct Context;

/// Things about a statement that can make it give another result when it is run again elsewhere.
enum class UnsafeReason : std::uint8_t {
  limit,
  system_function,
  system_variable,
  skip_locked,
  insert_ignore_select,
  insert_select_update,
  replace_select,
  update_ignore,
  upsert_on_several_keys,
  auto_increment_in_substatement,
  auto_increment_from_select,
  auto_increment_not_first,
  auto_increment_interleaved,
  volatile_default,
  insert_delayed,
  xa,
  sequence,
  mixed_engines,                         // these two depend on the transaction,
  nontransactional_after_transactional,  // so the log adds them
};
using UnsafeReasons = EnumSet<UnsafeReason>;

struct TableUse {
  TableId id = 0;
  SchemaPtr schema;
  bool written = false;
  bool is_read_for_update = false;
};

/// For each table that an UPDATE of several tables mentions, false if it is only joined. The text does not show that.
using UpdateMap = std::vector<bool>;

/// What can be known of a statement before it runs, through all the views, triggers and functions that it may reach.
struct Facts {
  std::vector<TableUse> tables;
  std::size_t own_targets = 0;  // the first of those, which the statement itself changes
  EnumSet<sql::Form> own_forms;
  UpdateMap update_map;
  UnsafeReasons unsafe_reasons;
  std::vector<std::string> culprits;  // the functions and variables behind system_function and system_variable
  std::size_t limits = 0;
  OwnLimit own_limit = OwnLimit::none;
  bool calls_stored_function = false;
  bool names_connection = false;  // by CONNECTION_ID()
  bool only_deletes = false;
  EnumSet<RowOperation> own_writes;  // to its first target
  bool writes_sequence = false;
  bool has_window = false;
  bool reads_system_view = false;
};

/// `written` is the tables that binding showed the statement itself to change.
Facts gather_facts(const Context& context, const sql::Mentions& mentions, std::span<const sql::TableMention> written);

}  // namespace replsim
