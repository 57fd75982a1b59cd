#include "reports/run/json.hpp"

#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "reports/event_text.hpp"
#include "reports/finding_json.hpp"

namespace replsim {
namespace {

/// Steps, rows and groups come by the million, so they are written one at a time and never held as one document.
template <typename Item>
void write_list(std::ostream& out, std::size_t count, Item item) {
  out << '[';
  for (std::size_t at = 0; at < count; ++at) out << (at == 0 ? "" : ",") << dump(item(at));
  out << ']';
}

Json row_json(const Row& row) {
  Json cells = Json::array();
  for (const Value& value : row) cells.push_back(value.is_null() ? Json() : Json(value.to_string()));
  return cells;
}

Json step_json(const RunReport& report, const StepReport& step) {
  static const StepReport::Details none;
  const StepReport::Details& details = step.details ? *step.details : none;
  Json result{
      {"line", step.line}, {"error", details.error.number()}, {"warnings", Json::array()}, {"waited", step.waited}};
  if (step.file != 0 && report.files[step.file] != report.file) result["file"] = report.files[step.file];
  for (const Condition& warning : details.warnings) {
    if (std::count(result["warnings"].begin(), result["warnings"].end(), warning.number()) == 0)
      result["warnings"].push_back(warning.number());
  }
  if (details.error.code != ErrorCode::none) {
    result["message"] = details.error.message;
  } else if (details.rows) {
    result["columns"] = details.rows->columns;
    result["rows"] = Json::array();
    for (const Row& row : details.rows->rows) result["rows"].push_back(row_json(row));
  } else {
    result["affected"] = step.affected;
  }
  return result;
}

void write_tables(std::ostream& out, const Store& store) {
  std::string_view separator;
  out << '{';
  for (const auto& database : store.catalog().databases) {
    for (const auto& entry : database.second.tables) {
      const Table& table = store.table(entry.second);
      if (table.schema().is_sequence || is_system_database(database.first)) continue;
      std::vector<std::string> columns;
      std::vector<bool> hidden;
      for (const Column& column : table.schema().columns) {
        if (!column.invisible) columns.push_back(column.name);
        hidden.push_back(column.invisible);
      }
      out << std::exchange(separator, ",") << dump(table.schema().name.qualified()) << R"(:{"columns":)"
          << dump(columns) << R"(,"rows":)";
      std::vector<Row> rows = store.committed_rows(table);
      std::erase_if(rows, [&table](const Row& row) { return !table.schema().is_current(row); });
      write_list(out, rows.size(), [&](std::size_t at) {
        Json cells = row_json(rows[at]);
        for (std::size_t column = hidden.size(); column-- > 0;) {
          if (hidden[column]) cells.erase(column);
        }
        return cells;
      });
      out << '}';
    }
  }
  out << '}';
}

void write_server(std::ostream& out, const World& world, const Server& server) {
  const Binlog& log = server.binlog;
  out << dump(server.instance.name) << (server.is_running ? R"(:{"running":true,"tables":)" : R"(:{"running":false})");
  if (!server.is_running) return;
  write_tables(out, server.instance.store);
  out << R"(,"binlog":)";
  const std::vector<std::size_t> kept = log.kept_groups();
  write_list(out, kept.size(), [&](std::size_t at) {
    const Group& group = *log.groups[kept[at]];
    return Json{
        {"gtid", null_if_empty(group.name())}, {"server_id", group.first_server_id()}, {"events", event_names(group)}};
  });
  out << R"(,"channels":)";
  write_list(out, server.channels.size(), [&](std::size_t at) {
    const Channel& channel = server.channels[at];
    return Json{{"name", channel.name},
                {"source", world.server(channel.source).instance.name},
                {"io_errno", channel.receiver.error.number()},
                {"sql_errno", channel.applier.stop ? channel.applier.stop->error.number() : 0}};
  });
  out << R"(,"error_log":)";
  const AppendLog<ErrorLogLine>& error_log = server.instance.error_log;
  write_list(out, error_log.size(), [&error_log](std::size_t at) { return Json(error_log[at].to_string()); });
  const Json gtids =
      server.instance.policy.is_on(Rule::domain_gtids)
          ? Json{{"gtid_binlog_pos", log.domains.latest().to_string()}, {"gtid_slave_pos", log.applied.to_string()}}
      : !has_variable(server.instance.policy, "gtid_executed")
          ? Json::object()
          : Json{{"gtid_executed", log.executed.to_string()}, {"gtid_purged", log.purged.to_string()}};
  out << R"(,"gtid":)" << dump(gtids) << '}';
}

Json located(const Place& place, const Json& fields) {
  Json result{{"file", place.file}, {"line", place.line}};
  result.update(fields);
  return result;
}

}  // namespace

void write_json(std::ostream& out, const RunReport& report) {
  out << R"({"schema":1,"file":)" << dump(report.file) << R"(,"status":)" << static_cast<int>(report.status());
  if (const std::optional<TestSummary>& test = report.test)
    out << R"(,"test":)"
        << dump(Json{{"combination", null_if_empty(test->combination)},
                     {"passed", test->passed},
                     {"skipped", null_if_empty(test->skipped)},
                     {"result_file", null_if_empty(test->result_file)},
                     {"not_compared", test->not_compared},
                     {"output", test->output}});
  if (const std::optional<Diagnostic>& refusal = report.refusal) {
    out << R"(,"refusal":)"
        << dump(located(refusal->place,
                        {{"column", refusal->place.column}, {"message", refusal->message}, {"hint", refusal->hint}}))
        << "}\n";
    return;
  }
  out << R"(,"title":)" << dump(report.title) << R"(,"verdict":)" << dump(report.verdict()) << R"(,"loop":)"
      << dump(report.loops) << R"(,"steps":)";
  write_list(out, report.steps.size(), [&report](std::size_t at) { return step_json(report, report.steps[at]); });
  out << R"(,"servers":{)";
  for (ServerId id = 0; id < report.world.server_count(); ++id)
    write_server(out << (id == 0 ? "" : ","), report.world, report.world.server(id));
  out << R"(},"findings":)";
  write_list(out, report.findings.size(), [&report](std::size_t at) { return finding_json(report.findings[at]); });
  out << R"(,"checks":)";
  write_list(out, report.checks.size(), [&report](std::size_t at) {
    const Check& check = report.checks[at];
    return located(check.place, {{"held", check.failure.empty()}, {"failure", check.failure}});
  });
  out << R"(,"notes":)";
  write_list(out, report.notes.size(), [&report](std::size_t at) {
    return located(report.notes[at].place, {{"text", report.notes[at].text}});
  });
  out << "}\n";
}

}  // namespace replsim
