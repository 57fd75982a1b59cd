#include "reports/failover/report.hpp"
#include "reports/json_text.hpp"

namespace replsim {
namespace {

Json json_of(const Transactions& transactions) {
  return {{"gtids", transactions.gtids}, {"count", or_null(transactions.count)}};
}

Json json_of(const FailoverHazard& hazard) {
  return {{"kind", hazard.kind}, {"servers", hazard.servers}, {"text", hazard.text}, {"fault", hazard.is_fault}};
}

Json json_of(const Unknown& unknown) {
  return {{"server", unknown.server}, {"what", unknown.what}, {"query", unknown.query}};
}

Json json_of(const Follower& follower) {
  return {
      {"name", follower.name},
      {"io_errno", or_null(follower.io_errno)},
      {"sql_errno", or_null(follower.sql_errno)},
      {"fate", name_of(follower.fate)},
      {"detail", follower.detail},
      {"source", null_if_empty(follower.source)},
      {"start", follower.start ? Json{{"file", follower.start->first}, {"position", follower.start->second}} : Json()}};
}

Json json_of(const ErrantTransactions& errant) {
  Json own = json_of(errant.transactions);
  own["made_on"] = null_if_empty(errant.maker);
  own["holders"] = errant.holders;
  own["changes"] = errant.changes;
  return own;
}

Json json_of(const UnreadLines& lines) {
  return {{"file", lines.first.file}, {"line", lines.first.line}, {"count", lines.count}, {"why", lines.why}};
}

Json json_of(const Diagnosis& diagnosis) {
  return {{"kind", name_of(diagnosis.kind)},
          {"servers", diagnosis.servers},
          {"text", diagnosis.text},
          {"orphans", diagnosis.orphans},
          {"writable_replicas", diagnosis.writable_replicas},
          {"doubts", diagnosis.doubts}};
}

Json json_of(const RunbookStep& step) {
  return {{"server", step.server}, {"purpose", step.purpose}, {"sql", step.statements}};
}
Json json_of(const Candidate& candidate);

template <typename T>
Json list_of(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(json_of(item));
  return list;
}

Json json_of(const Candidate& candidate) {
  Json own{{"name", candidate.name},
           {"verdict", name_of(candidate.verdict)},
           {"reason", candidate.reason},
           {"lost", json_of(candidate.lost)},
           {"errant", json_of(candidate.errant)},
           {"old_source", {{"can_rejoin", or_null(candidate.can_rejoin)}, {"detail", candidate.rejoin}}},
           {"hazards", list_of(candidate.hazards)},
           {"unknowns", list_of(candidate.unknowns)}};
  own["lost"]["holders"] = candidate.holders;
  if (!candidate.loss.empty()) own["loses"] = candidate.loss;
  own["followers"] = list_of(candidate.followers);
  return own;
}

}  // namespace

void write_rehearsal_json(std::ostream& out, const Rehearsal& rehearsal) {
  Json whole{{"schema", 1},
             {"status", static_cast<int>(rehearsal.status())},
             {"verdict", rehearsal.recommendation()},
             {"recommended", rehearsal.recommended()},
             {"diagnosis", json_of(rehearsal.diagnosis)},
             {"unread", list_of(rehearsal.unread)},
             {"source", {{"name", rehearsal.source}, {"alive", rehearsal.is_source_alive}}},
             {"warning", rehearsal.warning},
             {"gtids", rehearsal.has_gtids},
             {"errant", list_of(rehearsal.errant)},
             {"hazards", list_of(rehearsal.hazards)},
             {"unknowns", list_of(rehearsal.unknowns)},
             {"notes", rehearsal.notes}};
  for (const Rehearsal::Link& server : rehearsal.servers) {
    whole["servers"].push_back(
        {{"name", server.name}, {"source", null_if_empty(server.source)}, {"release", server.release}});
  }
  if (const std::optional<Runbook>& runbook = rehearsal.runbook) {
    whole["runbook"] = {{"candidate", runbook->candidate},  {"planned", runbook->kind == Runbook::Kind::switchover},
                        {"steps", list_of(runbook->steps)}, {"leaves", runbook->leaves},
                        {"reminders", runbook->reminders},  {"unknowns", list_of(runbook->unknowns)},
                        {"verdict", runbook->verdict()}};
  }
  whole["candidates"] = list_of(rehearsal.candidates);
  out << dump(whole) << '\n';
}

}  // namespace replsim
