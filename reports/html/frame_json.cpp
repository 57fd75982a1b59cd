#include "reports/html/frame_json.hpp"

#include "model/base/text.hpp"
#include "reports/difference_excerpt.hpp"
#include "reports/finding_json.hpp"

namespace replsim {
namespace {

/// Its overloads call each other, which members can do in any order.
struct FrameWriter {
  static Json of(const std::string& text) { return text; }

  template <typename Item>
  static Json of(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(of(item));
    return list;
  }

  template <typename Item>
  static Json of(const Few<Item>& few) {
    return {{"shown", of(few.shown)}, {"more", few.more}};
  }

  static Json of(const Ruling& ruling) { return {{"rule", ruling.rule}, {"why", ruling.why}}; }
  static Json of(const StatementError& error) { return of(Remark{error.place, error.text()}); }
  static Json of(const Remark& remark) { return {{"line", remark.place.line}, {"text", remark.text}}; }

  static Json of(const Finding& finding) {
    Json own = finding_json_without_rows(finding);
    if (finding.place) own["statement"] = trim(finding.place->text);
    if (finding.difference) own["difference"] = of(excerpt_of(*finding.difference, {.columns = 8, .lead = 24}));
    return own;
  }

  static Json of(const DifferenceExcerpt& excerpt) {
    Json rows = Json::array();
    for (const Difference::Pair& pair : excerpt.shown.pairs)
      rows.push_back(Json::array({cells_json(pair.source), cells_json(pair.replica)}));
    return {{"columns", {{"shown", excerpt.shown.columns}, {"more", excerpt.differing_columns_left_out}}},
            {"keyColumns", excerpt.shown.key.size()},
            {"rows", {{"shown", std::move(rows)}, {"more", excerpt.shown.total - excerpt.shown.pairs.size()}}}};
  }

  static Json of(const Check& check) {
    return {{"line", check.place.line}, {"text", trim(check.place.text)}, {"failure", check.failure}};
  }

  static Json of(const EventSnapshot& event) {
    return {{"text", event.text}, {"rows", of(event.rows)}, {"rulings", of(event.rulings)}};
  }

  static Json of(const GroupSnapshot& group) {
    return {
        {"number", group.number}, {"gtid", group.gtid}, {"serverId", group.server_id}, {"events", of(group.events)}};
  }

  static Json of(const ConnectionSnapshot& connection) {
    return {{"name", connection.name},
            {"state", connection.state},
            {"waits", connection.is_waiting},
            {"transactionCache", of(connection.transaction_cache)},
            {"statementCache", of(connection.statement_cache)},
            {"locks", of(connection.locks)},
            {"temporaryTables", of(connection.temporary_tables)}};
  }

  static Json of(const LinkSnapshot& link) {
    constexpr std::array states{"in-step", "behind", "idle", "failed"};
    return {{"source", link.source},
            {"state", states[static_cast<std::size_t>(link.state)]},
            {"text", link.text},
            {"channel", link.channel}};
  }

  static Json of(const RowSnapshot& row) {
    constexpr std::array marks{"", "pending", "differs"};
    return {{"cells", cells_json(row.cells)}, {"mark", marks[static_cast<std::size_t>(row.mismatch)]}};
  }

  static Json of(const TableSnapshot& table) {
    return {{"name", table.name}, {"engine", table.engine}, {"columns", of(table.columns)}, {"rows", of(table.rows)}};
  }

  static Json of(const ServerSnapshot& server) {
    return {{"name", server.name},
            {"release", server.release},
            {"settings", server.settings},
            {"running", server.is_running},
            {"gtids", server.gtids},
            {"links", of(server.links)},
            {"connections", of(server.connections)},
            {"tables", of(server.tables)},
            {"log", of(server.log)}};
  }

  static Json of(const Decision& decision) {
    return {{"server", decision.server}, {"subject", decision.subject}, {"rulings", of(decision.rulings)}};
  }

  static Json of(const AnswerSnapshot& answer) {
    return {{"to", answer.to},
            {"text", answer.text},
            {"error", answer.is_error},
            {"warnings", of(answer.warnings)},
            {"columns", of(answer.columns)},
            {"rows", of(answer.rows)}};
  }

  template <typename Item, typename Wanted>
  static Json first_of(const std::vector<Item>& items, std::size_t most, Wanted is_wanted) {
    Few<Item> few;
    for (const Item& item : items) {
      if (is_wanted(item)) offer(few, most, [&item] { return item; });
    }
    return of(few);
  }
};

}  // namespace

Json frame_json(const TraceFrame& frame) {
  constexpr std::array roles{"", "fault", "fix"};
  return {{"leftOut", frame.steps_left_out},
          {"place", frame.place},
          {"line", frame.line},
          {"role", roles[static_cast<std::size_t>(frame.role)]},
          {"prompt", frame.prompt},
          {"text", frame.text},
          {"story", frame.story},
          {"waits", frame.waits},
          {"answers", FrameWriter::of(frame.answers)},
          {"decisions", FrameWriter::of(frame.decisions)},
          {"checks", FrameWriter::of(frame.checks)},
          {"notes", FrameWriter::of(frame.notes)},
          {"loggedBefore", frame.logged_before},
          {"servers", FrameWriter::of(frame.snapshot.servers)},
          {"findings", FrameWriter::of(frame.snapshot.findings)}};
}

Json outcome_json(const RunReport& report, std::size_t most) {
  const auto any = [](const auto& /*item*/) { return true; };
  Json outcome{
      {"file", report.file},
      {"title", report.title},
      {"status", static_cast<int>(report.status())},
      {"verdict", report.verdict()},
      {"findings", FrameWriter::first_of(report.findings, most, [](const Finding& one) { return one.is_fault; })},
      {"failures", FrameWriter::first_of(report.checks, most, [](const Check& one) { return !one.failure.empty(); })},
      {"errors", FrameWriter::first_of(report.errors, most, any)},
      {"notes", FrameWriter::first_of(report.notes, most, any)}};
  if (const std::optional<Diagnostic>& refusal = report.refusal)
    outcome["refusal"] = {{"line", refusal->place.line}, {"text", refusal->place.text}, {"hint", refusal->hint}};
  return outcome;
}

}  // namespace replsim
