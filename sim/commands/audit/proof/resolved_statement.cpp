#include "sim/commands/audit/proof/resolved_statement.hpp"

#include "model/base/text.hpp"

namespace replsim::audit {
namespace {

/// Proofs ask about a derived table anew for each use, which takes time exponential in this.
constexpr std::size_t deepest_query = 8;

void split_terms(const Expr& condition, Expressions& terms) {
  const sql::Call* conjunction = call_to(condition, {"and"});
  if (conjunction == nullptr) return terms.push_back(&condition);
  for (const Expr& term : conjunction->arguments) split_terms(term, terms);
}

std::optional<std::size_t> position_of(std::string_view name, const std::vector<std::string>& names) {
  const auto found = std::ranges::find_if(names, [name](const std::string& one) { return same_word(one, name); });
  return found == names.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - names.begin()));
}

std::optional<ColumnId> find_in(const sql::ColumnRef& column, const QueryBlock& block) {
  for (const JoinedTable* table : block.tables) {
    if (!column.table.name.empty() && column.table.name != table->alias) continue;
    if (!column.table.database.empty() && table->table && column.table.database != table->table->name.database)
      continue;
    if (const auto position = position_of(column.name, table->columns)) return ColumnId{table, *position};
  }
  return std::nullopt;
}

const Expr* output_named(const Expr& expression, const QueryBlock& block) {
  const auto* column = expression.as<sql::ColumnRef>();
  const auto position =
      column != nullptr && column->table.name.empty() ? position_of(column->name, block.output_names) : std::nullopt;
  return position ? block.outputs[*position] : nullptr;
}

}  // namespace

Expressions parts_of(const Expr& expression) {
  Expressions parts;
  const auto add = [&parts](const std::vector<Expr>& some) {
    for (const Expr& part : some) parts.push_back(&part);
  };
  if (const auto* call = expression.as<sql::Call>()) add(call->arguments);
  if (const auto* cast = expression.as<sql::Cast>()) add(cast->operand);
  if (const auto* subquery = expression.as<sql::Subquery>()) add(subquery->operands);
  if (const auto* aggregate = expression.as<sql::Aggregate>()) {
    add(aggregate->arguments);
    for (const sql::OrderItem& item : aggregate->order) parts.push_back(&item.expression);
  }
  return parts;
}

const sql::Call* call_to(const Expr& expression, std::initializer_list<std::string_view> names) {
  const auto* call = expression.as<sql::Call>();
  return call != nullptr && call->function.database.empty() && is_one_of(call->function.name, names) ? call : nullptr;
}

const sql::CreateTable* create_table_in(const sql::Statement& statement) {
  const auto* definition = statement.as<sql::DefinitionPtr>();
  return definition != nullptr ? std::get_if<sql::CreateTable>(&(*definition)->node) : nullptr;
}

const sql::Query* query_of(const sql::Statement& statement) {
  if (const auto* insert = statement.as<sql::Insert>()) return insert->query.get();
  if (const auto* select = statement.as<sql::SelectStatement>()) return select->query.get();
  const sql::CreateTable* create = create_table_in(statement);
  return create != nullptr ? create->query.get() : nullptr;
}

std::vector<const sql::Call*> writing_calls(const Outline& outline) {
  const Surroundings& around = outline.surroundings();
  std::vector<const sql::Call*> calls;
  outline.any_part([&](const Expr& part) {
    const auto* call = part.as<sql::Call>();
    const Routine* function = call != nullptr ? around.extract.find_function(call->function, around.database) : nullptr;
    if (function != nullptr && around.extract.may_write(*function)) calls.push_back(call);
    return false;
  });
  return calls;
}

Expressions QueryBlock::expressions() const {
  Expressions all = conditions;
  for (const Expressions* some : {&outputs, &group, &order}) all.insert(all.end(), some->begin(), some->end());
  for (const JoinedTable* table : tables) all.insert(all.end(), table->on.begin(), table->on.end());
  if (having != nullptr) all.push_back(having);
  return all;
}

