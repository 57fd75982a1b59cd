// Whether a value is the same on every server.

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "sim/commands/audit/proof/reasoner.hpp"
#include "sim/commands/audit/proof/type_families.hpp"

namespace replsim::audit {
namespace {

using enum NondeterminismRisk::Kind;

bool only_compares(const Expr& expression) {
  return call_to(expression, {"=", "<>", "<", "<=", ">", ">=", "<=>", "in", "between", "is null"}) != nullptr;
}

std::vector<std::string> texts_of(const std::vector<Expr>& expressions) {
  std::vector<std::string> texts(expressions.size());
  std::ranges::transform(expressions, texts.begin(), [](const Expr& one) { return std::string(one.source); });
  return texts;
}

std::string takes_first_spelling(std::string_view aggregate) {
  return fmt::format("among strings that compare as equal, {} returns whichever it reads first", aggregate);
}

}  // namespace

void Reasoner::check(const Expr& expression, const QueryBlock& block, Repetition repetition, Purpose purpose) {
  if (const std::optional<ColumnId> column = outline_.column_of(expression)) {
    if (column->table->query != nullptr && purpose == Purpose::stored)
      check_output(*column->table->query, column->column, Repetition::in_open_order, purpose);
    return;
  }
  if (const auto* variable = expression.as<sql::SystemVariable>();
      variable != nullptr &&
      (variable->scope == sql::VariableScope::global || !variable_named(variable->name).travels_with_statements))
    risk(server_value, fmt::format("a replica reads its own @@{}", variable->name),
         TextRewrite{TextRewrite::Kind::use_variable, expression.source});
  if (const auto* call = expression.as<sql::Call>()) check_call(expression, *call, repetition);
  if (const auto* subquery = expression.as<sql::Subquery>()) check_subquery(*subquery, purpose);
  const auto* window = expression.as<sql::WindowCall>();
  if (window != nullptr) check_window(expression, *window, block, purpose);
  const auto* aggregate = expression.as<sql::Aggregate>();
  if (aggregate != nullptr) check_aggregate(expression, *aggregate, block, purpose);
  for (const Expr* part : parts_of(expression)) {
    check(*part, block, aggregate != nullptr || window != nullptr ? Repetition::in_open_order : repetition,
          only_compares(expression) || (aggregate != nullptr && aggregate->name == "count") ? Purpose::compared
                                                                                            : Purpose::stored);
  }
}

void Reasoner::check_call(const Expr& expression, const sql::Call& call, Repetition repetition) {
  const Function* function = call.function.database.empty() ? find_function(call.function.name) : nullptr;
  if (function == nullptr) return check_function(call, repetition);
  const std::string shown = upper(call.function.name) + "()";
  if (function->name == "/") check_setting(Variable::div_precision_increment, "div_precision_increment");
  if (function->name == "rand") return check_draw(expression, repetition);
  if (function->name == ":=" || (function->name == "last_insert_id" && !call.arguments.empty())) {
    const std::string name =
        function->name == ":=" ? '@' + call.arguments.front().as<sql::UserVariable>()->name : shown;
    if (std::max(repetition, runs_) == Repetition::in_open_order) inquiry_.variables_assigned.insert(name);
  } else if (function->nature == Nature::contextual) {
    ground(fmt::format("the log carries the value of {}", shown));
  } else if (function->name == "sysdate") {
    risk(clock, "SYSDATE() reads the replica's own clock", TextRewrite{TextRewrite::Kind::use_now, expression.source});
  } else if (function->nature == Nature::unsafe) {
    const bool is_hoistable = repetition == Repetition::once && call.arguments.empty();
    risk(server_value, fmt::format("a replica evaluates {} again, and gets its own value", shown),
         is_hoistable ? std::optional(TextRewrite{TextRewrite::Kind::use_variable, expression.source}) : std::nullopt);
  }
}

void Reasoner::check_draw(const Expr& expression, Repetition repetition) {
  if (is_in_routine()) return risk(other, "RAND() is called, and only the first seed is logged");
  if (repetition == Repetition::in_open_order) {
    const bool can_order = statement_.as<sql::Update>() != nullptr && outline_.root().tables.size() == 1;
    return risk(row_order, "the seed of RAND() is logged, but rows draw from it in whatever order they are read",
                can_order ? total_order(outline_.root()) : std::nullopt);
  }
  ground("the seed of RAND() is logged");
  if (repetition == Repetition::once && parts_of(expression).empty())
    inquiry_.argument.quieting.push_back({TextRewrite::Kind::use_variable, expression.source});
}

void Reasoner::check_setting(Variable variable, std::string_view name) {
  if (inquiry_.settings.number(variable) != inquiry_.globals.number(variable))
    risk(server_value, fmt::format("the session has its own {}, which the log does not carry", name));
}

void Reasoner::check_aggregate(const Expr& expression, const sql::Aggregate& aggregate, const QueryBlock& block,
                               Purpose purpose) {
  const std::string shown = upper(aggregate.name) + "()";
  if (aggregate.name == "group_concat") check_setting(Variable::group_concat_max_len, "group_concat_max_len");
  if (aggregate.name == "avg") check_setting(Variable::div_precision_increment, "div_precision_increment");
  if (is_one_of(aggregate.name, {"count", "bit_and", "bit_or", "bit_xor"})) return;
  const FunctionalDependencies in_group = FunctionalDependencies(outline_, block).given_equal(block.group);
  Expressions arguments = parts_of(expression);
  const Expressions order(arguments.begin() + std::ssize(aggregate.arguments), arguments.end());
  arguments.resize(aggregate.arguments.size());
  if (in_group.likeness(arguments) == Likeness::identical) return;

  if (is_one_of(aggregate.name, {"min", "max"})) {
    if (purpose == Purpose::stored && in_group.given_equal(arguments).likeness(arguments) != Likeness::identical)
      risk(spelling, takes_first_spelling(shown));
  } else if (is_one_of(aggregate.name, {"group_concat", "json_arrayagg", "json_objectagg"})) {
    check_listing(expression, aggregate, in_group, arguments, order);
  } else if (family_of(expression, outline_) == Family::exact) {
    ground(fmt::format("{} of exact numbers is the same in any order", shown));
  } else {
    risk(rounding, fmt::format("{} of floating-point numbers is rounded by the order in which they are read", shown));
  }
}

/// Rows that tie in a window's order are its peers. Only what treats all peers alike is the same in any order.
void Reasoner::check_window(const Expr& expression, const sql::WindowCall& call, const QueryBlock& block,
                            Purpose purpose) {
  using Bound = sql::FrameBound::Kind;
  const std::string shown = upper(call.name) + "()";
  const Expressions parts = parts_of(expression);
  const auto partition = parts.begin() + std::ssize(call.arguments);
  const auto order = partition + std::ssize(call.window->partition);
  const Expressions arguments(parts.begin(), partition);
  const FunctionalDependencies peers =
      FunctionalDependencies(outline_, block).given_equal({partition, order}).given_tie({order, parts.end()});
  if (call.name == "avg") check_setting(Variable::div_precision_increment, "div_precision_increment");
  if (peers.is_same_row_of_window()) return ground(fmt::format("no rows tie in the window of {}", shown));
  const sql::WindowFrame frame = call.window->frame.value_or(sql::WindowFrame{});
  const bool holds_all_peers = frame.is_range || (frame.start.kind == Bound::unbounded_preceding &&
                                                  frame.end.kind == Bound::unbounded_following);
  const bool has_fixed_values = peers.likeness(arguments) == Likeness::identical;
  const bool is_extreme = is_one_of(call.name, {"min", "max"});
  const bool ignores_order =
      is_one_of(call.name, {"count", "bit_and", "bit_or", "bit_xor"}) ||
      (is_extreme && (purpose == Purpose::compared || !has_spellings(*arguments.front(), outline_))) ||
      (is_one_of(call.name, {"sum", "avg"}) && family_of(*arguments.front(), outline_) == Family::exact);
  if (is_one_of(call.name, {"rank", "dense_rank", "percent_rank", "cume_dist"}) ||
      (holds_all_peers &&
       (ignores_order || (has_fixed_values && !is_one_of(call.name, {"row_number", "ntile", "lag", "lead"})))))
    return ground(fmt::format("{} gives the same for all rows that tie in its window", shown));
  risk(row_order,
       fmt::format("rows can tie in the window of {}, which takes them in whatever order they are read", shown));
}

/// Of an aggregate that strings its values together, so that their order shows.
void Reasoner::check_listing(const Expr& expression, const sql::Aggregate& aggregate,
                             const FunctionalDependencies& in_group, const Expressions& arguments,
                             const Expressions& order) {
  const std::string shown = upper(aggregate.name) + "()";
  // ORDER BY 1 names an argument.
  const bool is_positional = order.size() == 1 && order.front()->source == "1";
  const FunctionalDependencies tied = in_group.given_tie(is_positional ? Expressions{arguments.front()} : order);
  if (aggregate.distinct) {  // the first of equal values is kept, with its own spelling and place in the order
    const FunctionalDependencies repeated = in_group.given_equal(arguments);
    if (!is_positional && repeated.likeness(order) == Likeness::open)
      return risk(
          row_order,
          fmt::format("when several rows have the same value, {} sorts it by whichever of them it reads first", shown));
    if (repeated.likeness(arguments) != Likeness::identical) risk(spelling, takes_first_spelling(shown));
  }
  const Likeness alike = aggregate.name == "json_objectagg"
                             ? in_group.given_equal({arguments.front()}).likeness(*arguments.back())
                             : tied.likeness(arguments);
  if (alike == Likeness::identical) return ground(fmt::format("{} has its values in a fixed order", shown));
  if (alike == Likeness::equal)
    return risk(spelling, fmt::format("{} has strings that sort as equal but are spelt differently", shown));
  const TextRewrite text_rewrite{TextRewrite::Kind::order_aggregate, expression.source,
                                 (order.empty() ? " ORDER BY " : ", ") + join(texts_of(aggregate.arguments), ", ")};
  risk(row_order, fmt::format("{} takes its values in whatever order they are read", shown),
       aggregate.name == "group_concat" ? std::optional(text_rewrite) : std::nullopt);
}

void Reasoner::check_defaults(const JoinedTable& table, std::span<const ColumnId> given, Repetition repetition) {
  for (std::size_t at = 0; at < table.columns.size(); ++at) {
    const sql::StoredExprPtr& value = table.table->columns[at].default_expression;
    if (!value || std::ranges::count(given, ColumnId{&table, at}) > 0 || !calls_unsafe_function(*value->mentions))
      continue;
    const std::size_t before = inquiry_.argument.risks.size();
    check(value->expression, outline_.root(), repetition, Purpose::stored);
    for (NondeterminismRisk& raised : std::span(inquiry_.argument.risks).subspan(before))
      raised = {raised.kind, fmt::format("{}, for the default of {}", raised.why, table.columns[at])};
  }
}

}  // namespace replsim::audit
