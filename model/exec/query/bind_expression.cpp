// Binding of expressions.

#include "model/base/overloaded.hpp"
#include "model/base/text.hpp"
#include "model/exec/functions/constant_list.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/plan_assumptions.hpp"
#include "model/exec/query/aggregate.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/query/window.hpp"
#include "model/exec/resolve_type.hpp"
#include "model/exec/sequence.hpp"
#include "model/exec/system/mysql_tables.hpp"
#include "model/exec/variables.hpp"
#include "model/policy/rules.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

Value integer_literal(const std::string& digits) {
  if (const auto small = parse_integer(digits)) return Value::integer(*small);
  const Decimal number = Decimal::parse(digits);
  const bool fits = number.to_integer() <= ~std::uint64_t{0};
  return fits ? Value::unsigned_integer(static_cast<std::uint64_t>(number.to_integer())) : Value::decimal(number);
}

Value string_literal(const sql::Literal& literal, std::string_view source, const Context& context) {
  const bool introduced = !literal.charset.empty();
  const TextRules rules =
      introduced ? TextRules{context.settings().default_collation_of(charset_named(literal.charset, source)),
                             Derivation::literal}
                 : context.literal_rules();
  const Charset sent =
      charset_of(introduced ? rules.collation : context.settings().as<Collation>(Variable::character_set_client));
  if (sent <= Charset::ascii || is_utf8(sent))
    return Value::text(is_unicode(charset_of(rules.collation)) || sent == Charset::binary
                           ? literal.text
                           : restrict_to(literal.text, charset_of(rules.collation)),
                       rules);
  const std::optional<std::string> text = decode(literal.text, sent);
  if (!text) not_modelled(fmt::format("a string that is not valid {}", name_of(sent)), source);
  return Value::text(restrict_to(*text, charset_of(rules.collation)), rules);
}

Value temporal_literal(const sql::Literal& literal, const Context& context) {
  const Value text = Value::system_text(literal.text);
  Value value = literal.kind == sql::Literal::Kind::time ? to_time(text, context.conversion())
                                                         : to_datetime(text, context.conversion());
  if (value.is_null() || (literal.kind == sql::Literal::Kind::date) != (value.kind() == Value::Kind::date)) {
    fail(ErrorCode::wrong_date_literal, "Incorrect temporal value: '{}'", literal.text);
  }
  return value;
}

Node typed_constant(Value value, const Type& type) {
  if (type.kind == Type::Kind::null) return Node::constant(std::move(value));
  return {std::move(value), type};
}

Node slot_node(const PlanAssumptions& assumptions, std::uint32_t slot) {
  return {Node::Slot{slot}, assumptions.type_of(slot)};
}

Node bind_literal(const Context& context, const sql::Literal& literal, std::string_view source) {
  return context.assumptions != nullptr && literal.slot ? slot_node(*context.assumptions, *literal.slot)
                                                        : Node::constant(literal_value(literal, source, context));
}

Node bind_variable(const Context& context, const VariableSource& source) {
  if (context.assumptions != nullptr)
    return slot_node(*context.assumptions, context.assumptions->slot_of(context, source));
  TypedValue variable = read_variable_source(context, source);
  return {std::move(variable.value), std::move(variable.type)};
}

Node bind_user_variable(const Context& context, const std::string& name) {
  const Type type = context.annotations != nullptr ? Type::real() : Type::of(user_variable(context.session, name));
  // The statement may assign it something larger than it holds now.
  const Type roomy = type.is_text()       ? Type::text(type.rules, ~0U)
                     : type.is_integral() ? Type::integer(type.is_unsigned)
                     : type.is_exact()    ? Type::decimal(Decimal::max_precision, type.scale)
                                          : type;
  return {Node::UserVariableRead{name}, roomy};
}

Type cast_type(const sql::TypeSpec& spec, const Type& operand, const Context& context) {
  if (spec.name != "char" && spec.name != "binary") return resolve_type(context, spec, Collation::binary);
  const Collation collation = spec.name == "binary"
                                  ? Collation::binary
                                  : resolve_collation(context, {spec.charset, spec.collation},
                                                      context.settings().connection_collation(), spec.source);
  const TextRules rules{collation, Derivation::column};
  if (spec.name == "binary" && spec.length)
    return {.kind = Type::Kind::fixed_text, .rules = rules, .length = *spec.length};
  return Type::text(rules, spec.length ? *spec.length : operand.text_length() * 4);
}

