#include "reports/diagnose/report.hpp"

#include <algorithm>

namespace replsim {
namespace {

/// As in "a write on db2".
std::string cause_phrase(const IncidentCause& cause) {
  constexpr std::array phrases{"a write that was made on {}",
                               "DDL that was run on {}",
                               "a transaction of {} that the replica skipped",
                               "an unsafe statement on {}",
                               "a transaction that {} logged later than it ran",
                               "a statement on {} that the replica's filter left out",
                               "a change on {} that was not logged"};
  return fmt::format(fmt::runtime(phrases[static_cast<std::size_t>(cause.kind)]), cause.server);
}

std::string cause_headline(const std::optional<IncidentCause>& cause, std::string_view subject = "The cause") {
  if (!cause) return fmt::format("{} was not found", subject);
  const std::optional<LoggedTransaction>& logged = cause->transaction;
  return fmt::format("{} is {}", subject, cause_phrase(*cause)) +
         (logged ? fmt::format(", at {}:{}", logged->file, logged->position) : "");
}

using Entries = std::vector<ReportSection::Entry>;

void add_transaction(Entries& entries, const LoggedTransaction& transaction, const Few<RowPair>& rows) {
  entries.push_back({"Where", transaction.place()});
  if (!transaction.statement.empty()) entries.push_back({"SQL", transaction.statement});
  entries.push_back({"Effect", "It " + transaction.summary, rows});
}

ReportSection stop_section(const ReplicaDiagnosis& diagnosis, const ReplicaStop& stop) {
  ReportSection section{fmt::format("What stopped on {}", diagnosis.replica),
                        {{"Error", fmt::format("{}: {}", stop.error, stop.message)}}};
  // A coordinator's message does not say what its worker ran into.
  if (!stop.replayed_message.empty() && stop.message.starts_with("Coordinator stopped"))
    section.entries.push_back({"Detail", "In the replay, the error is: " + stop.replayed_message});
  if (!stop.transaction) {
    section.entries.push_back({"Where", fmt::format("{}:{} of {}", stop.file, stop.position, diagnosis.source)});
    return section;
  }
  add_transaction(section.entries, *stop.transaction, {});
  if (!stop.rows.shown.empty())
    section.entries.push_back({"Row",
                               fmt::format("It could not apply {}. Before and after are what {} had, not what {} has:",
                                           stop.rows.shown.size() == 1 ? "this change" : "one of these changes",
                                           diagnosis.source, diagnosis.replica),
                               stop.rows});
  return section;
}

ReportSection cause_section(const IncidentCause& cause) {
  ReportSection section{"The cause: " + cause_phrase(cause)};
  if (cause.transaction) add_transaction(section.entries, *cause.transaction, cause.rows);
  if (!cause.transaction)
    section.entries.push_back(
        {"When", fmt::format("After {} and before {} in the log of {}.", cause.after, cause.before, cause.server)});
  section.entries.push_back({"Proof", cause.proof});
  return section;
}

ReportSection difference_section(const ReplicaDiagnosis& diagnosis) {
  ReportSection section{fmt::format("What differs between {} and {}", diagnosis.source, diagnosis.replica)};
  for (const TableDrift& drift : diagnosis.differences) {
    std::vector<std::string> parts;
    std::vector<std::string> causes;
    if (!drift.definition.empty()) {
      parts.emplace_back("its definition");
      causes.push_back(cause_headline(drift.cause, "For the definition, the cause"));
    }
    if (const std::size_t rows = drift.rows.shown.size() + drift.rows.more; rows > 0) {
      parts.push_back(count_of(rows, "row"));
      causes.push_back(
          cause_headline(drift.row_cause, rows > 1 ? "For one of the rows, the cause" : "For the row, the cause"));
    }
    section.entries.push_back(
        {"Table",
         fmt::format("{} differs in {}. {}.", drift.table, join(parts, " and "), join(causes, ". ")),
         drift.rows,
         {"source", "replica"}});
    if (!drift.definition.empty())
      section.entries.push_back({"", "The replica's table would need: " + join(drift.definition, "; ")});
  }
  return section;
}

ReportSection one_sided_section(const ReplicaDiagnosis& diagnosis) {
  constexpr std::array effects{"This is a cause.", "It changed rows that differ.",
                               "It makes no difference to the replicated rows, columns or constraints.",
                               "Its effect is not known."};
  ReportSection section{
      fmt::format("Transactions that only one of {} and {} has applied", diagnosis.source, diagnosis.replica)};
  for (const OneSidedTransaction& one : diagnosis.one_sided.shown)
    section.entries.push_back(
        {one.is_skipped ? "Skip" : "Local", fmt::format("{} {}. {}", one.transaction.place(), one.transaction.summary,
                                                        effects[static_cast<std::size_t>(one.effect)])});
  if (diagnosis.one_sided.more > 0)
    section.entries.push_back({"", fmt::format("{} more are left out.", diagnosis.one_sided.more)});
  return section;
}

}  // namespace

std::string_view name_of(CauseKind kind) {
  constexpr std::array names{"local-write", "local-ddl",          "skipped-transaction", "unsafe-statement",
                             "reordering",  "filtered-statement", "unlogged-change"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view name_of(OneSidedTransaction::Effect effect) {
  return std::array{"cause", "changes-differing-rows", "harmless", "unknown"}[static_cast<std::size_t>(effect)];
}

const ReplicaDiagnosis* IncidentReport::main_fault() const {
  auto found = std::ranges::find_if(replicas, [](const ReplicaDiagnosis& one) { return one.stop.has_value(); });
  if (found == replicas.end()) found = std::ranges::find_if(replicas, &ReplicaDiagnosis::has_fault);
  return found == replicas.end() ? nullptr : &*found;
}

ExitStatus IncidentReport::status() const {
  const ReplicaDiagnosis* fault = main_fault();
  if (fault == nullptr) return doubts.empty() ? ExitStatus::ok : ExitStatus::inconclusive;
  return has_damaged_log && !fault->cause ? ExitStatus::inconclusive : ExitStatus::fault;
}

std::string IncidentReport::verdict() const {
  const ReplicaDiagnosis* fault = main_fault();
  if (fault == nullptr && !doubts.empty()) return "OPEN: no fault was found, but " + doubts.front();
  if (fault == nullptr)
    return "HEALTHY: no replica has stopped, and replaying the logs gives each replica the same rows as its source";
  const std::string what =
      fault->stop
          ? fmt::format("{} has stopped with error {} at {}:{} of {}", fault->replica, fault->stop->error,
                        fault->stop->file, fault->stop->position, fault->source)
          : fmt::format(
                "{} differs from {} in {}{}", fault->replica, fault->source, fault->differences.front().table,
                fault->differences.size() > 1 ? " and " + count_of(fault->differences.size() - 1, "more table") : "");
  return fmt::format("{}: {}. {}",
                     status() == ExitStatus::inconclusive ? "OPEN"
                     : fault->stop                        ? "STOPPED"
                                                          : "DIVERGED",
                     what, cause_headline(fault->cause));
}

std::vector<ReportSection> sections_of(const IncidentReport& report) {
  std::vector<ReportSection> sections;
  ReportSection evidence{"Limits of this diagnosis"};
  for (const ReplicaDiagnosis& diagnosis : report.replicas) {
    if (diagnosis.stop) sections.push_back(stop_section(diagnosis, *diagnosis.stop));
    if (diagnosis.cause) sections.push_back(cause_section(*diagnosis.cause));
    sections.push_back(difference_section(diagnosis));
    sections.push_back(one_sided_section(diagnosis));
    ReportSection& choices = sections.emplace_back(
        ReportSection{fmt::format("Ways to recover {}, each tested in the simulator", diagnosis.replica)});
    for (const RecoveryChoice& choice : diagnosis.choices)
      choices.entries.push_back({.label = choice.name, .text = choice.outcome, .statements = choice.statements});
    if (!diagnosis.compared.empty()) evidence.entries.push_back({"Scope", diagnosis.compared});
  }
  for (const std::string& doubt : report.doubts) evidence.entries.push_back({"Doubt", doubt + '.'});
  for (const std::string& note : report.notes) evidence.entries.push_back({"Note", note});
  sections.push_back(std::move(evidence));
  std::erase_if(sections, [](const ReportSection& section) { return section.entries.empty(); });
  return sections;
}

}  // namespace replsim
