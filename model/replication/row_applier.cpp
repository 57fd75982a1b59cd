#include "model/replication/row_applier.hpp"

#include "model/exec/dml/auto_increment.hpp"
#include "model/exec/dml/row_writer.hpp"
#include "model/exec/dml/target.hpp"
#include "model/exec/system/mysql_tables.hpp"
#include "model/exec/transaction.hpp"
#include "model/policy/rules.hpp"
#include "model/replication/column_mapping.hpp"
#include "model/replication/row_triggers.hpp"
#include "model/storage/scan.hpp"
#include "model/value/binary_json.hpp"

namespace replsim {
namespace {

bool has_same_columns(const TableMap& source, const TableSchema& replica) {
  if (source.is_from_file() || source.column_count() != replica.columns.size() ||
      source.image_size() != replica.columns.size() || source.has_generated_key() != replica.has_generated_key())
    return false;
  for (std::size_t at = 0; at < replica.columns.size(); ++at) {
    const Column& own = replica.columns[at];
    if (source.type(at) != own.type || source.is_nullable(at) != own.nullable || own.generated) return false;
  }
  return true;
}

/// A partial update changes whatever document the replica has.
Value with_diffs(const Value& own, const Value& diffs) {
  std::optional<std::string> document =
      own.kind() == Value::Kind::json ? std::optional(std::string(own.as_text())) : std::nullopt;
  for (const json::Diff& diff : json::diffs_from_binary(diffs.as_text()))
    document = document ? json::apply(*document, diff) : std::nullopt;
  if (!document) fail(ErrorCode::json_diff_failed, "Could not apply JSON diff to the replica's document");
  return Value::json(*document);
}

EnumSet<RowSearch> row_searches(const Instance& server) {
  const std::int64_t chosen = server.globals.number(Variable::rows_search_algorithms);
  if (chosen != Settings::unset) return EnumSet<RowSearch>::from_bits(static_cast<std::uint64_t>(chosen));
  return {RowSearch::index_scan,
          server.policy.is_on(Rule::rows_found_by_hash) ? RowSearch::hash_scan : RowSearch::table_scan};
}

class RowApplier {
 public:
  RowApplier(Context& context, const Rows& event, const ObjectName& table, RowProgress& progress,
             const std::function<bool(const Condition&)>& tolerates)
      : context_(context),
        event_(event),
        progress_(progress),
        tolerates_(tolerates),
        table_(*context.find_table(table)),
        schema_(table_.schema()),
        target_(context, table_),
        map_(event.table, schema_, context.server.policy),
        triggers_(context, target_, event.table),
        keeps_own_history_(schema_.period && !map_.has(schema_.period->end)) {
    takes_rows_as_they_are_ = !event.columns && has_same_columns(event.table, schema_);
    for (std::size_t at = 0; event.columns && at < schema_.columns.size(); ++at)
      target_.written.push_back(in_after_image(at));
  }

  void run() {
    if (!takes_rows_as_they_are_) check_fractions(event_, schema_, context_.server.policy);
    const EnumSet<RowSearch> searches = row_searches(context_.server);
    std::optional<std::size_t> index = event_.operation == RowOperation::insert ? std::nullopt : usable_index();
    const bool is_blackhole = schema_.engine == Engine::blackhole;
    const bool has_key =
        index && schema_.identifies_rows(schema_.indexes[*index]) && searches.has(RowSearch::index_scan);
    if (event_.operation != RowOperation::insert && !is_blackhole && !has_key && searches.has(RowSearch::hash_scan))
      return match_whole_rows(index);
    if (!searches.has(RowSearch::index_scan)) index.reset();
    for (; progress_.row < event_.rows.size(); ++progress_.row) {
      const Rows::Images& images = event_.rows[progress_.row];
      attempt([&] {
        if (!images.before) return insert(images.after);
        check_has_partition(images.before);
        // BLACKHOLE pretends to find every row, so that the event reaches its log.
        if (is_blackhole && context_.server.policy.is_on(Rule::blackhole_accepts_row_events))
          return change({}, before_image(images.before), images);
        find_and_change(index, has_key, images);
      });
      if (context_.is_blocked()) return;
      progress_.found = {};
    }
  }

