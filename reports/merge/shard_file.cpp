#include "reports/merge/shard_file.hpp"

#include "model/exec/settings.hpp"
#include "reports/json_text.hpp"

// nlohmann/json finds these by their argument's namespace, and defines them for its unordered type.
namespace replsim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, number, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimelineEntry, lane, text, line, waited, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Violation, timeline, scenario, report, report_json)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Exploration, file, failures, notes, bounds, orders, is_sampled, violations,
                                   bound_reached, reordered, states, transitions, ends, visited_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Behaviour, faults, log, warnings, results, rows_differing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChangeExample, before, after, old_scenario, new_scenario, cited_line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PolicyChange::Case, name, format)

inline void to_json(nlohmann::json& json, const PolicyDifference& difference) {
  json = {{difference.rule != nullptr ? "rule" : "option", difference.name}};
  if (difference.before) json["before"] = *difference.before;
  if (difference.after) json["after"] = *difference.after;
}

inline void from_json(const nlohmann::json& json, PolicyDifference& difference) {
  const auto rule = std::ranges::find(all_rules(), json.value("rule", ""), &RuleInfo::name);
  if (rule != all_rules().end()) difference.rule = &*rule;
  difference.name =
      difference.rule != nullptr ? difference.rule->name : variable_named(json.at("option").get<std::string>()).name;
  if (json.contains("before")) difference.before = json.at("before").get<std::string>();
  if (json.contains("after")) difference.after = json.at("after").get<std::string>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PolicyChange, kind, causes, count, cases, example, blamed_lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DiffedTests, compared, refused, changed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PolicyDiff, before, after, depth, patterns, statement_kinds, files, formats, runs,
                                   left_out, notes, tests, differing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PartialDiff, diff, pieces)

namespace {

bool is_well_formed(const ShardResult& result) {
  const auto is_whole = [](const PolicyChange& change) {
    return change.kind <= ChangeKind::log && !change.cases.empty() && change.cases.size() <= change.count;
  };
  const auto is_json = [](const Violation& violation) {
    return Json::parse(violation.report_json).contains("findings");
  };
  if (result.shard.number == 0 || result.shard.number > result.shard.count) return false;
  if (const auto* exploration = std::get_if<Exploration>(&result.part))
    return std::ranges::all_of(exploration->violations, is_json);
  return std::ranges::all_of(std::get<PartialDiff>(result.part).pieces,
                             [&](const auto& piece) { return std::ranges::all_of(piece.second, is_whole); });
}

}  // namespace

void write_shard(std::ostream& out, const ShardResult& result) {
  nlohmann::json document{{"schema", 1}, {"job", result.job}, {"shard", result.shard}};
  std::visit([&](const auto& part) { document[result.part.index() == 0 ? "explore" : "diff"] = part; }, result.part);
  out << document.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

ShardResult read_shard(std::string_view line) {
  const auto malformed = [line] {
    return Refusal("this is not the whole output of a command with --shard", line, "run that shard again");
  };
  try {
    const nlohmann::json document = nlohmann::json::parse(line);
    ShardResult result{document.at("shard").get<Shard>(), document.at("job").get<std::string>()};
    if (document.contains("explore")) {
      result.part = document.at("explore").get<Exploration>();
    } else {
      result.part = document.at("diff").get<PartialDiff>();
    }
    if (!is_well_formed(result)) throw malformed();
    return result;
  } catch (const nlohmann::json::exception&) {
    throw malformed();
  }
}

}  // namespace replsim