void move_outwards(Node& node, std::uint32_t levels) {
  if (node.as<Node::Subquery>() != nullptr || node.as<Node::AggregateRead>() != nullptr ||
      node.as<Node::ComputedRead>() != nullptr) {
    not_modelled("a subquery that refers to an outer query's aggregate or subquery");
  }
  if (auto* column = std::get_if<Node::ColumnRead>(&node.what)) column->depth += levels;
  node.sources = 0;
  for (Node& argument : node.arguments) move_outwards(argument, levels);
}

bool is_named_by(const Relation& relation, const sql::ColumnRef& column) {
  if (!column.table.name.empty())
    return column.table.name == relation.name.name &&
           (column.table.database.empty() || column.table.database == relation.name.database);
  const auto is_column = [&column](const std::string& name) { return same_word(name, column.name); };
  return !relation.needs_qualifier && std::ranges::none_of(relation.merged_away, is_column);
}

/// Before MySQL 8, information_schema looks such a name up among the files, and so tells upper from lower case.
bool is_looked_up(const sql::Expr& operand, const Scope& scope) {
  const auto* column = operand.as<sql::ColumnRef>();
  return column != nullptr && is_one_of(column->name, {"table_name", "table_schema", "schema_name"}) &&
         std::ranges::any_of(scope.relations, [column](const Relation& relation) {
           return relation.is_system_view && is_named_by(relation, *column);
         });
}

std::optional<Node> find_in_relations(const sql::ColumnRef& column, Scope& scope, Annotations* annotations) {
  std::optional<Node> found;
  for (const Relation& relation : scope.relations) {
    std::optional<Node> match =
        is_named_by(relation, column) ? find_column(relation, column.name, scope.block) : std::nullopt;
    if (!match) continue;
    if (found) fail(ErrorCode::ambiguous_column, "Column '{}' is ambiguous", column.name);
    if (!relation.unmodelled_columns.empty() && std::ranges::count(relation.unmodelled_columns, upper(column.name)) > 0)
      not_modelled(fmt::format("the column {} of {}", upper(column.name), relation.name.name));
    found = std::move(match);
    if (annotations != nullptr && relation.reference) annotations->columns[&column] = place_of(relation, column.name);
  }
  return found;
}

std::optional<Node> find_in_scope(const sql::ColumnRef& column, Scope& scope, const sql::Expr* written,
                                  Annotations* annotations) {
  const auto alias = std::ranges::find_if(scope.aliases, [&](const NamedNode& item) {
    return column.table.name.empty() && same_word(item.name, column.name);
  });
  if (alias == scope.aliases.end()) return find_in_relations(column, scope, annotations);
  if (std::optional<Node> found = scope.prefers_aliases ? std::nullopt : find_in_relations(column, scope, annotations))
    return found;
  if (annotations != nullptr) annotations->outputs[written] = {scope.select, alias - scope.aliases.begin()};
  return alias->node;
}

bool is_made_of_constants(const Node& node) {
  const auto* call = node.as<Node::BuiltIn>();
  return node.is_constant() || (call != nullptr && call->function->nature != Nature::stateful && !node.is_volatile &&
                                std::ranges::all_of(node.arguments, is_made_of_constants));
}

/// Text that a comparison holds against a date is worked out before any row is read, if it is constant.
std::vector<Node> with_date_constants(std::string_view operation, std::vector<Node> operands, Context& context) {
  if (!is_one_of(operation, {"=", "<>", "<", "<=", ">", ">=", "<=>"})) return operands;
  for (std::size_t at = 0; at < operands.size(); ++at) {
    Node& operand = operands[at];
    if (!operands[1 - at].type.has_date() || !operand.type.is_text() || operand.is_constant() ||
        !is_made_of_constants(operand))
      continue;
    forbid_plan_reuse(context);
    operand = typed_constant(evaluate(operand, {context}), operand.type);
  }
  return operands;
}

/// Whether the function's text is read as a number without a warning. One that only hands an argument on leaves that to
/// the argument.
bool is_silent_as_number(std::string_view function, const Policy& policy) {
  if (is_one_of(function, {"if", "case", "simple case", "nullif", "name_const", ":="})) return false;
  const bool has_own_class = is_one_of(function, {"coalesce", "greatest", "least", "dayname"});
  return policy.lists(Rule::silent_text_to_number, has_own_class ? function : "string-functions");
}

