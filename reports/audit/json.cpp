#include "model/logging/unsafe_reasons.hpp"
#include "reports/audit/report.hpp"
#include "reports/json_text.hpp"

namespace replsim::audit {
namespace {

Json json_of(const Witness& witness) {
  return {{"scenario", witness.scenario},
          {"rests_on", witness.rests_on},
          {"forced", witness.is_forced},
          {"file", null_if_empty(witness.file)}};
}

Json json_of(const Judgement& judgement) {
  Json reasons = Json::array();
  for (const UnsafeReason unsafe_reason : judgement.warned.members()) reasons.push_back(name_of(unsafe_reason));
  return {{"warns", !judgement.warned.empty()},
          {"reasons", reasons},
          {"verdict", name_of(judgement.safety)},
          {"why", judgement.why},
          {"as_rows", judgement.is_logged_as_rows},
          {"error", judgement.fails() ? Json(judgement.error.number()) : Json()},
          {"witness", judgement.witness ? json_of(*judgement.witness) : Json()}};
}

Json json_of(const AuditedDigest& digest) {
  const Judgement& judgement = digest.as_configured;
  Json json{{"example", judgement.sql},
            {"shape", digest.digest},
            {"count", digest.count},
            {"file", judgement.place.file},
            {"line", judgement.place.line}};
  json.update(json_of(judgement));
  json["warns"] = digest.warns();
  json["error_log_lines"] = digest.warning_lines;
  json["covered"] = judgement.is_covered;
  json["allowed"] = digest.is_allowed;
  json["rewrite"] = !digest.rewrite ? Json()
                                    : Json{{"sql", digest.rewrite->sql},
                                           {"needs", null_if_empty(digest.rewrite->needs)},
                                           {"warns", digest.rewrite->warns}};
  json["formats"] = {{"STATEMENT", json_of(digest.as_statement)}, {"MIXED", json_of(digest.as_mixed)}};
  if (digest.on_target) {
    json["target"] = json_of(*digest.on_target);
    json["target"].update({{"example", digest.on_target->sql},
                           {"line", digest.on_target->place.line},
                           {"stops_replica", digest.on_target->stops_replica}});
  }
  return json;
}

/// So that a program that looks only at the verdicts sees that something is unknown.
AuditedDigest as_unknown_digest(const UnreadLines& lines) {
  const Judgement judgement{.why = lines.why, .is_covered = false, .sql = "(not read)", .place = lines.first};
  return {.digest = judgement.sql,
          .count = lines.count,
          .as_configured = judgement,
          .as_statement = judgement,
          .as_mixed = judgement};
}

Json json_of(AuditReport::Share share) { return {{"count", share.part}, {"of", share.whole}}; }

}  // namespace

void write_json(std::ostream& out, const AuditReport& report) {
  Json json{{"profile", report.profile},
            {"binlog_format", report.format},
            {"status", static_cast<int>(report.status())},
            {"covered", json_of(report.coverage())},
            {"false_alarms", json_of(report.false_alarms())},
            {"files", Json::array()},
            {"statements", Json::array()},
            {"unread", Json::array()},
            {"notes", Json::array()}};
  for (const AuditedFile& file : report.files)
    json["files"].push_back({{"name", file.name}, {"form", file.form}, {"statements", file.statements}});
  for (const AuditedDigest& digest : report.digests) json["statements"].push_back(json_of(digest));
  for (const UnreadLines& lines : report.unread) {
    AuditedDigest digest = as_unknown_digest(lines);
    if (!report.target.empty()) digest.on_target = digest.as_configured;
    json["statements"].push_back(json_of(digest));
    json["unread"].push_back(
        {{"file", lines.first.file}, {"line", lines.first.line}, {"count", lines.count}, {"why", lines.why}});
  }
  for (const Remark& note : report.notes)
    json["notes"].push_back({{"file", note.place.file}, {"line", note.place.line}, {"text", note.text}});
  if (!report.target.empty()) {
    json["target"] = report.target;
    json["tables_without_key"] = Json::array();
    json["target_problems"] = Json::array();
  }
  for (const TargetProblem& problem : report.target_problems) {
    json["target_problems"].push_back(
        {{"file", problem.place.file},
         {"line", problem.place.line},
         {"text", problem.text},
         {"error", problem.error.code == ErrorCode::none ? Json() : Json(problem.error.number())},
         {"why", problem.error.message}});
  }
  for (const KeylessTable& table : report.keyless)
    json["tables_without_key"].push_back({{"table", table.name}, {"changes", table.changes}});
  out << dump(json) << '\n';
}

}  // namespace replsim::audit
