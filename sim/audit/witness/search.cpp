#include "sim/audit/witness/search.hpp"

#include "model/sql/parse.hpp"
#include "sim/play/runner.hpp"

namespace replsim::audit {
namespace {

constexpr std::uint32_t attempts = 24;

class Search {
 public:
  Search(const Trial& trial, const Argument& argument)
      : trial_(trial),
        argument_(argument),
        statement_(sql::parse(sql::Text::of(trial.runnable.sql), trial.occurrence.circumstances.settings->dialect)),
        outline_(*statement_, {trial.occurrence.extract, trial.database}),
        wishes_(wishes_of(*statement_, outline_)),
        maker_(outline_, wishes_, argument, trial.setup, trial.runnable.variables) {}

  /// Doubts that need no twist go first, since they would show under any.
  std::optional<Shown> run() {
    std::map<Doubt::Kind, const Doubt*> doubts;
    for (const Doubt& doubt : argument_.doubts) doubts.emplace(doubt.kind, &doubt);
    for (const bool is_forced : {false, true}) {
      for (const auto& [kind, doubt] : doubts) {
        std::vector<Twist> twists = twists_for(kind, outline_, wishes_);
        std::erase_if(twists, [is_forced](const Twist& twist) { return twist.is_forced != is_forced; });
        if (std::optional<Shown> shown = try_all(*doubt, twists)) return shown;
      }
    }
    return std::nullopt;
  }

 private:
  /// The dump's own rows come last, so that a witness seldom has users' data in it.
  const TableRows& rows_of(std::uint32_t attempt) {
    if (attempt < rows_.size()) return rows_[attempt];
    if (attempt < attempts) return rows_.emplace_back(maker_.make(attempt));
    TableRows& dumped = rows_.emplace_back();
    for (const auto& [name, table] : trial_.occurrence.extract.tables) dumped[name] = table.rows;
    return dumped;
  }

  Script script_of(const TableRows& rows, const Twist& twist, const Doubt& doubt) const {
    return write_script(trial_, {rows, twist, doubt, wishes_.depends_on_time});
  }

  std::optional<Shown> try_all(const Doubt& doubt, const std::vector<Twist>& twists) {
    for (std::uint32_t attempt = 0; attempt <= attempts; ++attempt) {
      for (const Twist& twist : twists) {
        const Script script = script_of(rows_of(attempt), twist, doubt);
        if (!tried_.insert(script.whole()).second || !diverges(script.whole(), doubt) ||
            diverges(script.preparation, doubt))
          continue;
        const bool is_dumped = attempt == attempts;
        const Script kept = is_dumped ? script_of(shrunk(rows_of(attempt), twist, doubt), twist, doubt) : script;
        return Shown{{kept.whole(), twist.rests_on + (is_dumped ? "; its rows are the dump's" : ""), twist.is_forced},
                     &doubt};
      }
    }
    return std::nullopt;
  }

  TableRows shrunk(TableRows rows, const Twist& twist, const Doubt& doubt) const {
    for (auto& entry : rows) {
      std::vector<Row>& kept = entry.second;
      for (std::size_t at = kept.size(); at-- > 0;) {
        const std::vector<Row> before = kept;
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(at));
        if (!diverges(script_of(rows, twist, doubt).whole(), doubt)) kept = before;
      }
    }
    return rows;
  }

  static bool diverges(std::string scenario, const Doubt& doubt) {
    const RunReport report = run_scenario("witness", std::move(scenario));
    return !report.refusal && report.error_count == 0 &&
           std::ranges::any_of(report.findings, [&doubt](const Finding& finding) {
             // A twist may have dropped the index that a hint names, which says nothing of the doubt.
             const bool has_stopped = finding.kind == FindingKind::replication_stopped &&
                                      (doubt.kind == Doubt::Kind::replica_differs ||
                                       finding.error != static_cast<int>(ErrorCode::no_such_key));
             return finding.is_fault && (finding.kind == FindingKind::divergence || has_stopped);
           });
  }

  const Trial& trial_;
  const Argument& argument_;
  sql::StatementPtr statement_;
  Outline outline_;
  Wishes wishes_;
  RowMaker maker_;
  std::deque<TableRows> rows_;
  std::set<std::string> tried_;
};

}  // namespace

std::optional<Shown> find_witness(const Trial& trial, const Argument& argument) {
  return Search(trial, argument).run();
}

}  // namespace replsim::audit
