#include "sim/commands/audit/witness/row_constraints.hpp"

#include "model/base/text.hpp"

namespace replsim::audit {
namespace {

using enum RowConstraint::Kind;

constexpr std::int64_t most_rows = 1'000'000;

bool is_constant(const Expr& expression, const Outline& outline) {
  return !outline.any_part(expression, [](const Expr& part) {
    return part.as<sql::ColumnRef>() != nullptr || part.as<sql::Aggregate>() != nullptr ||
           part.as<sql::Subquery>() != nullptr || part.as<sql::Default>() != nullptr ||
           call_to(part, {":="}) != nullptr;
  });
}

RowConstraint::Kind kind_of(std::string_view comparison, bool is_swapped, bool is_negated) {
  if (comparison == "<>") return is_negated ? equal : unequal;
  if (comparison == "<=>" || (comparison.front() != '<' && comparison.front() != '>'))
    return is_negated ? unequal : equal;
  return ((comparison.front() == '<') != is_swapped) != is_negated ? below : above;
}

class Collector {
 public:
  explicit Collector(const Outline& outline) : outline_(outline) {}

  RowConstraints run(const sql::Statement& statement) {
    for (const QueryBlock& block : outline_.blocks()) add_block(block);
    if (const auto* insert = statement.as<sql::Insert>(); insert != nullptr && outline_.root().tables.front()->table)
      add_insert(*insert);
    return std::move(row_constraints_);
  }

 private:
  struct Mood {
    bool is_negated = false;
    bool is_optional = false;
  };

  void add_block(const QueryBlock& block) {
    for (const Expr* condition : block.conditions) add(*condition, {});
    for (const JoinedTable* table : block.tables) {
      for (const Expr* condition : table->on) add(*condition, {});
    }
    for (const Expressions* keys : {&block.order, &block.group}) add_ties(*keys);
    if (block.is_distinct) add_ties(block.outputs);
    for (const Expr* output : block.outputs) {
      outline_.any_part(*output, [this](const Expr& part) {
        if (const auto* call = part.as<sql::WindowCall>()) {
          const Expressions parts = parts_of(part);
          add_ties({parts.begin() + std::ssize(call->arguments), parts.end()});
        }
        return false;
      });
    }
    if (block.limit == nullptr) return;
    std::int64_t taken = parse_integer(block.limit->count.source).value_or(0);
    if (block.limit->offset) taken += std::min(parse_integer(block.limit->offset->source).value_or(0), most_rows);
    row_constraints_.rows =
        std::max(row_constraints_.rows, static_cast<std::size_t>(std::clamp<std::int64_t>(taken, 1, most_rows) + 1));
  }

  void add_ties(const Expressions& keys) {
    for (const Expr* key : keys) {
      outline_.any_part(*key, [this](const Expr& part) {
        if (const std::optional<ColumnId> column = base_column(part, outline_)) row_constraints_.ties.insert(*column);
        return false;
      });
    }
  }

  void constraint(const Expr& subject, RowConstraint::Kind kind, std::string value, Mood mood) {
    if (const std::optional<ColumnId> column = base_column(subject, outline_))
      row_constraints_.values[*column].push_back({kind, std::move(value), mood.is_optional});
  }

  std::string text_of(const Expr& constant) {
    if (constant.as<sql::Literal>() != nullptr) return std::string(constant.source);
    row_constraints_.depends_on_time = true;
    return fmt::format("({})", constant.source);
  }

  void add(const Expr& condition, Mood mood) {
    const auto* call = condition.as<sql::Call>();
    if (const auto* subquery = condition.as<sql::Subquery>()) return add_membership(*subquery, mood);
    if (call == nullptr) return constraint(condition, equal, mood.is_negated ? "0" : "1", mood);
    const std::string& name = call->function.name;
    const std::vector<Expr>& sides = call->arguments;
    if (is_one_of(name, {"not", "is false"})) return add(sides.front(), {!mood.is_negated, mood.is_optional});
    if (is_one_of(name, {"and", "or", "is true"})) {
      for (const Expr& part : sides)
        add(part, {mood.is_negated, mood.is_optional || (name == "or") != mood.is_negated});
    } else if (name == "is null") {
      constraint(sides.front(), mood.is_negated ? not_null : null, "", mood);
    } else if (is_one_of(name, {"=", "<=>", "<>", "<", "<=", ">", ">=", "in", "between", "like"})) {
      add_comparison(name, sides, mood);
    }
  }

