#include "sim/commands/policy/run_behaviour.hpp"

#include "model/base/text.hpp"
#include "reports/event_text.hpp"

namespace replsim {
namespace {

std::string fault_name(const Finding& finding) {
  if (finding.kind == FindingKind::replication_stopped)
    return fmt::format("{} stops with {}", finding.servers.back(), finding.error);
  if (finding.kind == FindingKind::divergence)
    return fmt::format("{} diverges on {}", finding.table, finding.servers.back());
  return fmt::format("{} {}", name_of(finding.kind),
                     finding.table.empty() ? join(finding.servers, " ") : finding.table);
}

std::string summary_of_rows(std::vector<std::string> rows) {
  constexpr std::size_t longest = 60;
  std::ranges::sort(rows);
  std::string all = join(rows, " ");
  if (all.size() <= longest) return all;
  StateWriter hasher;
  hasher.add(all);
  return fmt::format("{} with checksum {:08x}", count_of(rows.size(), "row"), hasher.take().low & 0xFFFFFFFFU);
}

std::string text_of(std::span<const Value> row) {
  std::vector<std::string> cells(row.size());
  std::ranges::transform(row, cells.begin(), &Value::to_literal);
  return '(' + join(cells, ",") + ')';
}

void add_tables(std::string& text, const Server& server) {
  for (const auto& entry : server.instance.store.tables()) {
    std::vector<std::string> rows;
    entry.second.for_each([&rows](const Key&, const Record& record) {
      if (record.newest.row) rows.push_back(text_of(record.newest.row));
    });
    if (!rows.empty())
      add_clause(text,
                 fmt::format("{} has {}", entry.second.schema().name.qualified(), summary_of_rows(std::move(rows))));
  }
}

/// Releases rewrite the text of what they log, so a statement counts by its verb.
void add_log(std::string& text, const Server& server) {
  const AppendLog<GroupPtr>& groups = server.binlog.groups;
  for (std::size_t at = 0; at < groups.size(); ++at) {
    std::vector<std::string> names = event_names(*groups[at]);
    for (std::string& name : names) {
      if (name.starts_with("Query: ")) name = upper(name.substr(7, name.find_first_of(" \t\n(", 7) - 7));
    }
    add_clause(text, join(names, " | "));
  }
}

void add_step(Behaviour& behaviour, const StepReport& step) {
  if (!step.details) return;
  const StepReport::Details& details = *step.details;
  if (details.error.code != ErrorCode::none)
    add_clause(behaviour.results, fmt::format("line {} fails with {}", step.line, details.error.number()));
  std::set<int> numbers;
  for (const Condition& warning : details.warnings) numbers.insert(warning.number());
  for (const int number : numbers) add_clause(behaviour.warnings, fmt::format("line {} warns {}", step.line, number));
  if (!details.rows) return;
  std::vector<std::string> rows;
  for (const Row& row : details.rows->rows) rows.push_back(text_of(row));
  add_clause(behaviour.results, fmt::format("line {} gives {}", step.line, summary_of_rows(std::move(rows))));
}

}  // namespace

void add_clause(std::string& text, std::string_view clause) { text.append(text.empty() ? "" : ", ").append(clause); }

void add_error_log(std::string& text, const Server& server) {
  std::size_t warnings = 0;
  const AppendLog<ErrorLogLine>& log = server.instance.error_log;
  for (std::size_t at = 0; at < log.size(); ++at) {
    if (log[at].level == ErrorLogLine::Level::warning && (at == 0 || log[at].step != log[at - 1].step)) ++warnings;
  }
  if (warnings > 0) add_clause(text, count_of(warnings, "statement") + " in the error log");
}

std::set<std::string> lines_of_own_faults(const RunReport& report, const Behaviour& other) {
  std::set<std::string> lines;
  for (const Finding& finding : report.findings) {
    if (finding.is_fault && finding.place && std::ranges::count(other.faults, fault_name(finding)) == 0)
      lines.insert(fmt::format("{}:{}: {}", finding.place->file, finding.place->line,
                               one_line(trim(finding.place->text), page_width)));
  }
  return lines;
}

std::string line_of_changed_step(ChangeKind kind, const RunReport& before, const RunReport& after) {
  if (kind != ChangeKind::results && kind != ChangeKind::warnings) return {};
  const auto aspect = [kind](const StepReport& step) {
    Behaviour behaviour;
    add_step(behaviour, step);
    return kind == ChangeKind::results ? behaviour.results : behaviour.warnings;
  };
  const auto step = std::ranges::mismatch(before.steps, after.steps, {}, aspect, aspect).in1;
  if (step == before.steps.end()) return {};
  return fmt::format("line {}: {}", step->line, split(*before.script, '\n').at(step->line - 1));
}

std::optional<Behaviour> behaviour_of(const RunReport& report) {
  if (report.refusal || report.is_skipped()) return std::nullopt;
  Behaviour behaviour;
  for (const Finding& finding : report.findings) {
    if (finding.is_fault) behaviour.faults.push_back(fault_name(finding));
    if (finding.kind == FindingKind::divergence && finding.difference)
      behaviour.rows_differing += finding.difference->total;
  }
  if (report.test && !report.checks.empty())
    behaviour.faults.push_back(fmt::format("the test fails at line {}", report.checks.front().place.line));
  std::ranges::sort(behaviour.faults);
  for (const StepReport& step : report.steps) add_step(behaviour, step);
  // A test's includes also ask for log positions, which are no result of its own.
  if (report.test) behaviour.results = report.test->output;
  const Server& first = report.world.server(0);
  add_error_log(behaviour.warnings, first);
  if (report.loops) return behaviour;
  add_log(behaviour.log, first);
  add_tables(behaviour.results, first);
  return behaviour;
}

}  // namespace replsim