Outline::Outline(const sql::Statement& statement, Surroundings surroundings) : surroundings_(std::move(surroundings)) {
  add_statement(statement, add_block(nullptr));
}

QueryBlock& Outline::add_block(const QueryBlock* outer) { return blocks_.emplace_back(QueryBlock{outer}); }

/// The root's outputs are all the values that the statement works out.
void Outline::add_statement(const sql::Statement& statement, QueryBlock& root) {
  if (const sql::Query* query = query_of(statement)) add_query(*query, nullptr);
  if (const auto* insert = statement.as<sql::Insert>()) add_insert(*insert, root);
  if (const auto* erase = statement.as<sql::Delete>()) add_rows(erase->rows, root);
  if (const auto* update = statement.as<sql::Update>()) {
    add_rows(update->rows, root);
    add_assignments(update->assignments, root);
  }
  if (const auto* set = statement.as<sql::Set>()) {
    for (const sql::SetVariable& assignment : set->assignments) root.outputs.push_back(&assignment.value);
  }
  const auto* call = statement.as<sql::CallProcedure>();
  const auto* evaluate = statement.as<sql::Evaluate>();
  if (call != nullptr || evaluate != nullptr) {
    for (const Expr& value : call != nullptr ? call->arguments : evaluate->expressions) root.outputs.push_back(&value);
  }
  for (const Expr* value : root.outputs) resolve(*value, root);
}

void Outline::add_insert(const sql::Insert& insert, QueryBlock& root) {
  const JoinedTable& target = add_table({insert.table}, root);
  if (insert.query && blocks_of(*insert.query).size() == 1) root.outer = blocks_of(*insert.query).front();
  for (const std::string& name : insert.columns.value_or(target.columns)) {
    const std::optional<std::size_t> position = position_of(name, target.columns);
    if (!position) throw Refusal(fmt::format("{} has no column {}", target.alias, name));
    if (insert.columns || !target.table || !target.table->columns[*position].invisible)
      inserted_.push_back({&target, *position});
  }
  for (const std::vector<Expr>& row : insert.rows) {
    for (const Expr& value : row) root.outputs.push_back(&value);
  }
  add_assignments(insert.updates, root);
}

void Outline::add_rows(const sql::RowSelection& rows, QueryBlock& block) {
  add_from(rows.tables, block);
  if (rows.where) split_terms(*rows.where, block.conditions);
  for (const sql::OrderItem& item : rows.order) block.order.push_back(&item.expression);
  block.limit = rows.limit.get();
  for (const Expr* expression : block.expressions()) resolve(*expression, block);
}

void Outline::add_assignments(std::span<const sql::Assignment> assignments, QueryBlock& block) {
  for (const sql::Assignment& assignment : assignments) {
    resolve(assignment.column, block);
    if (!column_of(assignment.column)) throw Refusal(fmt::format("there is no column {}", assignment.column.name));
    block.outputs.push_back(&assignment.value);
  }
}

const std::vector<const QueryBlock*>& Outline::add_query(const sql::Query& query, const QueryBlock* outer) {
  if (queries_.contains(&query)) return queries_.at(&query);
  std::vector<const QueryBlock*> blocks;
  if (const auto* operation = std::get_if<sql::SetOperation>(&query.body)) {
    blocks = add_query(*operation->left, outer);
    for (const QueryBlock* block : add_query(*operation->right, outer)) blocks.push_back(block);
  } else {
    if (++depth_ > deepest_query) past_limit("levels of queries inside each other", deepest_query);
    blocks = {&add_select(query, std::get<sql::Select>(query.body), outer)};
    --depth_;
  }
  return queries_[&query] = std::move(blocks);
}