 private:
  template <typename Action>
  void attempt(Action action) {
    try {
      action();
    } catch (const SqlError& error) {
      const bool is_about_row = error.code() == ErrorCode::key_not_found ||
                                error.code() == ErrorCode::json_diff_failed ||
                                (is_ignorable(error.code()) && error.code() != ErrorCode::check_violated &&
                                 error.code() != ErrorCode::no_partition_for_value);
      if (!is_about_row || !tolerates_(error.condition())) throw;
    }
  }

  [[noreturn]] void fail_not_found() const {
    fail(ErrorCode::key_not_found, "Can't find record in '{}'", schema_.name.name);
  }
  bool is_own_row_end(std::size_t column) const { return keeps_own_history_ && column == schema_.period->end; }
  bool in_before_image(std::size_t column) const {
    return is_own_row_end(column) || (map_.has(column) && event_.has_before(map_.source_of(column)));
  }
  bool in_after_image(std::size_t column) const { return map_.has(column) && event_.has_after(map_.source_of(column)); }

  Value incoming(const Row& image, std::size_t column) const {
    const std::size_t at = map_.source_of(column);
    return reinterpret(image[at], event_.table.type(at), schema_.columns[column].type, context_.server);
  }

  Row before_image(const Row& image) const {
    if (takes_rows_as_they_are_) return image;
    std::vector<Value> values(schema_.columns.size());
    for (std::size_t at = map_.first(); at < map_.end(); ++at) values[at] = incoming(image, at);
    if (keeps_own_history_) values[schema_.period->end] = end_of_current_rows();
    return Row::moved_from(values);
  }

  /// The expression of a column that only the replica has is not evaluated.
  void put_default(std::vector<Value>& values, std::size_t at) const {
    const Column& column = schema_.columns[at];
    const auto* call = column.default_expression ? column.default_expression->expression.as<sql::Call>() : nullptr;
    const bool is_clock =
        call != nullptr && is_one_of(call->function.name, {"now", "current_timestamp", "localtime", "localtimestamp"});
    if (!column.default_expression || map_.has(at) ||
        (is_clock && context_.server.policy.is_on(Rule::extra_columns_get_the_time)))
      return target_.put_default(context_, values, at);
    values[at] = column.nullable ? Value{} : zero_value(column.type);
  }

  /// `existing` gives what the image leaves out; without it, the defaults do.
  Row after_image(const Row& image, const Row& existing) {
    if (takes_rows_as_they_are_) return image;
    std::vector<Value> values(schema_.columns.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (in_after_image(at)) {
        values[at] = incoming(image, at);
        if (values[at].flavor() == Value::Flavor::diffs)
          values[at] = with_diffs(existing ? existing[at] : Value{}, values[at]);
        if (values[at].is_null() && !schema_.columns[at].nullable) target_.put_default(context_, values, at);
      } else if (existing) {
        values[at] = existing[at];
      } else if (!schema_.columns[at].auto_increment) {
        put_default(values, at);
      }
    }
    if (const auto counted = schema_.auto_column(); counted && values[*counted].is_null())
      AutoIncrement(1).fill(context_, table_, values);
    target_.generate(context_, values);
    return Row::moved_from(values);
  }

  void check_has_partition(const Row& image) const {
    if (!schema_.partitioning || !context_.server.policy.is_on(Rule::missing_partition_is_engine_error)) return;
    if (!Partitioner(context_, table_.shared_schema()).find(context_, before_image(image)))
      fail(ErrorCode::engine_error, "Got error 160 from storage engine: the table has no partition for the row");
  }

  void check_constraints(const Row& row) const {
    if (context_.server.policy.is_on(Rule::row_events_heed_checks)) target_.check_constraints(context_, row);
  }

