#include "reports/finding_json.hpp"

namespace replsim {

Json finding_json_without_rows(const Finding& finding) {
  Json result{{"kind", name_of(finding.kind)}, {"servers", finding.servers}};
  if (!finding.table.empty()) result["table"] = finding.table;
  if (finding.place) result.update({{"line", finding.place->line}, {"file", finding.place->file}});
  if (finding.error != 0) result["error"] = finding.error;
  if (!finding.event.empty()) result["event"] = finding.event;
  result.update({{"fault", finding.is_fault},
                 {"expected", finding.expected},
                 {"resolved", finding.is_resolved},
                 {"summary", finding.summary},
                 {"rule", finding.cause.rule},
                 {"why", finding.cause.why},
                 {"fix", finding.cause.fix}});
  for (const auto& [label, text] : finding.details) result["details"][label] = text;
  return result;
}

Json finding_json(const Finding& finding) {
  Json result = finding_json_without_rows(finding);
  if (!finding.difference) return result;
  Json pairs = Json::array();
  for (const Difference::Pair& pair : finding.difference->pairs)
    pairs.push_back({{"source", cells_json(pair.source)}, {"replica", cells_json(pair.replica)}});
  result["difference"] = {
      {"columns", finding.difference->columns}, {"total", finding.difference->total}, {"rows", std::move(pairs)}};
  return result;
}

}  // namespace replsim