/// Refuses the operations in which releases take a parameter or a routine's variable for another type than it has.
void check_placeholders(const sql::Call& call, const Context& context) {
  const std::string& name = call.function.name;
  for (const sql::Expr& argument : call.arguments) {
    const auto* parameter = argument.as<sql::Parameter>();
    if (parameter != nullptr && name == "/" &&
        context.session.running.parameters.at(parameter->index).kind() == Value::Kind::text)
      not_modelled("a division with a parameter that is text", argument.source);
    const auto* local = argument.as<sql::LocalVariable>();
    if (local == nullptr || !name.starts_with("json_") || !context.server.policy.is_on(Rule::json_is_text)) continue;
    const Type& type = context.session.running.activations.back().routine->local_types[local->slot];
    if (type.is_number() && !type.is_integral())
      not_modelled("a routine's variable with a fraction inside a document, where JSON is text", argument.source);
  }
}

[[noreturn]] void fail_parameter_count(std::string_view function) {
  fail(ErrorCode::wrong_parameter_count, "Incorrect parameter count in the call to native function '{}'", function);
}

void add_terms(Node condition, std::vector<Node>& terms) {
  if (!condition.calls("and")) return terms.push_back(std::move(condition));
  for (Node& term : condition.arguments) add_terms(std::move(term), terms);
}

}  // namespace

Value literal_value(const sql::Literal& literal, std::string_view source, const Context& context) {
  switch (literal.kind) {
    case sql::Literal::Kind::null: return {};
    case sql::Literal::Kind::boolean: return Value::boolean(literal.text == "1");
    case sql::Literal::Kind::integer: return integer_literal(literal.text);
    case sql::Literal::Kind::decimal: return Value::decimal(Decimal::parse(literal.text));
    case sql::Literal::Kind::real: return Value::real(parse_real(literal.text));
    case sql::Literal::Kind::string: return string_literal(literal, source, context);
    case sql::Literal::Kind::bytes:
      if (context.server.policy.is_on(Rule::hex_strings_are_text) && to_lower(source.front()) == 'x')
        return Value::text(literal.text, {Collation::binary, Derivation::literal});
      return Value::bits(literal.text);
    default: return temporal_literal(literal, context);
  }
}

Node read_of(std::uint32_t source, std::size_t column, const Type& type) {
  return {Node::ColumnRead{0, source, static_cast<std::uint32_t>(column)}, type, {}, std::uint64_t{1} << source};
}

std::optional<Node> find_column(const Relation& relation, std::string_view name, Block& block) {
  if (!relation.schema) {
    const auto found = std::ranges::find_if(relation.columns,
                                            [name](const NamedNode& column) { return same_word(column.name, name); });
    return found == relation.columns.end() ? std::nullopt : std::optional(found->node);
  }
  const auto column = relation.schema->find_column(name);
  if (!column) return std::nullopt;
  if (relation.source < block.join.sources.size()) {
    block.join.sources[relation.source].columns_read |= std::uint64_t{1} << std::min<std::size_t>(*column, 63);
  }
  return read_of(relation.source, *column, relation.schema->columns[*column].type);
}

Node Binder::bind_column(const sql::ColumnRef& column, Scope& scope, const sql::Expr* written) {
  std::uint32_t depth = 0;
  for (Scope* owner = &scope; owner != nullptr; owner = owner->outer, ++depth) {
    std::optional<Node> found = find_in_scope(column, *owner, written, context_.annotations);
    if (!found) continue;
    if (depth > 0) {
      owner->block.read_by_subqueries |= found->sources;
      for (Scope* inner = &scope; inner != owner; inner = inner->outer) ++inner->block.outer_reads;
      move_outwards(*found, depth);
    }
    return std::move(*found);
  }
  if (scope.last_resort && written != nullptr) return scope.last_resort(*written);
  fail(ErrorCode::unknown_column, "Unknown column '{}{}'", column.table.name.empty() ? "" : column.table.name + '.',
       column.name);
}

