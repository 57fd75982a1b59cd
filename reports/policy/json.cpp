// The JSON of `replsim policy`. docs/policies.md describes it.

#include "reports/json_text.hpp"
#include "reports/policy/report.hpp"
#include "reports/policy/rule_reference.hpp"

namespace replsim {
namespace {

void write_document(std::ostream& out, const Json& fields) {
  Json document{{"schema", 1}};
  document.update(fields);
  out << dump(document) << '\n';
}

Json json_of(const RuleInfo& rule) {
  Json result{{"name", rule.name},
              {"values", rule.choices().empty() ? Json(rule.values) : Json(rule.choices())},
              {"explanation", rule.explanation},
              {"origin", rule.origin}};
  if (rule.needs) result["needs"] = info_of(*rule.needs).name;
  return result;
}

Json with_profiles(const RuleInfo& rule) {
  Json result = json_of(rule);
  for (const Profile& profile : all_profiles())
    result["profiles"][std::string(profile.name)] = Policy::named(profile.name).value(rule.id);
  return result;
}

Json json_of(const Profile& profile) {
  return {{"name", profile.name},
          {"verified", profile.standing != Profile::Standing::unverified},
          {"evidence", describe(profile.standing)}};
}

Json json_of(const Behaviour& behaviour) {
  return {{"faults", behaviour.faults},
          {"log", behaviour.log},
          {"warnings", behaviour.warnings},
          {"results", behaviour.results}};
}

Json json_of(const PolicyDifference& difference) {
  Json result{{difference.rule != nullptr ? "rule" : "option", difference.name},
              {"old", or_null(difference.before)},
              {"new", or_null(difference.after)}};
  if (difference.rule != nullptr) {
    result["explanation"] = difference.rule->explanation;
    result["origin"] = difference.rule->origin;
  }
  return result;
}

Json json_of(const PolicyChange& change) {
  Json result{{"name", change.cases.front().name},
              {"format", change.cases.front().format},
              {"causes", Json::array()},
              {"old", json_of(change.example.before)},
              {"new", json_of(change.example.after)},
              {"blamed_lines", change.blamed_lines},
              {"scenario", change.example.new_scenario},
              {"old_scenario", change.example.old_scenario},
              {"count", change.count}};
  for (const PolicyDifference& cause : change.causes) result["causes"].push_back(json_of(cause));
  for (const PolicyChange::Case& one : change.cases)
    result["cases"].push_back({{"name", one.name}, {"format", one.format}});
  return result;
}

}  // namespace

void write_rule_list_json(std::ostream& out) {
  Json fields;
  for (const Profile& profile : all_profiles()) fields["profiles"].push_back(json_of(profile));
  for (const RuleInfo& rule : all_rules()) fields["rules"].push_back(with_profiles(rule));
  write_document(out, fields);
}

void write_rule_json(std::ostream& out, const RuleInfo& rule) { write_document(out, with_profiles(rule)); }

void write_policy_json(std::ostream& out, const ShownPolicy& policy) {
  Json fields{
      {"name", policy.name}, {"profile", json_of(*find_profile(policy.rules.profile()))}, {"options", Json::object()}};
  for (const auto& [name, value] : policy.options) fields["options"][name] = value;
  for (const RuleInfo& rule : all_rules()) {
    fields["rules"].push_back(json_of(rule));
    fields["rules"].back()["value"] = policy.rules.value(rule.id);
  }
  write_document(out, fields);
}

void write_trace_json(std::ostream& out, const Trace& trace) {
  Json fields{{"status", static_cast<int>(trace.run.status())},
              {"shape", trace.pattern},
              {"log", trace.log},
              {"verdict", trace.run.verdict()},
              {"statements", Json::array()},
              {"rules", Json::array()},
              {"scenario", trace.scenario}};
  for (const TracedMove& move : trace.moves)
    fields["statements"].push_back({{"name", move.name}, {"sql", move.sql}, {"events", move.events}});
  for (const DecidingRule& deciding : trace.rules) {
    const Json otherwise{
        {"value", deciding.other_value}, {"log", deciding.otherwise.log}, {"faults", deciding.otherwise.faults}};
    fields["rules"].push_back({{"name", deciding.rule->name}, {"value", deciding.value}, {"otherwise", otherwise}});
  }
  write_document(out, fields);
}

void write_diff_json(std::ostream& out, const PolicyDiff& diff) {
  constexpr std::array lists{"regressions", "fixes", "changed_results", "changed_warnings", "changed_logs"};
  Json fields{
      {"status", static_cast<int>(diff.status())},
      {"verdict", diff.verdict()},
      {"old", diff.before},
      {"new", diff.after},
      {"depth", diff.depth},
      {"formats", diff.formats},
      {"shapes", diff.patterns},
      {"runs", diff.runs},
      {"left_out", diff.left_out},
      {"not_exercised", diff.not_exercised()},
      {"notes", diff.notes},
      {"tests", {{"compared", diff.tests.compared}, {"changed", diff.tests.changed}, {"refused", diff.tests.refused}}}};
  for (const char* list : lists) fields[list] = Json::array();
  for (const PolicyChange& change : diff.changes)
    fields[lists[static_cast<std::size_t>(change.kind)]].push_back(json_of(change));
  write_document(out, fields);
}

}  // namespace replsim
