#include "sim/commands/audit/witness/runnable.hpp"

#include "model/base/text.hpp"
#include "model/sql/parse.hpp"
#include "sim/commands/audit/proof/text_edits.hpp"
#include "sim/commands/audit/witness/row_constraints.hpp"
#include "sim/commands/audit/witness/sample_values.hpp"
#include "sim/commands/audit/workload/parse_logged.hpp"

namespace replsim::audit {
namespace {

constexpr std::int64_t largest_kept_limit = 3;
/// Made-up rows are numbered from 1, so a value that is written differs from theirs.
constexpr std::size_t written_number = 9;
constexpr std::size_t bound_number = 5;

class Filler {
 public:
  Filler(const sql::Statement& statement, const Surroundings& surroundings)
      : statement_(statement), outline_(statement, surroundings), edits_(statement.text.view) {}

  Runnable run() {
    for (const sql::Placeholder& placeholder : statement_.placeholders) replace(placeholder.source, "1");
    outline_.any_part([this](const Expr& part) {
      if (const auto* variable = part.as<sql::UserVariable>()) variables_.emplace(variable->name, "1");
      fit_comparison(part);
      return false;
    });
    if (const auto* update = statement_.as<sql::Update>()) fit_assignments(update->assignments);
    if (const auto* insert = statement_.as<sql::Insert>()) fit_insert(*insert);
    std::string as_logged = edits_.result();
    for (const QueryBlock& block : outline_.blocks()) {
      if (block.limit == nullptr) continue;
      lower_limit(block.limit->count);
      if (block.limit->offset) lower_limit(*block.limit->offset);
    }
    return {variables_text(), std::move(as_logged), edits_.result()};
  }

 private:
  /// A space keeps the value apart from a word before it, as in LIMIT?.
  void replace(std::string_view part, const std::string& text) {
    if (!edits_.covers(part)) return;
    const bool follows_word = part.data() != statement_.text.view.data() && is_letter(*std::prev(part.data()));
    edits_.replace(part, follows_word ? ' ' + text : text);
  }

  void fit(const Expr& value, std::optional<ColumnId> column, std::size_t number) {
    if (!column || column->definition() == nullptr) return;
    if (value.as<sql::Parameter>() != nullptr) {
      replace(value.source.substr(value.source.find('?'), 1), sample(*column->definition(), number));
    } else if (const auto* variable = value.as<sql::UserVariable>()) {
      variables_[variable->name] = sample(*column->definition(), number);
    }
  }

  void fit_comparison(const Expr& part) {
    const sql::Call* call = call_to(part, {"=", "<=>", "<>", "<", "<=", ">", ">=", "in", "between", "like"});
    if (call == nullptr) return;
    const std::string& name = call->function.name;
    const std::size_t side = base_column(call->arguments.front(), outline_) ? 0 : 1;
    for (std::size_t at = 0; at < call->arguments.size(); ++at) {
      const std::size_t number = name == "between"                               ? 1 + (at - 1) * written_number
                                 : is_one_of(name, {"<>", "<", "<=", ">", ">="}) ? bound_number
                                                                                 : std::max<std::size_t>(at, 1);
      if (at != side && (name != "like" || at < 2))
        fit(call->arguments[at], base_column(call->arguments[side], outline_), number);
    }
  }

  void fit_assignments(std::span<const sql::Assignment> assignments) {
    for (const sql::Assignment& assignment : assignments)
      fit(assignment.value, outline_.column_of(assignment.column), written_number + 1);
  }

  void fit_insert(const sql::Insert& insert) {
    const std::vector<ColumnId>& columns = outline_.inserted();
    for (std::size_t at = 0; at < columns.size(); ++at) {
      for (std::size_t row = 0; row < insert.rows.size() && at < insert.rows[row].size(); ++row)
        fit(insert.rows[row][at], columns[at], written_number + row);
      const QueryBlock* select = insert.query ? outline_.blocks_of(*insert.query).front() : nullptr;
      if (select != nullptr && at < select->outputs.size()) fit(*select->outputs[at], columns[at], written_number);
    }
    fit_assignments(insert.updates);
  }

  void lower_limit(const Expr& number) {
    const auto* literal = number.as<sql::Literal>();
    if (literal != nullptr && parse_integer(literal->text).value_or(largest_kept_limit + 1) > largest_kept_limit)
      replace(number.source, "1");
  }

  std::string variables_text() const {
    std::vector<std::string> assignments;
    for (const auto& [name, value] : variables_)
      assignments.push_back(fmt::format("@{} = {}", quote_identifier(name), value));
    return assignments.empty() ? "" : "SET " + join(assignments, ", ");
  }

  const sql::Statement& statement_;
  Outline outline_;
  TextEdits edits_;
  std::map<std::string, std::string> variables_;
};

}  // namespace

Runnable make_runnable(const std::string& sql, const Surroundings& surroundings, const sql::Dialect& dialect) {
  const sql::StatementPtr statement = parse_logged(sql::Text::of(sql), dialect);
  return Filler(*statement, surroundings).run();
}

}  // namespace replsim::audit
