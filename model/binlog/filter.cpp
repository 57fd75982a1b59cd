#include "model/binlog/filter.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

std::vector<std::string> written_items_of(const Settings& options, const std::string& name,
                                          std::string_view must_have) {
  const std::string list = options.text(name);
  std::vector<std::string> items;
  for (const std::string_view item : split(list, ',')) {
    if (trim(item).empty()) continue;
    if (item.find(must_have) == std::string_view::npos)
      throw Refusal(fmt::format("'{}' in {} lacks its '{}'", item, name, must_have));
    items.emplace_back(trim(item));
  }
  return items;
}

std::vector<std::string> items_of(const Settings& options, const std::string& name, std::string_view must_have = {}) {
  std::vector<std::string> items = written_items_of(options, name, must_have);
  if (options.is_on(Variable::lower_case_table_names)) std::ranges::transform(items, items.begin(), lower);
  return items;
}

bool has(std::span<const std::string> names, std::string_view name) { return std::ranges::count(names, name) > 0; }

bool matches(std::span<const std::string> patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&name](const std::string& pattern) { return is_like(name, pattern); });
}

}  // namespace

DatabaseFilter DatabaseFilter::from(const Settings& options, const Policy& policy, std::string_view prefix) {
  const auto names = [&](std::string_view kind) {
    const std::string option = fmt::format("{}_{}_db", prefix, kind);
    return policy.is_on(Rule::database_filters_are_folded) ? items_of(options, option)
                                                           : written_items_of(options, option, {});
  };
  return {names("do"), names("ignore"), policy.is_on(Rule::filters_drop_statements_without_database)};
}

bool DatabaseFilter::passes(std::string_view database) const {
  if (empty()) return true;
  if (database.empty()) return !needs_database;
  return wanted.empty() ? !has(ignored, database) : has(wanted, database);
}

ReplicaFilter::ReplicaFilter(const Settings& options, const Policy& policy)
    : databases_(DatabaseFilter::from(options, policy, "replicate")),
      wanted_(items_of(options, "replicate_do_table", ".")),
      ignored_(items_of(options, "replicate_ignore_table", ".")),
      wild_wanted_(items_of(options, "replicate_wild_do_table", ".")),
      wild_ignored_(items_of(options, "replicate_wild_ignore_table", ".")),
      folds_names_(options.is_on(Variable::lower_case_table_names)),
      ignores_case_(policy.is_on(Rule::table_filters_ignore_case)),
      checks_all_for_databases_(policy.is_on(Rule::databases_pass_both_filters)) {
  for (std::vector<std::string>* names : {&wanted_, &ignored_, &wild_wanted_, &wild_ignored_}) {
    if (ignores_case_) std::ranges::transform(*names, names->begin(), lower);
  }
  for (const std::string_view item : items_of(options, "replicate_rewrite_db", "->"))
    rewrites_.emplace_back(trim(item.substr(0, item.find("->"))), trim(item.substr(item.find("->") + 2)));
}

std::string ReplicaFilter::rewritten(const std::string& database) const {
  const std::string own = folds_names_ ? lower(database) : database;
  const auto rule = std::ranges::find(rewrites_, own, &std::pair<std::string, std::string>::first);
  return rule == rewrites_.end() ? own : rule->second;
}

bool ReplicaFilter::passes_definition_of(std::string_view database) const {
  if (!databases_.passes(database) || (!databases_.empty() && !checks_all_for_databases_))
    return databases_.passes(database);
  const std::string any_table = (ignores_case_ ? lower(database) : std::string(database)) + '.';
  return matches(wild_wanted_, any_table) || (wild_wanted_.empty() && !matches(wild_ignored_, any_table));
}

bool ReplicaFilter::passes_tables(std::span<const sql::ObjectName> changed) const {
  if (!has_table_rules() || changed.empty()) return true;
  for (const sql::ObjectName& table : changed) {
    const std::string name = ignores_case_ ? lower(table.qualified()) : table.qualified();
    if (has(wanted_, name)) return true;
    if (has(ignored_, name)) return false;
    if (matches(wild_wanted_, name)) return true;
    if (matches(wild_ignored_, name)) return false;
  }
  return wanted_.empty() && wild_wanted_.empty();
}

}  // namespace replsim
