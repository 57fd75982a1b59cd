#include "model/exec/ddl/partitions.hpp"

#include "model/exec/ddl/tables.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/partitioner.hpp"
#include "model/exec/query/binder.hpp"
#include "model/policy/rules.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

using Method = sql::PartitionMethod;
using ChangeKind = sql::PartitionChange::Kind;

constexpr std::size_t most_partitions = 8192;

SchemaPtr with_partitioning(const TableSchema& table, Partitioning partitioning) {
  auto changed = std::make_shared<TableSchema>(table);
  changed->partitioning = std::make_shared<const Partitioning>(std::move(partitioning));
  return changed;
}

/// A TIMESTAMP reads otherwise in each time zone, so only UNIX_TIMESTAMP may take one.
void check_partition_function(const Node& node) {
  const auto* call = node.as<Node::BuiltIn>();
  if (node.own_column() != nullptr || node.as<Value>() != nullptr) return;
  if (call == nullptr ||
      !is_one_of(
          call->function->name,
          {"+",       "-",        "*",       "div",       "mod",         "negate",  "abs",        "ceil",
           "floor",   "datediff", "day",     "dayofweek", "dayofyear",   "extract", "hour",       "microsecond",
           "minute",  "month",    "quarter", "second",    "time_to_sec", "to_days", "to_seconds", "unix_timestamp",
           "weekday", "year",     "yearweek"}))
    fail(ErrorCode::partition_function_not_allowed, "This partition function is not allowed");
  for (const Node& argument : node.arguments) {
    if ((argument.type.kind == Type::Kind::timestamp) != node.calls("unix_timestamp"))
      fail(ErrorCode::wrong_partition_function,
           "Constant, random or timezone-dependent expressions in a partitioning function are not permitted");
    check_partition_function(argument);
  }
}

void check_partition_columns(const Partitioner& partitioner, const TableSchema& table) {
  const std::optional<Node>& function = partitioner.function();
  if (function) check_partition_function(*function);
  if (partitioner.columns().empty())
    fail(ErrorCode::wrong_partition_function, "A constant is no partitioning function");
  if (function && !function->type.is_integral() &&
      !(function->type.is_exact() && function->type.scale == 0 && function->own_column() == nullptr))
    fail(ErrorCode::partition_column_type, "The partitioning function does not give an integer");
  for (const std::size_t at : partitioner.columns()) {
    const Type& type = table.columns[at].type;
    if (type.kind == Type::Kind::long_text || type.kind == Type::Kind::json)
      fail(ErrorCode::blob_in_partition_function, "A BLOB field is not allowed in partition function");
    if (table.partitioning->method == Method::key && (type.has_members() || type.kind == Type::Kind::bit))
      not_modelled("PARTITION BY KEY on an ENUM, SET or BIT column");
    const bool is_listable = type.kind == Type::Kind::integer || type.is_text() ||
                             (type.is_temporal() && type.kind != Type::Kind::timestamp);
    if (!function && table.partitioning->has_values() && !is_listable)
      fail(ErrorCode::partition_column_type, "Field '{}' is of a not allowed type for this type of partitioning",
           table.columns[at].name);
  }
}

/// Makes the partitions that a statement lists for a table.
class PartitionMaker {
 public:
  PartitionMaker(Context& context, SchemaPtr table)
      : context_(context), table_(std::move(table)), partitioner_(context, table_) {
    check_partition_columns(partitioner_, *table_);
  }

  std::vector<Partition> make(std::span<const sql::PartitionDefinition> definitions) const {
    const Partitioning& partitioning = *table_->partitioning;
    std::vector<Partition> partitions;
    for (const sql::PartitionDefinition& definition : definitions) {
      if (definition.values_are_for != (partitioning.has_values() ? std::optional(partitioning.method) : std::nullopt))
        fail(ErrorCode::wrong_partition_values,
             "Partition {} has VALUES that do not go with the table's kind of partitioning", definition.name);
      Partition& partition = partitions.emplace_back(Partition{definition.name});
      for (const sql::PartitionDefinition::Tuple& tuple : definition.values)
        partition.values.push_back(values_of(tuple));
    }
    return partitions;
  }

 private:
  Partition::Tuple values_of(const sql::PartitionDefinition::Tuple& written) const {
    if (written.size() != (partitioner_.function() ? 1 : partitioner_.columns().size()))
      throw syntax_refusal("a partition needs one value for each of the columns");
    Partition::Tuple tuple(written.size());
    for (std::size_t at = 0; at < written.size(); ++at) {
      if (written[at]) tuple[at] = checked(Binder(context_).evaluate_alone(*written[at]), at);
    }
    return tuple;
  }

