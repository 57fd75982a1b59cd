#include "sim/commands/audit/witness/search.hpp"

#include "model/sql/parse.hpp"
#include "sim/runner/runner.hpp"

namespace replsim::audit {
namespace {

constexpr std::uint32_t attempts = 24;
constexpr std::size_t most_large_runs = 8;

/// A statement, and rows that are made up to fit it.
class Subject {
 public:
  Subject(Trial own, const Argument& argument)
      : trial(std::move(own)),
        statement(sql::parse(sql::Text::of(trial.runnable.sql), trial.occurrence.circumstances.settings->dialect)),
        outline(*statement, {trial.occurrence.extract, trial.database}),
        row_constraints(row_constraints_of(*statement, outline)),
        maker_(outline, row_constraints, argument, trial.setup, trial.runnable.variables) {}

  /// The dump's own rows come last, so that a witness seldom has users' data in it.
  const TableRows& rows_of(std::uint32_t attempt) {
    const auto [rows, is_new] = rows_.try_emplace(attempt);
    if (is_new && attempt < attempts) rows->second = maker_.make(attempt);
    for (const auto& [name, table] : trial.occurrence.extract.tables) {
      if (is_new && attempt == attempts) rows->second[name] = table.rows;
    }
    return rows->second;
  }

  /// Whether more rows than its LIMIT takes can be run through its joins in good time.
  bool can_fill() const {
    std::size_t tables = 0;
    for (const QueryBlock& block : outline.blocks())
      tables += static_cast<std::size_t>(
          std::ranges::count_if(block.tables, [](const JoinedTable* one) { return one->table != nullptr; }));
    if (!outline.inserted().empty()) --tables;
    return row_constraints.rows <= (tables <= 1 ? 10'001U : tables == 2 ? 1001U : 101U);
  }

  Script script_of(const TableRows& rows, const Perturbation& perturbation, const NondeterminismRisk& risk) const {
    return write_script(trial, {rows, perturbation, risk, row_constraints.depends_on_time});
  }

  const Trial trial;
  const sql::StatementPtr statement;
  const Outline outline;
  const RowConstraints row_constraints;

 private:
  RowMaker maker_;
  std::map<std::uint32_t, TableRows> rows_;
};

Trial with_small_limits(Trial trial) {
  trial.runnable.sql = trial.runnable.with_small_limits;
  return trial;
}

bool diverges(std::string scenario, const NondeterminismRisk& risk) {
  const RunReport report = run_scenario("witness", std::move(scenario));
  return !report.refusal && report.error_count == 0 &&
         std::ranges::any_of(report.findings, [&risk](const Finding& finding) {
           // A perturbation may have dropped the index that a hint names, which says nothing of the risk.
           const bool has_stopped = finding.kind == FindingKind::replication_stopped &&
                                    (risk.kind == NondeterminismRisk::Kind::replica_differs ||
                                     finding.error != static_cast<int>(ErrorCode::no_such_key));
           return finding.is_fault && (finding.kind == FindingKind::divergence || has_stopped);
         });
}

/// It looks with small limits and few rows, and then tries what it finds on the statement as it was logged.
class Search {
 public:
  Search(const Trial& trial, const Argument& argument)
      : argument_(argument), small_(with_small_limits(trial), argument), logged_(trial, argument) {}

  /// Risks that need no perturbation go first, since they would show under any.
  std::optional<Shown> run() {
    std::map<NondeterminismRisk::Kind, const NondeterminismRisk*> risks;
    for (const NondeterminismRisk& risk : argument_.risks) risks.emplace(risk.kind, &risk);
    for (const bool is_forced : {false, true}) {
      large_runs_ = 0;
      for (const auto& [kind, risk] : risks) {
        std::vector<Perturbation> perturbations = perturbations_for(kind, small_.outline, small_.row_constraints);
        std::erase_if(perturbations,
                      [is_forced](const Perturbation& perturbation) { return perturbation.is_forced != is_forced; });
        if (std::optional<Shown> shown = try_all(*risk, perturbations)) return shown;
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<Shown> try_all(const NondeterminismRisk& risk, const std::vector<Perturbation>& perturbations) {
    for (std::uint32_t attempt = 0; attempt <= attempts; ++attempt) {
      for (const Perturbation& perturbation : perturbations) {
        const Script script = small_.script_of(small_.rows_of(attempt), perturbation, risk);
        if (!tried_.insert(script.whole()).second || !diverges(script.whole(), risk)) continue;
        const TableRows* rows = rows_that_show(attempt, perturbation, risk);
        if (rows == nullptr) continue;
        const bool is_dumped = attempt == attempts;
        const Script kept =
            logged_.script_of(is_dumped ? shrunk(*rows, perturbation, risk) : *rows, perturbation, risk);
        return Shown{{kept.whole(), perturbation.rests_on + (is_dumped ? "; its rows are the dump's" : ""),
                      perturbation.is_forced},
                     &risk};
      }
    }
    return std::nullopt;
  }

  /// Null unless the statement as it was logged diverges too: on the same few rows, or on more than its LIMIT takes.
  const TableRows* rows_that_show(std::uint32_t attempt, const Perturbation& perturbation,
                                  const NondeterminismRisk& risk) {
    const auto shows = [&](const TableRows& rows) {
      const Script script = logged_.script_of(rows, perturbation, risk);
      return diverges(script.whole(), risk) && !diverges(script.preparation, risk);
    };
    if (shows(small_.rows_of(attempt))) return &small_.rows_of(attempt);
    if (logged_.row_constraints.rows <= small_.row_constraints.rows || !logged_.can_fill() ||
        ++large_runs_ > most_large_runs)
      return nullptr;
    return shows(logged_.rows_of(attempt)) ? &logged_.rows_of(attempt) : nullptr;
  }

  TableRows shrunk(TableRows rows, const Perturbation& perturbation, const NondeterminismRisk& risk) const {
    for (auto& entry : rows) {
      std::vector<Row>& kept = entry.second;
      for (std::size_t at = kept.size(); at-- > 0;) {
        const std::vector<Row> before = kept;
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(at));
        if (!diverges(logged_.script_of(rows, perturbation, risk).whole(), risk)) kept = before;
      }
    }
    return rows;
  }

  const Argument& argument_;
  Subject small_;
  Subject logged_;
  std::set<std::string> tried_;
  std::size_t large_runs_ = 0;
};

}  // namespace

std::optional<Shown> find_witness(const Trial& trial, const Argument& argument) {
  return Search(trial, argument).run();
}

}  // namespace replsim::audit