const QueryBlock& Outline::add_select(const sql::Query& query, const sql::Select& select, const QueryBlock* outer) {
  QueryBlock& block = add_block(outer);
  add_from(select.from, block);
  if (select.where) split_terms(*select.where, block.conditions);
  for (const Expr* expression : block.expressions()) resolve(*expression, block);
  const bool shares_columns = std::ranges::any_of(
      select.from, [](const sql::TableRef& table) { return table.natural || !table.using_columns.empty(); });
  for (const sql::SelectItem& item : select.items) {
    const auto* star = item.expression.as<sql::Star>();
    if (star != nullptr && star->table.name.empty() && shares_columns) not_modelled("* with USING, in an audit");
    add_outputs(item, block);
  }
  for (const Expr& key : select.group_by) block.group.push_back(&add_key(key, block, false));
  if (select.having) block.having = &add_key(*select.having, block, true);
  for (const sql::OrderItem& item : query.order) block.order.push_back(&add_key(item.expression, block, true));
  block.limit = query.limit ? &*query.limit : nullptr;
  block.is_distinct = select.distinct;
  block.is_grouped |= !block.group.empty();
  return block;
}

void Outline::add_outputs(const sql::SelectItem& item, QueryBlock& block) {
  const auto* star = item.expression.as<sql::Star>();
  if (star == nullptr) {
    resolve(item.expression, block);
    const auto* column = item.expression.as<sql::ColumnRef>();
    block.outputs.push_back(&item.expression);
    block.output_names.push_back(!item.alias.empty() ? item.alias : column != nullptr ? column->name : "");
    return;
  }
  for (const JoinedTable* table : block.tables) {
    for (std::size_t at = 0;
         at < table->columns.size() && (star->table.name.empty() || star->table.name == table->alias); ++at) {
      if (table->table && table->table->columns[at].invisible) continue;
      const Expr& column = implied_.emplace_back(Expr{sql::ColumnRef{{}, table->columns[at]}, table->columns[at]});
      columns_[column.as<sql::ColumnRef>()] = {table, at};
      block.outputs.push_back(&column);
      block.output_names.push_back(table->columns[at]);
    }
  }
}

void Outline::add_from(std::span<const sql::TableRef> from, QueryBlock& block) {
  JoinedTable* previous = nullptr;
  for (const sql::TableRef& reference : from) {
    JoinedTable& table = add_table(reference, block);
    JoinedTable* optional = reference.join == sql::TableRef::Join::left    ? &table
                            : reference.join == sql::TableRef::Join::right ? previous
                                                                           : nullptr;
    Expressions& terms = optional != nullptr ? optional->on : block.conditions;
    if (optional != nullptr) optional->is_optional = true;
    if (reference.on) split_terms(*reference.on, terms);
    for (const Expr* equality : shared_columns(reference, block)) terms.push_back(equality);
    previous = &table;
  }
}

/// The equalities that USING or NATURAL stands for, with the table that was added last.
Expressions Outline::shared_columns(const sql::TableRef& reference, const QueryBlock& block) {
  const JoinedTable& table = *block.tables.back();
  Expressions equalities;
  for (const std::string& name : reference.natural ? table.columns : reference.using_columns) {
    const std::optional<ColumnId> earlier = find_in({{}, name}, block);
    if (!earlier || earlier->table == &table) continue;
    const auto side = [&](const JoinedTable& of) {
      return Expr{sql::ColumnRef{{"", of.alias}, name}, reference.source};
    };
    equalities.push_back(
        &implied_.emplace_back(Expr{sql::Call{{"", "="}, {side(*earlier->table), side(table)}}, reference.source}));
  }
  return equalities;
}