Node Binder::bind(const sql::Expr& expression, Scope& scope) {
  const std::string_view source = expression.source;
  Node node = std::visit(
      Overloaded{
          [&](const sql::Literal& literal) { return bind_literal(context_, literal, source); },
          [&](const sql::ColumnRef& column) { return bind_column(column, scope, &expression); },
          [&](const sql::UserVariable& variable) {
            forbid_plan_reuse(context_);
            if (context_.server.policy.is_on(Rule::variables_logged_when_named) && &expression != assigned_)
              read_user_variable(context_.session, variable.name);
            return bind_user_variable(context_, variable.name);
          },
          [&](const sql::SystemVariable& variable) {
            forbid_plan_reuse(context_);
            return Node::constant(read_system_variable(context_, variable, source));
          },
          [&](const sql::LocalVariable& local) { return bind_variable(context_, local); },
          [&](const sql::TriggerColumn& column) { return bind_variable(context_, column); },
          [&](const sql::Parameter& parameter) { return bind_variable(context_, parameter); },
          [&](const sql::Call& call) { return bind_call(call, source, scope); },
          [&](const sql::Aggregate& aggregate) { return bind_aggregate(aggregate, scope); },
          [&](const sql::WindowCall& call) { return bind_window(call, scope); },
          [&](const sql::SequenceCall& call) { return bind_sequence(call, scope); },
          [&](const sql::Subquery& subquery) { return bind_subquery(subquery, scope); },
          [&](const sql::Cast& conversion) {
            std::vector<Node> operand = bind_all(conversion.operand, scope);
            Type type = cast_type(*conversion.type, operand.front().type, context_);
            return Node::over(Node::Cast{}, std::move(type), std::move(operand));
          },
          [&](const auto&) -> Node { throw syntax_refusal(fmt::format("{} cannot stand here", source), source); },
      },
      expression.node);
  scope.block.is_volatile |= node.is_volatile;
  if (context_.annotations != nullptr) context_.annotations->types[&expression] = node.type;
  return node;
}

std::vector<Node> Binder::bind_all(std::span<const sql::Expr> expressions, Scope& scope) {
  std::vector<Node> nodes;
  nodes.reserve(expressions.size());
  for (const sql::Expr& expression : expressions) nodes.push_back(bind(expression, scope));
  return nodes;
}

Node Binder::bind_assigned(const sql::Expr& value, const Type& column, Scope& scope) {
  Node node = bind(value, scope);
  if (const auto* slot = node.as<Node::Slot>(); slot != nullptr && value.as<sql::Literal>() != nullptr)
    context_.assumptions->allow_any_type(slot->index);
  // MySQL gives the number a time of day, and MariaDB does not.
  if (value.as<sql::LocalVariable>() != nullptr && node.type.kind == Type::Kind::date && column.is_number())
    not_modelled("storing a routine's DATE variable in a numeric column", value.source);
  return node;
}

Value Binder::evaluate_alone(const sql::Expr& expression) {
  Block block;
  Scope scope{block};
  return evaluate(bind(expression, scope), {context_});
}

void Binder::bind_condition(const sql::Expr& condition, Scope& scope, std::vector<Node>& terms) {
  add_terms(bind(condition, scope), terms);
}

std::uint64_t Binder::bind_count(const sql::Expr& count) {
  const Value value = evaluate_alone(count);
  if (count.as<sql::Parameter>() != nullptr && value.kind() != Value::Kind::integer)
    not_modelled("a parameter of LIMIT that is no integer", count.source);
  const WideInteger number = to_integer(value, context_.diagnostics());
  if (number < 0) fail(ErrorCode::wrong_arguments, "Incorrect arguments to LIMIT");
  return static_cast<std::uint64_t>(std::min<WideInteger>(number, ~std::uint64_t{0}));
}

Node Binder::call(std::string_view function, std::vector<Node> arguments) const {
  const Function& found = *find_function(function);
  if (arguments.size() < found.least_arguments || arguments.size() > found.most_arguments)
    fail_parameter_count(function);
  Type type = found.type({arguments, context_});
  const bool is_volatile = found.nature == Nature::stateful || found.nature == Nature::unsafe;
  if (is_volatile) forbid_plan_reuse(context_);  // each run is a new call, with a state of its own
  Node::BuiltIn built_in{&found, is_volatile ? std::make_shared<char>() : nullptr,
                         function == "in" ? ConstantList::of(arguments, context_) : nullptr,
                         type.is_text() && is_silent_as_number(found.name, context_.server.policy)};
  Node node = Node::over(std::move(built_in), std::move(type), std::move(arguments));
  node.is_volatile |= is_volatile;
  return node;
}

