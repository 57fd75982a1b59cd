#include "model/exec/query/join_cursor.hpp"

#include "model/base/limits.hpp"
#include "model/exec/query/planner.hpp"
#include "model/exec/query/select.hpp"
#include "model/exec/read_journal.hpp"

namespace replsim {
namespace {

void check_not_rebuilt(const Table& table, std::size_t index, const ReadView& read_view, bool locks) {
  const bool is_index_new = table.built_at(index) > read_view.first_unseen;
  if (table.rebuilt().first_unseen <= read_view.first_unseen && !is_index_new) return;
  if (is_index_new || !table.rebuilt().only_in_the_model)
    fail(ErrorCode::table_definition_changed, "Table definition has changed, please retry transaction");
  if (!locks) not_modelled("reading a table whose columns were altered after the transaction's snapshot");
}

ReadMethod read_method(const Source& source, Context& context) {
  if (!source.schema->is_transactional()) return {};
  std::optional<ReadView>& read_view = context.transaction.read_view;
  const bool is_consistent = !source.lock && context.session.isolation() != Isolation::read_uncommitted;
  if (is_consistent && !read_view) read_view = context.store().open_read_view();
  if (read_view && !source.schema->temporary)
    check_not_rebuilt(context.store().table(source.table), source.access.index, *read_view, !is_consistent);
  if (is_consistent) return {&*read_view};
  const Access& access = source.access;
  const bool is_secondary =
      access.index != Table::storage_order && !(access.index == 0 && source.schema->is_clustered());
  return {.lock = source.lock,
          .needs_row = !access.is_covering,
          .engine_ends_range = is_secondary && !access.is_covering && !source.changed_by && !access.backwards,
          .on_conflict = source.on_conflict};
}

/// Whether reading the source again in this statement gives the same rows, and takes or frees no lock.
bool reads_repeatably(const Source& source, const Context& context) {
  if (!source.schema || !source.schema->is_transactional()) return true;
  return source.lock
             ? context.session.isolation() >= Isolation::repeatable_read && source.on_conflict == sql::OnLocked::wait
             : context.session.isolation() != Isolation::read_uncommitted;
}

void lock_pinned_row(const Source& source, const Env& env) {
  const Table& table = env.context.store().table(source.table);
  Scan scan = open_scan(table, source.access, env);
  if (!env.context.is_blocked()) journalled_read(env.context, scan, table, read_method(source, env.context));
}

}  // namespace

std::vector<const Value*> Tuple::pointers() const {
  std::vector<const Value*> result;
  result.reserve(rows.size());
  for (const Row& row : rows) result.push_back(row.data());
  return result;
}

Tuple JoinCursor::tuple() const {
  Tuple result;
  for (const Level& level : levels_) {
    result.rows.push_back(level.row);
    result.record_keys.push_back(level.scan && level.row ? level.record_key() : Key{});
  }
  return result;
}

/// A server reads one partition after another, unless it merges them to keep the order of an index.
void JoinCursor::read_partitions(const Source& source, Level& level, const Env& env) {
  Context& context = env.context;
  const Access& access = source.access;
  const bool is_lookup = access.index != Table::storage_order && source.schema->indexes[access.index].is_unique() &&
                         access.equal.size() == source.schema->indexes[access.index].parts.size();
  if (source.lock) claim_partitions(context, source.table, !is_lookup);
  // UPDATE and DELETE merge them for any range, and a list of values is looked up one value at a time.
  const bool is_ranged = !access.equal.empty() || access.low || access.high;
  const bool keeps_key_order = access.gives_order || is_lookup || (is_ranged && source.changed_by);
  std::multimap<std::size_t, std::pair<Row, Key>> found;
  while (Row row =
             journalled_read(context, *level.scan, context.store().table(source.table), read_method(source, context))) {
    const std::size_t partition = source.partitioner->find(context, row).value();
    if (source.partitions.empty() || source.partitions[partition])
      found.emplace(keeps_key_order ? 0 : partition, std::pair{std::move(row), level.scan->record_key()});
  }
  if (source.lock && found.empty() && !context.is_blocked()) claim_partitions(context, source.table, true);
  HeldRows rows;
  for (auto& entry : found) rows.push_back(std::move(entry.second));
  level.held = std::make_shared<const HeldRows>(std::move(rows));
}

void JoinCursor::build_hash_table(const Source& source, std::size_t position, Level& level, const Env& env) {
  Context& context = env.context;
  HeldRows all = level.derived ? *level.derived : HeldRows{};
  if (source.schema) {
    const Table& table = context.store().table(source.table);
    Scan scan = open_scan(table, source.access, env);
    while (const Row row = journalled_read(context, scan, table, read_method(source, context)))
      all.emplace_back(row, scan.record_key());
  }
  HashTable table;
  std::vector<const Value*> rows(position + 1);
  for (auto& entry : all) {
    rows[position] = entry.first.data();
    const Value value = evaluate(source.hash_join->inner, {context, rows});
    const std::optional<Key> key = source.hash_join->keys.of(value);
    level.is_unhashable |= !key && !value.is_null();
    if (!key) continue;
    std::shared_ptr<HeldRows>& bucket = table[*key];
    if (!bucket) bucket = std::make_shared<HeldRows>();
    bucket->push_back(std::move(entry));
  }
  if (!level.is_unhashable) level.hashed = std::make_shared<const HashTable>(std::move(table));
}

/// Returns whether the hash table could answer.
bool JoinCursor::look_up(const Source& source, Level& level, const Env& env) {
  const Value value = evaluate(source.hash_join->outer, env);
  const std::optional<Key> key = source.hash_join->keys.of(value);
  if (!key && !value.is_null()) return false;
  const auto bucket = key ? level.hashed->find(*key) : level.hashed->end();
  level.held = bucket != level.hashed->end() ? bucket->second : std::make_shared<HeldRows>();
  return true;
}

/// The first pass over an inner table is a scan, which takes its locks in the usual order. Later passes would find the
/// same rows in the same order, so they look them up instead.
void JoinCursor::open(const Source& source, std::size_t position, Level& level, const Env& env) {
  constexpr std::size_t fewest_hashed = 16;
  if (source.hash_join && level.rows_read >= fewest_hashed && !level.hashed && !level.is_unhashable &&
      reads_repeatably(source, env.context))
    build_hash_table(source, position, level, env);
  level.rows_read = 0;
  level.has_matched = false;
  level.is_open = true;
  if (level.hashed && look_up(source, level, env)) return;
  if (source.derived && (!level.derived || source.is_lateral)) {
    HeldRows rows;
    for (Row& row : run_query(*source.derived, env.context, &env)) rows.emplace_back(std::move(row), Key{});
    level.derived = std::make_shared<const HeldRows>(std::move(rows));
  }
  level.held = level.derived;
  if (source.schema) level.scan = open_scan(env.context.store().table(source.table), source.access, env);
  if (source.partitioner && !env.context.is_blocked()) read_partitions(source, level, env);
}

Row JoinCursor::read(const Source& source, std::size_t position, const Env& env) {
  Level& level = levels_[position];
  Context& context = env.context;
  if (context.is_blocked()) return {};
  if (++context.session.running.rows_examined > limits::rows_examined)
    past_limit("rows examined by one statement", limits::rows_examined);
  const std::size_t at = level.rows_read++;
  if (level.held) return at < level.held->size() ? (*level.held)[at].first : Row{};
  const std::function<bool(const Row&)> is_wanted = [&](const Row& row) {
    rows_[position] = row.data();
    return unjournalled_test(context, [&] { return all_hold(source.filters, env); });
  };
  ReadMethod method = read_method(source, context);
  if (source.changed_by == RowOperation::update) method.is_wanted = &is_wanted;
  return journalled_read(context, *level.scan, context.store().table(source.table), method);
}

bool JoinCursor::passes(std::span<const NestGuard> guards, const Source& source, const Env& env) {
  for (const NestGuard& guard : guards) {
    if (!all_hold(guard.terms, env)) return false;
    levels_[guard.nest].has_matched |= guard.closes;
  }
  return all_hold(source.filters, env);
}

/// Returns whether the row that an outer join makes up passes what is tested outside that join.
bool JoinCursor::fill_with_nulls(const JoinPlan& plan, std::size_t position, const Env& env) {
  const std::size_t end = position + plan.sources[position].nest_size;
  const Source& last = plan.sources[end - 1];
  const auto own = std::ranges::find(last.guards, position, &NestGuard::nest);
  if (!passes({own == last.guards.end() ? last.guards.begin() : own + 1, last.guards.end()}, last, env)) return false;
  for (std::size_t later = position + 1; later < end; ++later) levels_[later].fill = Fill::ahead;
  return true;
}

bool JoinCursor::advance(const JoinPlan& plan, std::size_t position, const Env& env) {
  const Source& source = plan.sources[position];
  Level& level = levels_[position];
  if (level.fill != Fill::none) {
    level.fill = level.fill == Fill::ahead ? Fill::behind : Fill::none;
    return level.fill == Fill::behind;
  }
  if (!level.is_open) open(source, position, level, env);
  while ((level.row = read(source, position, env))) {
    rows_[position] = level.row.data();
    if (all_hold(source.on, env)) {
      level.has_matched |= source.nest_size == 1;
      if (passes(source.guards, source, env)) return true;
    }
    if (level.scan && !env.context.is_blocked()) level.scan->reject_row(env.context.store(), env.context.transaction);
  }
  rows_[position] = nullptr;
  if (source.nest_size > 0 && !std::exchange(level.has_matched, true) && fill_with_nulls(plan, position, env))
    return true;
  level.is_open = false;
  return false;
}

bool JoinCursor::next(const JoinPlan& plan, Context& context, const Env* outer) {
  const Env env{context, rows_, outer};
  if (!std::exchange(started_, true)) {
    const bool possible = all_hold(plan.preconditions, env);
    finished_ = !possible || levels_.empty();
    if (finished_) return possible && !context.is_blocked();
    for (const Source& source : plan.pinned) lock_pinned_row(source, env);
  }
  while (!finished_ && !context.is_blocked()) {
    if (advance(plan, plan.nesting[depth_], env)) {
      if (depth_ + 1 == levels_.size()) return !context.is_blocked();
      ++depth_;
    } else if (depth_ == 0) {
      finished_ = true;
    } else {
      --depth_;
    }
  }
  return false;
}

}  // namespace replsim