  Value checked(const Value& value, std::size_t at) const {
    if (value.is_null() && table_->partitioning->method == Method::range)
      fail(ErrorCode::null_in_less_than, "Not allowed to use NULL value in VALUES LESS THAN");
    if (value.is_null()) return value;
    const bool is_integer = value.kind() == Value::Kind::integer;
    if (const std::optional<Node>& function = partitioner_.function()) {
      if (!is_integer) fail(ErrorCode::partition_value_not_integer, "VALUES value for partition must have type INT");
      if (function->type.is_unsigned && value.as_integer() < 0)
        fail(ErrorCode::partition_value_out_of_domain, "Partition constant is out of partition function domain");
      return value;
    }
    const Column& column = table_->columns[partitioner_.columns()[at]];
    Diagnostics heard;
    Value stored = assign(value, column.type, column.name, {heard, {}});
    if (is_integer != column.type.is_integral() || !heard.warnings.empty())
      fail(ErrorCode::wrong_partition_value_type, "Partition column values of incorrect type");
    return stored;
  }

  Context& context_;
  SchemaPtr table_;
  Partitioner partitioner_;
};

void add_numbered_partitions(Partitioning& partitioning, std::size_t count) {
  if (partitioning.has_values())
    fail(ErrorCode::partitions_must_be_defined, "For RANGE and LIST partitions each partition must be defined");
  if (count == 0) fail(ErrorCode::no_partitions, "Number of partitions = 0 is not an allowed value");
  if (count > most_partitions) past_limit("partitions", most_partitions);
  for (; count > 0; --count) partitioning.partitions.push_back({fmt::format("p{}", partitioning.partitions.size())});
}

void check_partition_list(const Partitioning& partitioning, const Conversion& conversion) {
  const auto is_before = [&](const Partition::Tuple& a, const Partition::Tuple& b) {
    return compare_partition_values(a, b, conversion) < 0;
  };
  std::set<std::string> names;
  for (const Partition& partition : partitioning.partitions) {
    if (!names.insert(lower(partition.name)).second)
      fail(ErrorCode::duplicate_partition_name, "Duplicate partition name {}", partition.name);
  }
  std::set<Partition::Tuple, decltype(is_before)> seen(is_before);
  for (const Partition& partition : partitioning.partitions) {
    for (const Partition::Tuple& tuple : partition.values) {
      if (partitioning.method == Method::range && !seen.empty() && !is_before(*seen.rbegin(), tuple)) {
        if (partitioning.expression && !seen.rbegin()->front())
          fail(ErrorCode::maxvalue_not_last, "MAXVALUE can only be used in last partition definition");
        fail(ErrorCode::range_not_increasing, "VALUES LESS THAN value must be strictly increasing for each partition");
      }
      if (!seen.insert(tuple).second)
        fail(ErrorCode::duplicate_list_value, "Multiple definition of same constant in list partitioning");
    }
  }
}

/// One clause of ALTER TABLE, on one table.
class PartitionEditor {
 public:
  PartitionEditor(Context& context, Table& table, const sql::PartitionChange& change)
      : context_(context),
        table_(table),
        change_(change),
        before_(table.shared_schema()),
        old_(context, before_),
        edited_(*before_->partitioning) {}

  void run() {
    if (change_.kind == ChangeKind::exchange) return exchange();
    const PartitionSet named = named_partitions();
    if (change_.kind == ChangeKind::add) add();
    if (change_.kind == ChangeKind::drop) drop(named);
    if (change_.kind == ChangeKind::reorganize) reorganize(named);
    if (change_.kind == ChangeKind::coalesce) coalesce();
    check_partition_list(edited_, context_.conversion());
    if (!context_.hold_table(table_, TableHold::exclusive)) return;
    const bool empties = change_.kind == ChangeKind::drop || change_.kind == ChangeKind::truncate;
    auto [inside, outside] = part(named);
    TableSchema after = *with_partitioning(*before_, edited_);
    if (change_.kind != ChangeKind::truncate) after.defined = context_.cause();
    const SchemaPtr schema = std::make_shared<const TableSchema>(std::move(after));
    if (empties) {
      const bool recounts = context_.server.policy.is_on(Rule::emptied_partitions_reset_counter);
      if (recounts && !named.empty()) check_counter_follows(outside);
      rewrite_table(context_, table_, schema, outside);
      if (named.empty() || recounts) table_.recount_auto_value();
      return;
    }
    const Partitioner partitioner(context_, schema);
    // Rows that the new list has no place for are lost without an error.
    const auto is_lost = [&](const Row& row) { return !partitioner.find(context_, row); };
    const bool copies = change_.kind != ChangeKind::add || !edited_.has_values();
    std::vector<Row> rows = context_.store().committed_rows(table_);
    const std::size_t lost = std::erase_if(rows, is_lost);
    if (copies && context_.server.policy.is_on(Rule::moved_partition_rows_are_affected))
      context_.session.running.result.affected = inside.size();
    return lost > 0 ? rewrite_table(context_, table_, schema, rows) : table_.redefine(schema);
  }

