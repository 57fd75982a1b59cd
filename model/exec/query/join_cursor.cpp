#include "model/exec/query/join_cursor.hpp"

#include "model/base/limits.hpp"
#include "model/exec/query/planner.hpp"
#include "model/exec/query/select.hpp"

namespace replsim {
namespace {

ReadMethod read_method(const Source& source, Context& context) {
  const Isolation isolation = context.session.isolation();
  if (source.lock) return {nullptr, source.lock, isolation >= Isolation::repeatable_read};
  if (!source.schema->is_transactional() || isolation == Isolation::read_uncommitted) return {};
  std::optional<Snapshot>& snapshot = context.transaction.snapshot;
  if (!snapshot) snapshot = context.store().take_snapshot();
  if (context.store().table(source.table).rebuilt_at() > snapshot->first_unseen) {
    not_modelled("reading a table that was rebuilt after the transaction's snapshot");
  }
  return {&*snapshot};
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
    result.record_keys.push_back(level.scan ? level.scan->record_key() : Key{});
  }
  return result;
}

void JoinCursor::open(const Source& source, Level& level, const Env& env) {
  if (source.schema) {
    level.scan = open_scan(env.context.store().table(source.table), source.access, env);
  } else if (!level.derived) {
    level.derived = std::make_shared<const std::vector<Row>>(run_query(*source.derived, env.context, &env));
  }
  level.next_derived = 0;
  level.has_matched = false;
  level.is_open = true;
}

Row JoinCursor::read(const Source& source, Level& level, Context& context) {
  if (++context.session.rows_examined > limits::rows_examined)
    past_limit("rows examined by one statement", limits::rows_examined);
  if (source.derived)
    return level.next_derived < level.derived->size() ? (*level.derived)[level.next_derived++] : Row{};
  return level.scan->next(context.store(), context.transaction, context.store().table(source.table),
                          read_method(source, context));
}

bool JoinCursor::advance(const Source& source, std::size_t position, const Env& env) {
  Level& level = levels_[position];
  if (!level.is_open) open(source, level, env);
  while ((level.row = read(source, level, env.context))) {
    rows_[position] = level.row.data();
    if (!all_hold(source.on, env)) continue;
    level.has_matched = true;
    if (all_hold(source.filters, env)) return true;
  }
  rows_[position] = nullptr;
  if (source.is_outer && !std::exchange(level.has_matched, true) && all_hold(source.filters, env)) return true;
  level.is_open = false;
  return false;
}

bool JoinCursor::next(const JoinPlan& plan, Context& context, const Env* outer) {
  const Env env{context, rows_, outer};
  if (!std::exchange(started_, true)) {
    const bool possible = all_hold(plan.preconditions, env);
    finished_ = !possible || levels_.empty();
    if (finished_) return possible;
  }
  while (!finished_) {
    if (advance(plan.sources[plan.nesting[depth_]], plan.nesting[depth_], env)) {
      if (depth_ + 1 == levels_.size()) return true;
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