Node Binder::bind_call(const sql::Call& call_site, std::string_view source, Scope& scope) {
  const std::string& name = call_site.function.name;
  if (name == ":=") assigned_ = &call_site.arguments.front();
  if (call_site.function.database.empty()) {
    check_placeholders(call_site, context_);
    if (name == "=" && is_looked_up(call_site.arguments[0], scope) &&
        call_site.arguments[1].as<sql::ColumnRef>() == nullptr &&
        !context_.settings().is_on(Variable::lower_case_table_names))
      return call(name, {bind(call_site.arguments[0], scope), call("binary", {bind(call_site.arguments[1], scope)})});
    if (sql::is_operator(name))
      return call(name, with_date_constants(name, bind_all(call_site.arguments, scope), context_));
    const bool is_value = name == "value" && context_.server.policy.function(name) != nullptr &&
                          call_site.arguments.size() == 1 && call_site.arguments[0].as<sql::ColumnRef>() != nullptr;
    if (is_value || name == "values" || name == "default") return bind_column_function(call_site, scope);
    if (name == "row") fail(ErrorCode::operand_columns, "Operand should contain 1 column(s)");
    if (const Inventory::Entry* own = context_.server.policy.function(name)) {
      if (is_window_function(name) && own->kind == "syntax")
        throw syntax_refusal(fmt::format("{}() needs OVER", upper(name)), source);
      if (find_function(name) == nullptr) not_modelled(fmt::format("the function {}()", upper(name)), source);
      if (own->kind != "syntax" && name != "trim" && !Inventory::takes(*own, call_site.arguments.size()))
        fail_parameter_count(name);
      if (call_site.arguments.size() > find_function(name)->most_arguments)
        not_modelled(fmt::format("{}() with {} arguments", upper(name), call_site.arguments.size()), source);
      return call(name, bind_all(call_site.arguments, scope));
    }
  }
  return bind_stored_call(call_site, source, scope);
}

Node Binder::bind_stored_call(const sql::Call& call_site, std::string_view source, Scope& scope) {
  const ObjectName& name = call_site.function;
  const std::string& database = !name.database.empty() ? name.database
                                : home_.empty()        ? context_.session.database
                                                       : home_;
  const RoutinePtr* routine = context_.store().catalog().find(&Database::functions, database, name.name);
  if (routine == nullptr) {
    check_not_only_in_proc_table(context_.store(), {database, name.name});
    if (name.database.empty() && Inventory::any_has(Inventory::Section::functions, name.name) &&
        context_.server.policy.inventory().find(Inventory::Section::keywords, name.name) != nullptr)
      fail(ErrorCode::parse_error, "You have an error in your SQL syntax: {} is no function in this release",
           upper(name.name));
    // A name that nothing ever had may be a slip, or that of a loadable function.
    const bool known =
        context_.session.is_applier || context_.server.served || !name.database.empty() ||
        Inventory::any_has(Inventory::Section::functions, name.name) ||
        context_.store().catalog().dropped.contains(distinct_name(sql::ObjectKind::function, {database, name.name}));
    if (known) fail(ErrorCode::does_not_exist, "FUNCTION {}.{} does not exist", database, name.name);
    not_modelled(fmt::format("the function {}()", upper(name.name)), source, suggest_function(name.name));
  }
  if (call_site.arguments.size() != (*routine)->body->parameter_count) {
    fail(ErrorCode::wrong_argument_count, "Incorrect number of arguments for FUNCTION {}",
         (*routine)->name.qualified());
  }
  forbid_plan_reuse(context_);
  Node node = Node::over(*routine, (*routine)->result, bind_all(call_site.arguments, scope));
  node.is_volatile = true;
  return node;
}