 private:
  PartitionSet named_partitions() const {
    const bool must_have_values = change_.kind == ChangeKind::drop;
    if (must_have_values && !edited_.has_values())
      fail(ErrorCode::only_for_range_and_list, "DROP PARTITION can only be used on RANGE/LIST partitions");
    if (must_have_values && change_.names.size() >= edited_.partitions.size())
      fail(ErrorCode::cannot_drop_all_partitions, "Cannot remove all partitions, use DROP TABLE instead");
    const bool all_exist =
        std::ranges::all_of(change_.names, [this](const std::string& name) { return edited_.find(name).has_value(); });
    if (!all_exist && change_.kind != ChangeKind::truncate)
      fail(ErrorCode::wrong_partition_list, "Error in list of partitions");
    return old_.select(change_.names);
  }

  /// The rows that are in those partitions, and the rest.
  std::pair<std::vector<Row>, std::vector<Row>> part(const PartitionSet& named) const {
    std::pair<std::vector<Row>, std::vector<Row>> rows;
    for (const Row& row : context_.store().committed_rows(table_))
      (named.empty() || named[old_.find(context_, row).value()] ? rows.first : rows.second).push_back(row);
    return rows;
  }

  /// Each partition has a counter of its own, which the model takes from its rows. That is right unless the table has
  /// had a higher value, which may have been in any partition.
  void check_counter_follows(std::span<const Row> rows) const {
    const std::optional<std::size_t> column = before_->auto_column();
    if (!column || table_.highest_lost_auto_value() == 0) return;
    const auto is_as_high = [&](const Row& row) {
      return row[*column].as_integer() >= table_.highest_lost_auto_value();
    };
    if (std::ranges::none_of(rows, is_as_high))
      not_modelled("the AUTO_INCREMENT counter of partitions whose highest values may have been deleted or skipped");
  }

  void add() {
    if (change_.partitions.empty()) return add_numbered_partitions(edited_, change_.count);
    std::ranges::move(PartitionMaker(context_, before_).make(change_.partitions),
                      std::back_inserter(edited_.partitions));
  }

  void drop(const PartitionSet& named) {
    std::erase_if(edited_.partitions,
                  [&](const Partition& one) { return named[before_->partitioning->find(one.name).value()]; });
  }

  void coalesce() {
    if (edited_.has_values())
      fail(ErrorCode::coalesce_needs_hash, "COALESCE PARTITION can only be used on HASH/KEY partitions");
    if (change_.count >= edited_.partitions.size())
      fail(ErrorCode::cannot_drop_all_partitions, "Cannot remove all partitions, use DROP TABLE instead");
    edited_.partitions.resize(edited_.partitions.size() - change_.count);
  }

  void reorganize(const PartitionSet& named) {
    if (!edited_.has_values()) not_modelled("REORGANIZE PARTITION of HASH or KEY partitions");
    const std::ptrdiff_t first = std::ranges::find(named, true) - named.begin();
    const std::ptrdiff_t end = std::find(named.begin() + first, named.end(), false) - named.begin();
    if (end - first != std::ranges::count(named, true))
      fail(ErrorCode::partitions_not_consecutive,
           "When reorganizing a set of partitions they must be in consecutive order");
    const std::vector<Partition> added = PartitionMaker(context_, before_).make(change_.partitions);
    std::vector<Partition>& partitions = edited_.partitions;
    const Partition old_last = partitions[static_cast<std::size_t>(end - 1)];
    const bool was_last = end == std::ssize(partitions);
    partitions.insert(partitions.erase(partitions.begin() + first, partitions.begin() + end), added.begin(),
                      added.end());
    if (edited_.method != Method::range) return;
    const int growth = compare_partition_values(added.back().values[0], old_last.values[0], context_.conversion());
    if (growth < 0 || (growth > 0 && !was_last))
      fail(ErrorCode::reorganize_changes_range,
           "Reorganize of range partitions cannot change total ranges except for last partition");
  }

