#include "sim/commands/audit/replica_differences.hpp"

#include "model/base/text.hpp"

namespace replsim::audit {
namespace {

using Texts = std::vector<std::string>;

Texts columns_of(const TableSchema& table) {
  Texts texts;
  for (const Column& column : table.columns) texts.push_back(describe_column(column, Collation::binary));
  return texts;
}

std::set<std::string> constraints_of(const ExtractedTable& table) {
  std::set<std::string> texts = table.references;
  for (Index index : table.schema->indexes) {
    index.name.clear();
    if (index.is_unique()) texts.insert(describe_index(index, *table.schema));
  }
  for (const sql::CheckDefinition& check : table.schema->checks) texts.emplace(check.condition->text.view);
  return texts;
}

/// Leaving aside its DEFINER and how it is spaced.
Texts body_of(const Routine& routine) {
  const sql::Dialect opens_every_comment{.version = 999'999};
  const std::vector<sql::Token> tokens = sql::tokenize(routine.text.view, opens_every_comment);
  Texts words;
  for (const sql::Token& token : tokens) {
    if (!words.empty() || is_one_of(token.text, {"trigger", "function", "procedure"})) words.emplace_back(token.text);
  }
  return words;
}

std::vector<Texts> triggers_of(const TableSchema& table) {
  std::vector<Texts> bodies;
  for (const Trigger& trigger : table.triggers) bodies.push_back(body_of(*trigger.routine));
  return bodies;
}

/// Further columns at the end do no harm, if they can fill themselves and the statement names those that it means.
bool has_only_spare_columns(const TableSchema& ours, const TableSchema& theirs, const sql::Statement& statement,
                            bool as_rows) {
  const Texts own = columns_of(ours);
  const Texts other = columns_of(theirs);
  if (other.size() < own.size() || !std::equal(own.begin(), own.end(), other.begin())) return false;
  const auto* insert = statement.as<sql::Insert>();
  const bool means_all =
      (insert != nullptr && !insert->columns) || statement.mentions.tables.size() > 1 || !ours.triggers.empty();
  return std::ranges::all_of(std::span(theirs.columns).subspan(own.size()), [&](const Column& column) {
    return (column.nullable || column.default_value || column.default_expression) && (as_rows || !means_all);
  });
}

/// Empty if there is none that matters.
std::string difference_of(const ExtractedTable& ours, const ExtractedTable& theirs, const sql::Statement& statement,
                          bool as_rows) {
  if (!has_only_spare_columns(*ours.schema, *theirs.schema, statement, as_rows)) {
    const Texts own = columns_of(*ours.schema);
    const Texts other = columns_of(*theirs.schema);
    const auto [ours_at, theirs_at] = std::ranges::mismatch(own, other);
    return fmt::format("{} where the source's has {}", theirs_at == other.end() ? "no column" : *theirs_at,
                       ours_at == own.end() ? "no column" : *ours_at);
  }
  if (ours.schema->engine != theirs.schema->engine) return "a different engine";
  if (constraints_of(ours) != constraints_of(theirs)) return "different keys or constraints";
  return as_rows || triggers_of(*ours.schema) == triggers_of(*theirs.schema) ? "" : "different triggers";
}

}  // namespace

std::vector<NondeterminismRisk> replica_differences(const sql::Statement& statement, const Extract& source,
                                                    const Extract& replica, bool is_logged_as_rows) {
  std::vector<NondeterminismRisk> risks;
  const auto risk = [&risks](std::string why) {
    risks.push_back({NondeterminismRisk::Kind::replica_differs, std::move(why)});
  };
  for (const auto& [name, table] : source.tables) {
    if (is_logged_as_rows && (table.writes.empty() || table.is_temporary)) continue;
    const ExtractedTable* theirs = replica.find_table(name);
    if (theirs == nullptr) {
      risk(fmt::format("on the replica it does not reach {}", name.qualified()));
    } else if (const std::string difference = difference_of(table, *theirs, statement, is_logged_as_rows);
               !difference.empty()) {
      risk(fmt::format("the replica's {} has {}", name.name, difference));
    }
  }
  if (is_logged_as_rows) return risks;
  for (const auto& view : source.views) {
    const View* theirs = replica.find_view(view->name);
    if (theirs == nullptr || theirs->text.view != view->text.view)
      risk(fmt::format("the replica's view {} differs", view->name.name));
  }
  for (const auto& [name, function] : source.functions) {
    const auto theirs = replica.functions.find(name);
    if (theirs == replica.functions.end() || body_of(*theirs->second) != body_of(*function))
      risk(fmt::format("the replica's function {} differs", name.name));
  }
  return risks;
}

}  // namespace replsim::audit
