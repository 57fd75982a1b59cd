#include "sim/audit/witness/search.hpp"

#include "model/sql/parse.hpp"
#include "sim/play/runner.hpp"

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
        wishes(wishes_of(*statement, outline)),
        maker_(outline, wishes, argument, trial.setup, trial.runnable.variables) {}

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
    return wishes.rows <= (tables <= 1 ? 10'001U : tables == 2 ? 1001U : 101U);
  }

  Script script_of(const TableRows& rows, const Twist& twist, const Doubt& doubt) const {
    return write_script(trial, {rows, twist, doubt, wishes.depends_on_time});
  }

  const Trial trial;
  const sql::StatementPtr statement;
  const Outline outline;
  const Wishes wishes;

 private:
  RowMaker maker_;
  std::map<std::uint32_t, TableRows> rows_;
};

Trial with_small_limits(Trial trial) {
  trial.runnable.sql = trial.runnable.with_small_limits;
  return trial;
}

bool diverges(std::string scenario, const Doubt& doubt) {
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

/// It looks with small limits and few rows, and then tries what it finds on the statement as it was logged.
class Search {
 public:
  Search(const Trial& trial, const Argument& argument)
      : argument_(argument), small_(with_small_limits(trial), argument), logged_(trial, argument) {}

  /// Doubts that need no twist go first, since they would show under any.
  std::optional<Shown> run() {
    std::map<Doubt::Kind, const Doubt*> doubts;
    for (const Doubt& doubt : argument_.doubts) doubts.emplace(doubt.kind, &doubt);
    for (const bool is_forced : {false, true}) {
      large_runs_ = 0;
      for (const auto& [kind, doubt] : doubts) {
        std::vector<Twist> twists = twists_for(kind, small_.outline, small_.wishes);
        std::erase_if(twists, [is_forced](const Twist& twist) { return twist.is_forced != is_forced; });
        if (std::optional<Shown> shown = try_all(*doubt, twists)) return shown;
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<Shown> try_all(const Doubt& doubt, const std::vector<Twist>& twists) {
    for (std::uint32_t attempt = 0; attempt <= attempts; ++attempt) {
      for (const Twist& twist : twists) {
        const Script script = small_.script_of(small_.rows_of(attempt), twist, doubt);
        if (!tried_.insert(script.whole()).second || !diverges(script.whole(), doubt)) continue;
        const TableRows* rows = rows_that_show(attempt, twist, doubt);
        if (rows == nullptr) continue;
        const bool is_dumped = attempt == attempts;
        const Script kept = logged_.script_of(is_dumped ? shrunk(*rows, twist, doubt) : *rows, twist, doubt);
        return Shown{{kept.whole(), twist.rests_on + (is_dumped ? "; its rows are the dump's" : ""), twist.is_forced},
                     &doubt};
      }
    }
    return std::nullopt;
  }

  /// Null unless the statement as it was logged diverges too: on the same few rows, or on more than its LIMIT takes.
  const TableRows* rows_that_show(std::uint32_t attempt, const Twist& twist, const Doubt& doubt) {
    const auto shows = [&](const TableRows& rows) {
      const Script script = logged_.script_of(rows, twist, doubt);
      return diverges(script.whole(), doubt) && !diverges(script.preparation, doubt);
    };
    if (shows(small_.rows_of(attempt))) return &small_.rows_of(attempt);
    if (logged_.wishes.rows <= small_.wishes.rows || !logged_.can_fill() || ++large_runs_ > most_large_runs)
      return nullptr;
    return shows(logged_.rows_of(attempt)) ? &logged_.rows_of(attempt) : nullptr;
  }

  TableRows shrunk(TableRows rows, const Twist& twist, const Doubt& doubt) const {
    for (auto& entry : rows) {
      std::vector<Row>& kept = entry.second;
      for (std::size_t at = kept.size(); at-- > 0;) {
        const std::vector<Row> before = kept;
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(at));
        if (!diverges(logged_.script_of(rows, twist, doubt).whole(), doubt)) kept = before;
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