  void add_membership(const sql::Subquery& subquery, Mood mood) {
    if (subquery.operands.size() != 1 || subquery.comparison != "=" || mood.is_negated) return;
    add_join(subquery.operands.front(), *outline_.blocks_of(*subquery.query).front()->outputs.front());
  }

  void add_join(const Expr& left, const Expr& right) {
    const std::optional<ColumnId> one = base_column(left, outline_);
    const std::optional<ColumnId> other = base_column(right, outline_);
    if (one && other) row_constraints_.joins.emplace_back(*one, *other);
  }

  void add_comparison(const std::string& name, const std::vector<Expr>& sides, Mood mood) {
    const bool is_swapped = is_constant(sides[0], outline_);
    const Expr& subject = sides[is_swapped ? 1 : 0];
    const Expr& value = sides[is_swapped ? 0 : 1];
    const RowConstraint::Kind kind = kind_of(name, is_swapped, mood.is_negated);
    if (!is_constant(value, outline_)) return kind == equal ? add_join(subject, value) : void();
    if (const sql::Call* unquoted = call_to(subject, {"json_unquote"});
        const sql::Call* path =
            call_to(unquoted != nullptr ? unquoted->arguments.front() : subject, {"json_extract"})) {
      const auto* literal = path->arguments.back().as<sql::Literal>();
      if (literal != nullptr)
        constraint(path->arguments.front(), kind,
                   fmt::format("JSON_SET('{{}}', {}, {})", quote_string(literal->text), text_of(value)), mood);
    } else if (name == "like") {
      constraint(subject, kind, fmt::format("REPLACE({}, '%', '')", text_of(value)), mood);
      if (kind == equal) constraint(subject, above, fmt::format("REPLACE({}, '%', '')", text_of(value)), mood);
    } else if (name == "in" && kind == equal) {
      for (const Expr& member : std::span(sides).subspan(1)) {
        if (is_constant(member, outline_)) constraint(subject, equal, text_of(member), mood);
      }
    } else {
      constraint(subject, name == "between" ? (mood.is_negated ? below : above) : kind, text_of(value), mood);
    }
  }

  void add_insert(const sql::Insert& insert) {
    if (insert.load || (!insert.ignore && insert.on_duplicate == sql::OnDuplicate::fail)) return;
    const std::vector<ColumnId>& inserted = outline_.inserted();
    const Expressions& values =
        insert.query ? outline_.blocks_of(*insert.query).front()->outputs : outline_.root().outputs;
    for (const Index& index : outline_.root().tables.front()->table->indexes) {
      std::map<std::size_t, std::string> key;
      for (std::size_t at = 0; index.is_unique() && at < std::min(inserted.size(), values.size()); ++at) {
        if (std::ranges::count(index.parts, inserted[at].column, &IndexPart::column) == 0) continue;
        if (is_constant(*values[at], outline_)) key[inserted[at].column] = text_of(*values[at]);
        if (const std::optional<ColumnId> column = base_column(*values[at], outline_))
          row_constraints_.unique_keys.insert(*column);
      }
      if (!key.empty() && !insert.query) row_constraints_.collisions.push_back(std::move(key));
    }
  }

  const Outline& outline_;
  RowConstraints row_constraints_;
};

}  // namespace

std::optional<ColumnId> base_column(const Expr& expression, const Outline& outline) {
  const Expr& meant = outline.meaning(expression);
  if (const std::optional<ColumnId> column = outline.column_of(meant)) {
    if (column->table->table) return column;
    if (column->table->query == nullptr) return std::nullopt;
    return base_column(*outline.blocks_of(*column->table->query).front()->outputs[column->column], outline);
  }
  if (const auto* subquery = meant.as<sql::Subquery>();
      subquery != nullptr && subquery->kind == sql::Subquery::Kind::scalar)
    return base_column(*outline.blocks_of(*subquery->query).front()->outputs.front(), outline);
  const auto* aggregate = meant.as<sql::Aggregate>();
  const bool passes_on =
      meant.as<sql::Cast>() != nullptr || (aggregate != nullptr && is_one_of(aggregate->name, {"min", "max"})) ||
      call_to(meant, {"date", "lower", "upper", "trim", "coalesce", "ifnull", "abs", "collate"}) != nullptr;
  return passes_on ? base_column(*parts_of(meant).front(), outline) : std::nullopt;
}

RowConstraints row_constraints_of(const sql::Statement& statement, const Outline& outline) {
  return Collector(outline).run(statement);
}

}  // namespace replsim::audit