/// VALUES(column), which MariaDB also calls VALUE(), and DEFAULT(column).
Node Binder::bind_column_function(const sql::Call& call_site, Scope& scope) {
  const auto* reference = call_site.arguments.size() == 1 ? call_site.arguments.front().as<sql::ColumnRef>() : nullptr;
  if (reference == nullptr) throw syntax_refusal(fmt::format("{}() takes one column", upper(call_site.function.name)));
  const Node read = bind_column(*reference, scope);
  const Node::ColumnRead* place = read.own_column();
  if (call_site.function.name != "default") {
    return scope.inserted_source && place != nullptr ? read_of(*scope.inserted_source, place->column, read.type)
                                                     : Node::constant({});
  }
  const bool of_table = place != nullptr && place->source < scope.block.join.sources.size() &&
                        scope.block.join.sources[place->source].schema;
  if (!of_table) not_modelled("DEFAULT() of anything but a table's column", call_site.arguments.front().source);
  const Column& column = scope.block.join.sources[place->source].schema->columns[place->column];
  if (!column.default_value) fail(ErrorCode::no_default, "Field '{}' doesn't have a default value", column.name);
  return typed_constant(*column.default_value, column.type);
}

Node Binder::bind_aggregate(const sql::Aggregate& aggregate, Scope& scope) {
  Block& block = scope.block;
  if (context_.server.policy.function(aggregate.name) == nullptr)
    fail(ErrorCode::does_not_exist, "FUNCTION {} does not exist", aggregate.name);
  if (!block.allows_aggregates) fail(ErrorCode::invalid_group_function, "Invalid use of group function");
  block.allows_aggregates = false;
  const bool allows_windows = std::exchange(block.allows_windows, false);
  const bool prefers_aliases = std::exchange(scope.prefers_aliases, false);
  const std::size_t outer_reads = block.outer_reads;
  AggregatePlan plan{aggregate.name,     bind_all(aggregate.arguments, scope), {}, aggregate.distinct, {},
                     aggregate.separator};
  if (block.outer_reads > outer_reads && plan.arguments.front().sources == 0)
    not_modelled("an aggregate over an outer query's column alone");
  for (const sql::OrderItem& item : aggregate.order) {
    const bool by_position = item.expression.as<sql::Literal>() != nullptr;
    plan.order.push_back({by_position ? plan.arguments.front() : bind(item.expression, scope), item.descending});
  }
  plan.type = aggregate_type(plan, context_);
  scope.prefers_aliases = prefers_aliases;
  block.allows_aggregates = true;
  block.allows_windows = allows_windows;
  block.aggregates.push_back(std::move(plan));
  return {Node::AggregateRead{block.aggregates.size() - 1}, block.aggregates.back().type};
}

Node Binder::bind_sequence(const sql::SequenceCall& call_site, Scope& scope) {
  forbid_plan_reuse(context_);
  Node node = Node::over(Node::SequenceUse{call_site.kind, find_sequence(context_, resolve(call_site.sequence)).id()},
                         Type::integer(), bind_all(call_site.arguments, scope));
  node.is_volatile = true;
  return node;
}

Node Binder::bind_subquery(const sql::Subquery& subquery, Scope& scope) {
  using Kind = sql::Subquery::Kind;
  Block& block = scope.block;
  std::vector<Node> operands = bind_all(subquery.operands, scope);
  const std::uint64_t read_before = std::exchange(block.read_by_subqueries, 0);
  const std::size_t outer_reads = block.outer_reads;
  ++subquery_depth_;
  QueryPlanPtr plan = bind_query(*subquery.query, &scope);
  --subquery_depth_;
  const std::size_t wanted = std::max<std::size_t>(operands.size(), 1);
  if (subquery.kind != Kind::exists && plan->columns.size() != wanted)
    fail(ErrorCode::operand_columns, "Operand should contain {} column(s)", wanted);
  if (!operands.empty() && subquery.query->limit)
    fail(ErrorCode::not_supported_yet, "MySQL doesn't yet support 'LIMIT & IN/ALL/ANY/SOME subquery'");
  const bool runs_once = block.read_by_subqueries == 0 && block.outer_reads == outer_reads && !plan->is_volatile;
  Node node = Node::over(Node::Subquery{subquery.kind, plan, find_function(subquery.comparison), runs_once},
                         subquery.kind == Kind::scalar ? plan->columns.front().type : Type::integer(false, 1),
                         std::move(operands));
  node.sources |= block.read_by_subqueries;
  node.is_volatile |= plan->is_volatile;
  block.read_by_subqueries |= read_before;
  return node;
}

Node bind_stored(Context& context, const sql::StoredExpr& expression, const SchemaPtr& schema) {
  Block block;
  Scope scope{block, nullptr, {{schema->name, schema}}};
  Binder binder(context);
  binder.set_home(schema->name.database);
  return binder.bind(expression.expression, scope);
}

}  // namespace replsim
