#include <ostream>

#include "reports/diagnose/report.hpp"
#include "reports/json_text.hpp"

namespace replsim {
namespace {

Json row_pairs_json(const Few<RowPair>& rows, std::array<std::string_view, 2> sides = {"before", "after"}) {
  Json shown = Json::array();
  for (const RowPair& row : rows.shown)
    shown.push_back({{"table", row.table},
                     {"columns", row.columns},
                     {"key", row.is_key},
                     {sides[0], or_null(row.first)},
                     {sides[1], or_null(row.second)}});
  return {{"shown", shown}, {"more", rows.more}};
}

Json transaction_json(const std::optional<LoggedTransaction>& transaction) {
  if (!transaction) return {{"gtid", nullptr}, {"file", nullptr}, {"position", nullptr}, {"end_position", nullptr}};
  return {{"gtid", null_if_empty(transaction->gtid)},
          {"file", transaction->file},
          {"position", transaction->position},
          {"end_position", transaction->end_position},
          {"time", transaction->time},
          {"summary", transaction->summary},
          {"statement", null_if_empty(transaction->statement)}};
}

Json stop_json(const ReplicaDiagnosis* diagnosis) {
  if (diagnosis == nullptr || !diagnosis->stop) return nullptr;
  const ReplicaStop& stop = *diagnosis->stop;
  Json json{{"server", diagnosis->replica}, {"errno", stop.error}};
  json.update(transaction_json(stop.transaction));
  json.update({{"file", stop.file},
               {"position", stop.position},
               {"source", diagnosis->source},
               {"message", stop.message},
               {"thread", stop.is_receiver ? "receiver" : "applier"},
               {"reproduced", stop.is_reproduced},
               {"rows", row_pairs_json(stop.rows)}});
  return json;
}

Json cause_json(const std::optional<IncidentCause>& cause) {
  if (!cause) return nullptr;
  Json json{{"server", cause->server}, {"logged", cause->transaction.has_value()}};
  json.update(transaction_json(cause->transaction));
  json.update({{"kind", name_of(cause->kind)},
               {"proof", cause->proof},
               {"rows", row_pairs_json(cause->rows)},
               {"between", cause->transaction ? Json() : Json::array({cause->after, cause->before})}});
  return json;
}

Json replica_json(const ReplicaDiagnosis& diagnosis) {
  Json json{{"server", diagnosis.replica},
            {"source", diagnosis.source},
            {"compared", null_if_empty(diagnosis.compared)},
            {"stopped", stop_json(&diagnosis)},
            {"cause", cause_json(diagnosis.cause)},
            {"differences", Json::array()},
            {"one_sided", {{"shown", Json::array()}, {"more", diagnosis.one_sided.more}}},
            {"choices", Json::array()}};
  for (const TableDrift& drift : diagnosis.differences)
    json["differences"].push_back({{"table", drift.table},
                                   {"definition", drift.definition},
                                   {"rows", row_pairs_json(drift.rows, {"source", "replica"})},
                                   {"cause", cause_json(drift.cause)},
                                   {"row_cause", cause_json(drift.row_cause)}});
  for (const OneSidedTransaction& one : diagnosis.one_sided.shown) {
    Json own{{"server", one.transaction.server}, {"skipped", one.is_skipped}, {"effect", name_of(one.effect)}};
    own.update(transaction_json(one.transaction));
    json["one_sided"]["shown"].push_back(std::move(own));
  }
  for (const RecoveryChoice& choice : diagnosis.choices)
    json["choices"].push_back({{"name", lower(choice.name)},
                               {"sound", choice.is_sound},
                               {"outcome", choice.outcome},
                               {"sql", choice.statements}});
  return json;
}

}  // namespace

void write_incident_json(std::ostream& out, const IncidentReport& report) {
  const ReplicaDiagnosis* fault = report.main_fault();
  Json json{{"schema", 1},
            {"status", static_cast<int>(report.status())},
            {"verdict", report.verdict()},
            {"stopped", stop_json(fault)},
            {"cause", fault != nullptr ? cause_json(fault->cause) : Json()},
            {"replicas", Json::array()},
            {"doubts", report.doubts},
            {"notes", report.notes}};
  for (const ReplicaDiagnosis& diagnosis : report.replicas) json["replicas"].push_back(replica_json(diagnosis));
  out << dump(json) << '\n';
}

std::string incident_page_data(const IncidentReport& report) {
  Json json{{"status", static_cast<int>(report.status())}, {"verdict", report.verdict()}, {"sections", Json::array()}};
  for (const ReportSection& section : sections_of(report)) {
    Json entries = Json::array();
    for (const ReportSection::Entry& entry : section.entries)
      entries.push_back({{"label", entry.label},
                         {"text", entry.text},
                         {"sides", entry.sides},
                         {"rows", row_pairs_json(entry.rows, {"first", "second"})},
                         {"sql", entry.statements}});
    json["sections"].push_back({{"title", section.title}, {"entries", std::move(entries)}});
  }
  return dump(json);
}

}  // namespace replsim