JoinedTable& Outline::add_table(const sql::TableRef& reference, QueryBlock& block) {
  const ObjectName name = resolved(reference.name, surroundings_.database);
  JoinedTable table{reference.alias.empty() ? name.name : reference.alias, &block};
  const ExtractedTable* base = surroundings_.extract.find_table(name);
  const View* view = surroundings_.extract.find_view(name);
  if (reference.derived) {
    table.query = reference.derived.get();
    table.columns = add_query(*table.query, block.outer).front()->output_names;
    if (!reference.column_names.empty()) table.columns = reference.column_names;
  } else if (base != nullptr) {
    table.table = base->schema;
    for (const Column& column : base->schema->columns) table.columns.push_back(column.name);
  } else if (view != nullptr) {
    const std::string database = std::exchange(surroundings_.database, view->home);
    table.query = view->definition.query.get();
    add_query(*table.query, nullptr);
    table.columns = view->columns.empty() ? view->selected : view->columns;
    surroundings_.database = database;
  } else {
    throw Refusal(fmt::format("the schema has no table {}", name.qualified()));
  }
  if (table.query != nullptr && std::ranges::any_of(blocks_of(*table.query), [&table](const QueryBlock* arm) {
        return arm->outputs.size() != table.columns.size();
      }))
    throw Refusal(fmt::format("{} does not have the columns that its query gives", table.alias));
  JoinedTable& added = tables_.emplace_back(std::move(table));
  block.tables.push_back(&added);
  return added;
}

const Expr& Outline::add_key(const Expr& key, QueryBlock& block, bool prefers_alias) {
  if (const auto* literal = key.as<sql::Literal>();
      literal != nullptr && literal->kind == sql::Literal::Kind::integer) {
    const auto position = static_cast<std::size_t>(parse_integer(literal->text).value_or(0));
    if (position >= 1 && position <= block.outputs.size()) return *block.outputs[position - 1];
  }
  if (const Expr* output = output_named(key, block); output != nullptr && prefers_alias) return *output;
  resolve(key, block);
  return meaning(key);
}

void Outline::resolve(const sql::ColumnRef& column, const QueryBlock& block) {
  for (const QueryBlock* scope = &block; scope != nullptr; scope = scope->outer) {
    if (const std::optional<ColumnId> found = find_in(column, *scope)) {
      columns_[&column] = *found;
      return;
    }
  }
}

void Outline::resolve(const Expr& expression, QueryBlock& block) {
  if (const auto* column = expression.as<sql::ColumnRef>()) {
    const Expr* output = find_in(*column, block) ? nullptr : output_named(expression, block);
    if (output == nullptr) return resolve(*column, block);
    aliases_[&expression] = output;
  }
  block.is_grouped |= expression.as<sql::Aggregate>() != nullptr;
  if (const auto* subquery = expression.as<sql::Subquery>()) add_query(*subquery->query, &block);
  for (const Expr* part : parts_of(expression)) resolve(*part, block);
}

std::optional<ColumnId> Outline::column_of(const sql::ColumnRef& column) const {
  const auto found = columns_.find(&column);
  return found == columns_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<ColumnId> Outline::column_of(const Expr& expression) const {
  const auto* column = meaning(expression).as<sql::ColumnRef>();
  return column != nullptr ? column_of(*column) : std::nullopt;
}

const Expr& Outline::meaning(const Expr& expression) const {
  const auto found = aliases_.find(&expression);
  return found == aliases_.end() ? expression : *found->second;
}

bool Outline::any_part(const sql::Query& query, const std::function<bool(const Expr&)>& test) const {
  return std::ranges::any_of(blocks_of(query), [&](const QueryBlock* block) {
    return std::ranges::any_of(block->expressions(), [&](const Expr* part) { return any_part(*part, test); }) ||
           std::ranges::any_of(block->tables, [&](const JoinedTable* table) {
             return table->query != nullptr && any_part(*table->query, test);
           });
  });
}

bool Outline::any_part(const Expr& expression, const std::function<bool(const Expr&)>& test) const {
  const Expr& meant = meaning(expression);
  const auto* subquery = meant.as<sql::Subquery>();
  return test(meant) || (subquery != nullptr && any_part(*subquery->query, test)) ||
         std::ranges::any_of(parts_of(meant), [&](const Expr* part) { return any_part(*part, test); });
}

bool Outline::any_part(const std::function<bool(const Expr&)>& test) const {
  return std::ranges::any_of(blocks_, [&](const QueryBlock& block) {
    return std::ranges::any_of(block.expressions(), [&](const Expr* part) { return any_part(*part, test); });
  });
}

}  // namespace replsim::audit
