// Binding of FROM clauses: tables, views and joins.

#include "model/base/limits.hpp"
#include "model/base/text.hpp"
#include "model/exec/definer.hpp"
#include "model/exec/plan_assumptions.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/query/json_table.hpp"
#include "model/exec/query/system_time.hpp"
#include "model/exec/system/sequence_table.hpp"
#include "model/exec/system/system_view.hpp"

namespace replsim {
namespace {

bool has_aggregate(const sql::Expr& expression) {
  if (const auto* call = expression.as<sql::Call>()) return std::ranges::any_of(call->arguments, has_aggregate);
  if (const auto* cast = expression.as<sql::Cast>()) return has_aggregate(cast->operand.front());
  return expression.as<sql::Aggregate>() != nullptr || expression.as<sql::WindowCall>() != nullptr;
}

/// The view's SELECT, if each of its rows is one row of its tables, so that it can be read as part of a query.
const sql::Select* mergeable_select(const sql::CreateView& view) {
  const auto* select = std::get_if<sql::Select>(&view.query->body);
  if (select == nullptr || view.materialized || view.query->limit || select->distinct || select->from.empty() ||
      !select->group_by.empty() || select->having) {
    return nullptr;
  }
  return std::ranges::any_of(select->items, has_aggregate, &sql::SelectItem::expression) ? nullptr : select;
}

bool is_merged_away(const Relation& relation, std::string_view column) {
  return std::ranges::any_of(relation.merged_away,
                             [column](const std::string& name) { return same_word(name, column); });
}

/// The first that has the column as its own, or null.
Relation* relation_with(std::span<Relation> relations, std::string_view column, Block& block) {
  const auto found = std::ranges::find_if(
      relations, [&](const Relation& one) { return !is_merged_away(one, column) && find_column(one, column, block); });
  return found == relations.end() ? nullptr : &*found;
}

std::string label_of(const sql::SelectItem& item) {
  if (!item.alias.empty() || item.has_empty_alias) return item.alias;
  if (const auto* call = item.expression.as<sql::Call>();
      call != nullptr && call->function.name == "name_const" && !call->arguments.empty())
    return label_of({call->arguments.front()});
  if (const auto* column = item.expression.as<sql::ColumnRef>()) return column->name;
  const auto* literal = item.expression.as<sql::Literal>();
  return literal != nullptr && literal->kind == sql::Literal::Kind::string ? literal->text
                                                                           : std::string(item.expression.source);
}

void expand_star(const sql::Star& star, Scope& scope, std::vector<NamedNode>& items, const Context& context) {
  Annotations* annotations = context.annotations;
  if (annotations != nullptr) annotations->stars[&star].clear();
  const std::size_t first = items.size();
  const bool all = star.table.name.empty();
  for (const Relation& relation : scope.relations) {
    if (!all && relation.name.name != star.table.name) continue;
    note_unmodelled_columns(context, relation.unmodelled_columns);
    for (std::string& name : visible_columns(relation)) {
      if (all && is_merged_away(relation, name)) continue;
      Node node = *find_column(relation, name, scope.block);
      if (annotations != nullptr) annotations->stars[&star].push_back(place_of(relation, name));
      items.push_back({std::move(name), std::move(node)});
    }
    // The columns that USING joins on come first.
    std::stable_partition(items.begin() + static_cast<std::ptrdiff_t>(first), items.end(),
                          [&](const NamedNode& item) { return all && is_merged_away(relation, item.name); });
  }
  if (items.size() > first) return;
  if (all) fail(ErrorCode::no_tables_used, "No tables used");
  fail(ErrorCode::unknown_table, "Unknown table '{}'", star.table.name);
}

void annotate(Annotations::Table& table, const Relation& relation) {
  table.schema = relation.schema;
  for (const NamedNode& column : relation.columns) table.columns.push_back(column.name);
  for (std::size_t at = 0; relation.schema && at < relation.schema->columns.size(); ++at)
    table.columns.push_back(relation.schema->columns[at].name);
}

/// The view's own columns among what its select list gives now, as a table under its * may have been altered.
std::vector<NamedNode> view_columns(const View& view, std::vector<NamedNode> items) {
  const bool is_unchanged = std::ranges::equal(items, view.selected, {}, &NamedNode::name);
  std::vector<NamedNode> columns;
  for (std::size_t at = 0; at < view.columns.size(); ++at) {
    const auto item = is_unchanged ? items.begin() + static_cast<std::ptrdiff_t>(at)
                                   : std::ranges::find(items, view.selected[at], &NamedNode::name);
    if (item == items.end()) fail(ErrorCode::unknown_column, "Unknown column '{}'", view.selected[at]);
    columns.push_back({view.columns[at], item->node});
  }
  return columns;
}

}  // namespace

Annotations::Column place_of(const Relation& relation, std::string_view name) {
  const auto is_it = [name](const NamedNode& column) { return same_word(column.name, name); };
  return {relation.reference.value(),
          relation.schema
              ? relation.schema->find_column(name).value()
              : static_cast<std::size_t>(std::ranges::find_if(relation.columns, is_it) - relation.columns.begin())};
}

std::vector<std::string> visible_columns(const Relation& relation) {
  std::vector<std::string> names;
  for (const NamedNode& column : relation.columns) names.push_back(column.name);
  if (!relation.schema) return names;
  for (const Column& column : relation.schema->columns) {
    if (!column.invisible) names.push_back(column.name);
  }
  return names;
}

std::vector<NamedNode> Binder::bind_items(std::span<const sql::SelectItem> items, Scope& scope) {
  std::vector<NamedNode> bound;
  for (const sql::SelectItem& item : items) {
    if (const auto* star = item.expression.as<sql::Star>()) {
      expand_star(*star, scope, bound, context_);
    } else {
      bound.push_back({label_of(item), bind(item.expression, scope)});
    }
  }
  return bound;
}

void Binder::bind_from(std::span<const sql::TableRef> tables, Scope& scope) {
  add_joins(tables, {scope.block.conditions}, scope);
}

void Binder::add_joins(std::span<const sql::TableRef> tables, Operand within, Scope& scope) {
  std::vector<Relation>& relations = scope.relations;
  const std::size_t first = relations.size();
  for (std::size_t at = 0; at < tables.size(); ++at) {
    if (at + 1 == tables.size() || tables[at + 1].join != sql::TableRef::Join::right) {
      add_join(tables[at], tables[at], first, within, scope);
      continue;
    }
    // A RIGHT JOIN is read as the LEFT JOIN of the same two operands the other way round.
    const std::size_t right = relations.size();
    add_table(tables[at + 1], within, scope);
    const auto left = static_cast<std::ptrdiff_t>(relations.size());
    add_join(tables[at], tables[at + 1], right, within, scope);
    if (!tables[at + 1].natural && tables[at + 1].using_columns.empty())
      std::rotate(relations.begin() + static_cast<std::ptrdiff_t>(right), relations.begin() + left, relations.end());
    ++at;
  }
}

void Binder::add_join(const sql::TableRef& table, const sql::TableRef& joint, std::size_t left, Operand within,
                      Scope& scope) {
  std::vector<Source>& sources = scope.block.join.sources;
  const bool is_outer = joint.join != sql::TableRef::Join::inner;
  const std::size_t first = sources.size();
  const std::size_t right = scope.relations.size();
  std::vector<Node> own;
  std::vector<Node>& terms = is_outer ? own : within.conditions;
  add_table(table, {terms, is_outer || within.is_optional}, scope);
  const std::span<Relation> relations = scope.relations;
  join_using(joint, relations.subspan(left, right - left), relations.subspan(right), scope.block, terms);
  if (joint.on) bind_condition(*joint.on, scope, terms);
  if (!is_outer) return;
  for (Source& source : std::span(sources).subspan(first)) source.is_optional = true;
  sources[first].nest_size = sources.size() - first;
  if (sources[first].nest_size == 1) {
    sources[first].on = std::move(own);
  } else {
    scope.block.nests.push_back({first, sources.size() - 1, std::move(own)});
  }
}

void Binder::bind_targets(std::span<const sql::TableRef> tables, Scope& scope) {
  target_block_ = &scope.block;
  hold_ = tables.size() == 1 ? TableHold::writing : TableHold::reading;
  bind_from(tables, scope);
  hold_ = TableHold::reading;
}

void Binder::join_using(const sql::TableRef& joint, std::span<Relation> left, std::span<Relation> right, Block& block,
                        std::vector<Node>& terms) const {
  if (context_.annotations != nullptr)
    context_.annotations->join_columns.erase(&joint);  // a view is bound for each use
  std::vector<std::string> names = joint.using_columns;
  for (const Relation& relation : joint.natural ? right : std::span<Relation>{}) {
    std::ranges::copy_if(visible_columns(relation), std::back_inserter(names), [&](const std::string& name) {
      return !is_merged_away(relation, name) && relation_with(left, name, block) != nullptr;
    });
  }
  for (const std::string& name : names) {
    const Relation* earlier = relation_with(left, name, block);
    Relation* joined = relation_with(right, name, block);
    if (earlier == nullptr || joined == nullptr)
      fail(ErrorCode::unknown_column, "Unknown column '{}' in 'from clause'", name);
    terms.push_back(call("=", {*find_column(*earlier, name, block), *find_column(*joined, name, block)}));
    joined->merged_away.push_back(name);
    if (context_.annotations != nullptr)
      context_.annotations->join_columns[&joint].emplace_back(place_of(*earlier, name), place_of(*joined, name));
  }
}

void Binder::add_table(const sql::TableRef& table, Operand within, Scope& scope) {
  if (!table.group.empty()) return add_joins(table.group, within, scope);
  if (context_.annotations != nullptr) context_.annotations->tables[&table] = {};
  add_relation(table, within, scope);
  Relation& added = scope.relations.back();
  added.reference = &table;
  if (context_.annotations != nullptr) annotate(context_.annotations->tables[&table], added);
}

ObjectName Binder::resolve(ObjectName name) const {
  if (name.database.empty()) name.database = home_;
  return context_.resolve(std::move(name));
}

void Binder::add_relation(const sql::TableRef& table, Operand within, Scope& scope) {
  std::vector<Source>& sources = scope.block.join.sources;
  if (sources.size() == limits::join_tables) past_limit("tables in a join", limits::join_tables, table.source);
  const ObjectName name = table.is_named() ? resolve(table.name) : ObjectName{};
  ObjectName known_as{name.database, table.alias.empty() ? name.name : table.alias};
  if (std::ranges::count(scope.relations, known_as, &Relation::name) > 0)
    fail(ErrorCode::duplicate_alias, "Not unique table/alias: '{}'", known_as.name);
  if (!table.is_named()) return add_derived(table, std::move(known_as), scope);
  if (const SystemView* system = find_system_view(name, context_.server.policy);
      system != nullptr && hold_ != TableHold::writing) {
    forbid_plan_reuse(context_);
    add_planned(plan_of(*system, context_), std::move(known_as), {}, scope);
    scope.relations.back().unmodelled_columns = unmodelled_columns(*system, context_.server.policy);
    scope.relations.back().is_system_view = true;
    return;
  }
  const auto* view = context_.store().catalog().find(&Database::views, name.database, name.name);
  if (const QueryPlanPtr sequence = view == nullptr ? plan_of_sequence_table(context_, name) : nullptr)
    return add_planned(sequence, std::move(known_as), {}, scope);
  if (view != nullptr && context_.find_table(name) == nullptr)
    return add_view(**view, table, within.is_optional, scope);

  const auto purpose =
      hold_ == TableHold::writing ? TableOpening::Purpose::read_to_change : TableOpening::Purpose::read;
  const Table& opened = open_while_binding(context_, {purpose, name, table.alias});
  for (const sql::IndexHint& hint : table.hints) {
    for (const std::string& index : hint.indexes) {
      if (!opened.schema().find_index(index))
        fail(ErrorCode::no_such_key, "Key '{}' doesn't exist in table '{}'", index, name.name);
    }
  }
  if (subquery_depth_ > 0 && derived_depth_ == 0) read_by_subqueries_.push_back(opened.id());
  scope.relations.push_back({std::move(known_as), opened.shared_schema(), static_cast<std::uint32_t>(sources.size())});
  PartitionerPtr partitioner = partitioner_of(context_, opened.shared_schema());
  PartitionSet partitions = select_partitions(partitioner, table.partitions);
  sources.push_back({.table = opened.id(),
                     .schema = opened.shared_schema(),
                     .hints = table.hints,
                     .partitioner = std::move(partitioner),
                     .partitions = std::move(partitions),
                     .lock = lock_});
  add_period_conditions(*this, table.system_time.get(), scope.relations.back(), scope.block, within.conditions);
}

void Binder::add_derived(const sql::TableRef& table, ObjectName name, Scope& scope) {
  using Recursion = sql::TableRef::Recursion;
  Block& block = scope.block;
  const std::uint64_t read_before = std::exchange(block.read_by_subqueries, 0);
  // It cannot see the tables beside it, but what it reads from further out is read by this query too.
  Scope beside{block, scope.outer};
  ++derived_depth_;
  const QueryPlanPtr plan = table.json_table ? bind_json_table(*this, *table.json_table, scope)
                            : table.recursion == Recursion::self_reference ? bind_self_reference(table)
                            : table.recursion == Recursion::use
                                ? bind_recursive(table, &beside)
                                : bind_query(*table.derived, table.is_lateral ? &scope : &beside);
  --derived_depth_;
  add_planned(plan, std::move(name), table.column_names, scope);
  block.join.sources.back().is_lateral = block.read_by_subqueries != 0;
  block.join.sources.back().leads = table.recursion == Recursion::self_reference;
  block.read_by_subqueries |= read_before;
}

void add_planned(const QueryPlanPtr& plan, ObjectName name, std::span<const std::string> columns, Scope& scope) {
  if (!columns.empty() && columns.size() > plan->columns.size())
    fail(ErrorCode::view_column_count, "The column list and SELECT differ in length");
  const auto source = static_cast<std::uint32_t>(scope.block.join.sources.size());
  Relation relation{std::move(name)};
  for (std::size_t at = 0; at < (columns.empty() ? plan->columns.size() : columns.size()); ++at) {
    const std::string& label = columns.empty() ? plan->columns[at].name : columns[at];
    if (find_column(relation, label, scope.block))
      fail(ErrorCode::duplicate_column, "Duplicate column name '{}'", label);
    Type type = plan->columns[at].type;
    if (type.kind == Type::Kind::timestamp) type.kind = Type::Kind::datetime;  // already in the session's zone
    relation.columns.push_back({label, read_of(source, at, type)});
  }
  scope.block.is_volatile |= plan->is_volatile;
  scope.relations.push_back(std::move(relation));
  scope.block.join.sources.push_back({.derived = plan});
}

void Binder::add_view(const View& view, const sql::TableRef& table, bool is_optional, Scope& scope) {
  if (std::ranges::count(open_views_, &view) > 0)
    fail(ErrorCode::view_recursive, "`{}` contains view recursion", view.name.qualified());
  if (open_views_.size() == limits::call_depth) past_limit("views inside each other", limits::call_depth, table.source);
  if (!table.partitions.empty()) select_partitions(nullptr, table.partitions);
  if (table.system_time) not_modelled("FOR SYSTEM_TIME on a view", table.source);
  if (context_.annotations != nullptr) {
    context_.annotations->tables[&table].view = &view;
  } else {
    check_definer(context_, view);
  }
  forbid_plan_reuse(context_);
  open_views_.push_back(&view);
  const std::string outer_home = std::exchange(home_, view.home);
  ObjectName name{view.name.database, table.alias.empty() ? view.name.name : table.alias};
  const sql::Select* select = is_optional ? nullptr : mergeable_select(view.definition);
  try {
    if (select == nullptr || (!view.definition.query->order.empty() && &scope.block != target_block_)) {
      Scope alone{scope.block};
      ++derived_depth_;
      add_planned(bind_query(*view.definition.query, &alone), std::move(name), view.columns, scope);
      --derived_depth_;
      if (!std::ranges::equal(scope.block.join.sources.back().derived->columns, view.selected, {},
                              &ResultColumn::name)) {
        not_modelled("this view's * after its table was altered", table.source);
      }
    } else {
      Scope inside{scope.block};
      bind_from(select->from, inside);
      Relation relation{.name = std::move(name), .columns = view_columns(view, bind_items(select->items, inside))};
      if (select->where) bind_condition(*select->where, inside, scope.block.conditions);
      if (select->where && view.definition.check_option)
        bind_condition(*select->where, inside, scope.block.view_checks);
      scope.relations.push_back(std::move(relation));
    }
  } catch (const SqlError& error) {
    const ErrorCode code = error.code();
    if (code != ErrorCode::no_such_table && code != ErrorCode::unknown_column && code != ErrorCode::does_not_exist)
      throw;
    fail(ErrorCode::view_invalid, "View '{}' references invalid table(s) or column(s) or function(s)",
         view.name.qualified());
  }
  home_ = outer_home;
  open_views_.pop_back();
}

void Binder::check_not_read_by_subquery(const Table& target) const {
  if (is_read_by_subquery(target)) {
    fail(ErrorCode::update_table_used, "You can't specify target table '{}' for update in FROM clause",
         target.schema().name.name);
  }
}

}  // namespace replsim