  void insert(const Row& image) {
    const Row row = triggers_.fire(sql::TriggerTiming::before, RowOperation::insert, {}, after_image(image, {}));
    check_constraints(row);
    target_.check_place(context_, row);
    while (const auto duplicate = try_write({}, {}, row).duplicate) {
      if (!context_.session.is_applier || !context_.server.globals.is_on(Variable::replica_exec_mode))
        fail_duplicate(schema_, *duplicate);
      if (!context_.lock_row(table_, duplicate->record_key)) return;
      // IDEMPOTENT overwrites the row in the way, as REPLACE does.
      const bool in_place = !triggers_.are_on() && can_replace_in_place(context_.store(), schema_, *duplicate);
      triggers_.fire(sql::TriggerTiming::before, RowOperation::erase, duplicate->row, {});
      write(duplicate->record_key, duplicate->row, in_place ? after_image(image, duplicate->row) : Row{});
      triggers_.fire(sql::TriggerTiming::after, RowOperation::erase, duplicate->row, {});
      if (in_place || context_.is_blocked()) break;
    }
    triggers_.fire(sql::TriggerTiming::after, RowOperation::insert, {}, row);
  }

  Store::WriteResult try_write(const Key& record_key, const Row& before, const Row& after) {
    return (keeps_own_history_ ? try_write_row : try_write_as_given)(context_, table_, record_key, before, after,
                                                                     target_.written, LockMode::shared);
  }

  void write(const Key& record_key, const Row& before, const Row& after) {
    if (after && schema_.is_transactional() && same_row(before, after)) return;
    if (const auto duplicate = try_write(record_key, before, after).duplicate) fail_duplicate(schema_, *duplicate);
  }

  void change(const Key& record_key, const Row& existing, const Rows::Images& images) {
    const Row after = triggers_.fire(sql::TriggerTiming::before, event_.operation, existing,
                                     images.after ? after_image(images.after, existing) : Row{});
    if (after) check_constraints(after);
    if (after) target_.check_place(context_, after);
    write(record_key, existing, after);
    triggers_.fire(sql::TriggerTiming::after, event_.operation, existing, after);
  }

  /// The first whose columns are all in the before image. Unique ones come first.
  std::optional<std::size_t> usable_index() const {
    for (std::size_t at = 0; at < schema_.indexes.size(); ++at) {
      const Index& index = schema_.indexes[at];
      if (is_ordered(index.kind) &&
          std::ranges::all_of(index.parts, [this](const IndexPart& part) { return in_before_image(part.column); }))
        return at;
    }
    return std::nullopt;
  }

  Row next(Scan& scan) const { return context_.read_next(scan, table_, {nullptr, LockMode::exclusive}); }

  /// With a key, the other columns are not compared, so a row that has drifted is changed without a word.
  void find_and_change(std::optional<std::size_t> index, bool has_key, const Rows::Images& images) {
    if (!progress_.found) {
      const Row wanted = before_image(images.before);
      const bool is_unique =
          index && schema_.indexes[*index].is_unique() && (has_key || !schema_.indexes[*index].has_null(wanted));
      Scan& scan = progress_.scan.emplace(
          index ? table_.physical(*index) : Table::storage_order,
          std::vector{index ? KeyRange::starting_with(schema_.indexes[*index].key_of(wanted), is_unique) : KeyRange{}});
      Row row = next(scan);
      while (row && !is_unique && !(is_same_before(row, wanted) && has_expected_extras(row, index.has_value())))
        row = next(scan);
      if (context_.is_blocked()) return;
      progress_.found = std::move(row);
    }
    if (!progress_.found) fail_not_found();
    change(progress_.scan->record_key(), progress_.found, images);
  }

  /// Of the columns that only the replica has. MariaDB wants their defaults there, and MySQL 5.7, when it goes through
  /// an index, wants 0 in an AUTO_INCREMENT column.
  bool has_expected_extras(const Row& row, bool by_index) {
    const bool compares_all = context_.server.policy.is_on(Rule::extra_columns_are_compared);
    std::vector<Value> expected(row.begin(), row.end());
    for (std::size_t at = map_.end(); at < schema_.columns.size(); ++at) {
      if (schema_.columns[at].role != ColumnRole::none) continue;
      if (schema_.columns[at].auto_increment && (compares_all || by_index)) return false;
      if (compares_all && !schema_.columns[at].generated) put_default(expected, at);
      if (!expected[at].is_identical(row[at])) return false;
    }
    return true;
  }

