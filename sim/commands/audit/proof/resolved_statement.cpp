#include "sim/commands/audit/proof/resolved_statement.hpp"

#include "model/base/text.hpp"
#include "model/cluster/resolve_statement.hpp"

namespace replsim::audit {
namespace {

/// Proofs ask about a derived table anew for each use, which takes time exponential in this.
constexpr std::size_t deepest_query = 8;

void split_terms(const Expr& condition, Expressions& terms) {
  const sql::Call* conjunction = call_to(condition, {"and"});
  if (conjunction == nullptr) return terms.push_back(&condition);
  for (const Expr& term : conjunction->arguments) split_terms(term, terms);
}

Annotations annotations_of(const sql::Statement& statement, const Surroundings& around) {
  try {
    return describe(around.extract.empty_server,
                    {around.extract.definitions(), around.database, around.routine, around.trigger_table}, statement);
  } catch (const SqlError& error) {
    throw Refusal(error.what());
  }
}

void add_values(std::span<const sql::Assignment> assignments, Expressions& values) {
  for (const sql::Assignment& assignment : assignments) values.push_back(&assignment.value);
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
  if (const auto* sequence = expression.as<sql::SequenceCall>()) add(sequence->arguments);
  if (const auto* call = expression.as<sql::WindowCall>()) {
    add(call->arguments);
    add(call->window->partition);
    for (const sql::OrderItem& item : call->window->order) parts.push_back(&item.expression);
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
  for (const Expressions* some : {&outputs, &unproven, &group, &order})
    all.insert(all.end(), some->begin(), some->end());
  for (const JoinedTable* table : tables) all.insert(all.end(), table->on.begin(), table->on.end());
  if (having != nullptr) all.push_back(having);
  return all;
}

Outline::Outline(const sql::Statement& statement, Surroundings surroundings)
    : surroundings_(std::move(surroundings)), annotations_(annotations_of(statement, surroundings_)) {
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
    add_values(update->assignments, root.outputs);
  }
  if (const auto* set = statement.as<sql::Set>()) {
    for (const sql::SetVariable& assignment : set->assignments) root.outputs.push_back(&assignment.value);
  }
  const auto* call = statement.as<sql::CallProcedure>();
  const auto* evaluate = statement.as<sql::Evaluate>();
  if (call != nullptr || evaluate != nullptr) {
    for (const Expr& value : call != nullptr ? call->arguments : evaluate->expressions) root.outputs.push_back(&value);
  }
  for (const Expr* expression : root.expressions()) add_subqueries(*expression, root);
}

void Outline::add_insert(const sql::Insert& insert, QueryBlock& root) {
  const JoinedTable& target = add_table(nullptr, insert.table.name, root);
  if (insert.query && blocks_of(*insert.query).size() == 1) root.outer = blocks_of(*insert.query).front();
  for (const std::size_t column : annotations_.inserted) {
    if (target.table) inserted_.push_back({&target, column});
  }
  for (const std::vector<Expr>& row : insert.rows) {
    for (const Expr& value : row) root.outputs.push_back(&value);
  }
  add_values(insert.updates, root.outputs);
  if (insert.load) add_values(insert.load->assignments, root.outputs);
}

void Outline::add_rows(const sql::RowSelection& rows, QueryBlock& block) {
  add_from(rows.tables, block);
  if (rows.where) split_terms(*rows.where, block.conditions);
  for (const sql::OrderItem& item : rows.order) block.order.push_back(&item.expression);
  block.limit = rows.limit.get();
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
  selects_[&select] = &block;
  add_from(select.from, block);
  if (select.where) split_terms(*select.where, block.conditions);
  for (const Expr* expression : block.expressions()) add_subqueries(*expression, block);
  const bool shares_columns = std::ranges::any_of(
      select.from, [](const sql::TableRef& table) { return table.natural || !table.using_columns.empty(); });
  for (const sql::SelectItem& item : select.items) {
    const auto* star = item.expression.as<sql::Star>();
    if (star != nullptr && star->table.name.empty() && shares_columns) not_modelled("* with USING, in an audit");
    add_outputs(item, block);
  }
  for (const Expr& key : select.group_by) block.group.push_back(&add_key(key, block));
  if (select.having) block.having = &add_key(*select.having, block);
  for (const sql::OrderItem& item : query.order) block.order.push_back(&add_key(item.expression, block));
  block.limit = query.limit ? &*query.limit : nullptr;
  block.is_distinct = select.distinct;
  block.rolls_up = select.with_rollup;
  block.is_grouped |= !block.group.empty();
  return block;
}

void Outline::add_outputs(const sql::SelectItem& item, QueryBlock& block) {
  const auto* star = item.expression.as<sql::Star>();
  if (star == nullptr) {
    add_subqueries(item.expression, block);
    const auto* column = item.expression.as<sql::ColumnRef>();
    block.outputs.push_back(&item.expression);
    block.output_names.push_back(!item.alias.empty() ? item.alias : column != nullptr ? column->name : "");
    return;
  }
  for (const Annotations::Column column : annotations_.stars.at(star)) {
    const std::string& name = joined_.at(column.table)->columns[column.position];
    const Expr& read = implied_.emplace_back(implied_column(column, name));
    annotations_.columns[read.as<sql::ColumnRef>()] = column;
    block.outputs.push_back(&read);
    block.output_names.push_back(name);
  }
}

Expr Outline::implied_column(Annotations::Column column, std::string_view source) const {
  const JoinedTable& table = *joined_.at(column.table);
  return {sql::ColumnRef{{"", table.alias}, table.columns[column.position]}, source};
}

/// Any of its tables may be filled with NULLs, for all that is proved.
void Outline::add_nested_join(std::span<const sql::TableRef> from, QueryBlock& block) {
  for (const sql::TableRef& reference : from) {
    add_nested_join(reference.group, block);
    if (reference.group.empty())
      add_table(&reference, reference.alias.empty() ? reference.name.name : reference.alias, block).is_optional = true;
    if (reference.on) block.unproven.push_back(reference.on.get());
  }
}

void Outline::add_from(std::span<const sql::TableRef> from, QueryBlock& block) {
  if (std::ranges::any_of(from, [](const sql::TableRef& reference) { return !reference.group.empty(); }))
    return add_nested_join(from, block);
  JoinedTable* previous = nullptr;
  for (const sql::TableRef& reference : from) {
    JoinedTable& table = add_table(&reference, reference.alias.empty() ? reference.name.name : reference.alias, block);
    JoinedTable* optional = reference.join == sql::TableRef::Join::left    ? &table
                            : reference.join == sql::TableRef::Join::right ? previous
                                                                           : nullptr;
    Expressions& terms = optional != nullptr ? optional->on : block.conditions;
    if (optional != nullptr) optional->is_optional = true;
    if (reference.on) split_terms(*reference.on, terms);
    for (const auto& [left, right] : annotations_.join_columns[&reference])
      terms.push_back(&add_equality(left, right, reference.source));
    previous = &table;
  }
}

const Expr& Outline::add_equality(Annotations::Column left, Annotations::Column right, std::string_view source) {
  const Expr& equality = implied_.emplace_back(
      Expr{sql::Call{{"", "="}, {implied_column(left, source), implied_column(right, source)}}, source});
  const std::vector<Expr>& sides = equality.as<sql::Call>()->arguments;
  annotations_.columns[sides.front().as<sql::ColumnRef>()] = left;
  annotations_.columns[sides.back().as<sql::ColumnRef>()] = right;
  return equality;
}

JoinedTable& Outline::add_table(const sql::TableRef* reference, std::string alias, QueryBlock& block) {
  const Annotations::Table& bound = annotations_.tables.at(reference);
  JoinedTable table{std::move(alias), &block, bound.schema, nullptr, bound.columns};
  if (reference != nullptr && reference->json_table) block.unproven.push_back(&reference->json_table->document);
  table.is_lateral = reference != nullptr && reference->is_lateral;
  table.is_system_table = !bound.schema && bound.view == nullptr && reference->is_named();
  if (bound.view != nullptr ||
      (!bound.schema && reference->derived && reference->recursion != sql::TableRef::Recursion::self_reference)) {
    table.query = bound.view != nullptr ? bound.view->definition.query.get() : reference->derived.get();
    if (add_query(*table.query, bound.view != nullptr ? nullptr : block.outer).front()->outputs.size() !=
        table.columns.size())
      throw Refusal(fmt::format("{} does not have the columns that its query gives", table.alias));
  }
  JoinedTable& added = tables_.emplace_back(std::move(table));
  block.tables.push_back(joined_[reference] = &added);
  return added;
}

const Expr& Outline::add_key(const Expr& key, QueryBlock& block) {
  add_subqueries(key, block);
  return meaning(key);
}

void Outline::add_subqueries(const Expr& expression, QueryBlock& block) {
  block.is_grouped |= expression.as<sql::Aggregate>() != nullptr;
  if (const auto* subquery = expression.as<sql::Subquery>()) {
    if (!annotations_.types.contains(&expression))
      not_modelled("a subquery in this place, in an audit", expression.source);
    add_query(*subquery->query, &block);
  }
  for (const Expr* part : parts_of(expression)) add_subqueries(*part, block);
}

std::optional<ColumnId> Outline::column_of(const sql::ColumnRef& column) const {
  const auto found = annotations_.columns.find(&column);
  return found == annotations_.columns.end() ? std::nullopt : std::optional(id_of(found->second));
}

std::optional<ColumnId> Outline::column_of(const Expr& expression) const {
  const auto* column = meaning(expression).as<sql::ColumnRef>();
  return column != nullptr ? column_of(*column) : std::nullopt;
}

const Type* Outline::type_of(const Expr& expression) const {
  const auto found = annotations_.types.find(&meaning(expression));
  return found == annotations_.types.end() ? nullptr : &found->second;
}

const Expr& Outline::meaning(const Expr& expression) const {
  const auto found = annotations_.outputs.find(&expression);
  if (found == annotations_.outputs.end()) return expression;
  const Expressions& outputs = selects_.at(found->second.first)->outputs;
  // The columns that ON DUPLICATE KEY UPDATE reads come after those of the select list.
  return found->second.second < outputs.size() ? *outputs[found->second.second] : expression;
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