  void check_can_exchange(const TableSchema& other) const {
    if (other.name == before_->name) fail(ErrorCode::duplicate_alias, "Not unique table/alias: '{}'", other.name.name);
    if (other.partitioning)
      fail(ErrorCode::exchange_with_partitioned, "Table to exchange with partition is partitioned: '{}'",
           other.name.name);
    if (other.temporary)
      fail(ErrorCode::exchange_with_temporary, "Table to exchange with partition is temporary: '{}'", other.name.name);
    if (!other.foreign_keys.empty() || !context_.store().references_to(other.name).empty())
      fail(ErrorCode::exchange_with_foreign_key, "Table to exchange with partition has foreign key references: '{}'",
           other.name.name);
    const auto same_column = [](const Column& a, const Column& b) {
      return same_word(a.name, b.name) && a.type == b.type && a.nullable == b.nullable;
    };
    const auto same_index = [](const Index& a, const Index& b) {
      return same_word(a.name, b.name) && a.kind == b.kind && a.parts == b.parts;
    };
    if (other.engine != before_->engine || !std::ranges::equal(other.columns, before_->columns, same_column) ||
        !std::ranges::equal(other.indexes, before_->indexes, same_index))
      fail(ErrorCode::tables_differ, "Tables have different definitions");
  }

  void exchange() {
    Table& other = context_.open_table(context_.resolve(change_.other_table), TableHold::exclusive);
    if (!context_.hold_table(table_, TableHold::exclusive)) return;
    const PartitionSet named = old_.select(change_.names);
    check_can_exchange(other.schema());
    auto [leaving, rows] = part(named);
    const std::uint64_t arriving_counter = other.next_auto_value();
    if (arriving_counter <= table_.highest_lost_auto_value()) check_counter_follows(rows);
    const bool keeps_counter = !context_.server.policy.is_on(Rule::emptied_partitions_reset_counter);
    if (arriving_counter <= table_.highest_lost_auto_value() || !keeps_counter) check_counter_follows(leaving);
    for (const Row& row : context_.store().committed_rows(other)) {
      const std::optional<std::size_t> partition = old_.find(context_, row);
      if (!partition || !named[*partition])
        fail(ErrorCode::row_not_in_partition, "Found a row that does not match the partition");
      rows.push_back(row);
    }
    rewrite_table(context_, table_, before_, rows);
    rewrite_table(context_, other, other.shared_schema(), leaving);
    table_.recount_auto_value();
    if (arriving_counter > table_.next_auto_value()) table_.start_auto_values_at(arriving_counter);
    other.recount_auto_value();
    if (keeps_counter && arriving_counter > other.next_auto_value()) other.start_auto_values_at(arriving_counter);
  }

  Context& context_;
  Table& table_;
  const sql::PartitionChange& change_;
  SchemaPtr before_;
  Partitioner old_;
  Partitioning edited_;
};

}  // namespace

PartitioningPtr define_partitioning(Context& context, const sql::PartitionScheme& scheme, const TableSchema& table) {
  Partitioning partitioning{scheme.method, scheme.is_linear, scheme.expression, scheme.columns};
  partitioning.partitions = PartitionMaker(context, with_partitioning(table, partitioning)).make(scheme.partitions);
  if (scheme.partitions.empty()) add_numbered_partitions(partitioning, scheme.count.value_or(1));
  check_partition_list(partitioning, context.conversion());
  return std::make_shared<const Partitioning>(std::move(partitioning));
}

void check_partitioning(Context& context, const SchemaPtr& table) {
  if (table->temporary) fail(ErrorCode::temporary_with_partitions, "Cannot create temporary table with partitions");
  if (!table->is_transactional() && context.server.policy.is_on(Rule::only_innodb_partitions))
    fail(ErrorCode::engine_lacks_feature, "The storage engine for the table doesn't support native partitioning");
  if (!table->foreign_keys.empty() || !context.store().references_to(table->name).empty())
    fail(ErrorCode::foreign_key_with_partitions, "Foreign keys are not yet supported in conjunction with partitioning");
  const Partitioner partitioner(context, table);
  check_partition_columns(partitioner, *table);
  for (const Index& index : table->indexes) {
    if (!is_ordered(index.kind)) not_modelled("a FULLTEXT or SPATIAL index on a partitioned table");
    const auto is_in_key = [&index](std::size_t column) {
      return std::ranges::any_of(index.parts,
                                 [column](const IndexPart& part) { return part.column == column && part.prefix == 0; });
    };
    if (index.is_unique() && !std::ranges::all_of(partitioner.columns(), is_in_key))
      fail(ErrorCode::key_lacks_partition_column,
           "A unique key must include all columns in the table's partitioning function");
  }
}

void change_partitions(Context& context, Table& table, const sql::PartitionChange& change) {
  if (!table.schema().partitioning)
    fail(ErrorCode::not_partitioned, "Partition management on a not partitioned table is not possible");
  PartitionEditor(context, table, change).run();
}

}  // namespace replsim