  bool is_same_before(const Row& a, const Row& b) const {
    for (std::size_t at = 0; at < schema_.columns.size(); ++at) {
      if (in_before_image(at) && !a[at].is_identical(b[at])) return false;
    }
    return true;
  }

  std::string fingerprint(const Row& row) const {
    std::string bytes;
    for (std::size_t at = 0; at < schema_.columns.size(); ++at) {
      if (in_before_image(at)) bytes += row[at].to_literal() + ',';
    }
    return bytes;
  }

  Scan scan_for(std::optional<std::size_t> index) const {
    if (!index) return {Table::storage_order, {KeyRange{}}};
    std::set<Key> keys;
    for (const Rows::Images& images : event_.rows)
      keys.insert(schema_.indexes[*index].key_of(before_image(images.before)));
    std::vector<KeyRange> ranges;
    ranges.reserve(keys.size());
    for (const Key& key : keys) ranges.push_back(KeyRange::starting_with(key));
    return {table_.physical(*index), std::move(ranges)};
  }

  /// Without a key, one pass over the table finds the rows that equal a before image in every column.
  void match_whole_rows(std::optional<std::size_t> index) {
    auto& wanted = progress_.unmatched;
    if (!progress_.scan) {
      for (std::size_t at = 0; at < event_.rows.size(); ++at)
        wanted.emplace(fingerprint(before_image(event_.rows[at].before)), at);
      progress_.scan = scan_for(index);
    }
    Scan& scan = *progress_.scan;
    for (Row& row = progress_.found; !wanted.empty() && (row || (row = next(scan)));) {
      const auto match = wanted.lower_bound(fingerprint(row));
      if (match == wanted.end() || match->first != fingerprint(row)) {
        row = {};
        continue;
      }
      attempt([&] { change(scan.record_key(), row, event_.rows[match->second]); });
      if (context_.is_blocked()) return;
      wanted.erase(match);
      // An event can change one row several times.
      const Record* record =
          context_.server.policy.is_on(Rule::hash_scan_revisits_rows) ? table_.find(scan.record_key()) : nullptr;
      row = record == nullptr ? Row{} : record->newest.row;
    }
    if (!wanted.empty() && !context_.is_blocked()) attempt([this] { fail_not_found(); });
  }

  Context& context_;
  const Rows& event_;
  RowProgress& progress_;
  const std::function<bool(const Condition&)>& tolerates_;
  Table& table_;
  const TableSchema& schema_;
  Target target_;
  ColumnMap map_;
  RowTriggers triggers_;
  bool keeps_own_history_;  // its table is system-versioned, and the source's is not
  bool takes_rows_as_they_are_ = false;
};

}  // namespace

bool open_tables_for(Context& context, std::span<const Event> events,
                     std::span<const std::optional<ObjectName>> tables) {
  std::vector<TableUse>& uses = context.session.running.statement.facts.tables;
  uses.clear();
  for (const std::optional<ObjectName>& name : tables) {
    if (!name) continue;
    if (name->database == "mysql") install_mysql_tables(context);
    const Table& table = context.open_table(*name, TableHold::writing);
    if (!hold_for_statement(context, uses.emplace_back(TableUse{table.id(), table.shared_schema(), true})))
      return false;
  }
  // An applier settles how it would log the event even where its filters have left no table.
  if (uses.empty() && !context.session.is_applier) return true;
  context.log.open_row_event();
  add_trigger_tables(context);
  if (context.is_blocked()) return false;
  for (std::size_t at = 0, use = 0; at < events.size(); ++at) {
    if (tables[at]) check_column_types(events[at].rows()->table, *uses[use++].schema, context.server);
  }
  return true;
}

bool apply_rows(Context& context, const Rows& event, const ObjectName& table, RowProgress& progress,
                const std::function<bool(const Condition&)>& tolerates) {
  context.settings().set(Variable::foreign_key_checks, event.checks_foreign_keys);
  context.session.running.statement.leaves_cascades_to_engine = !event.has_logged_cascades;
  context.settings().set(Variable::sql_mode, SqlMode{Mode::no_auto_value_on_zero}.bits());
  RowApplier(context, event, table, progress, tolerates).run();
  return !context.is_blocked();
}

}  // namespace replsim
