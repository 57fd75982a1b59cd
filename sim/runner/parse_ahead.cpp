#include "sim/runner/parse_ahead.hpp"

#include "sim/runner/background_thread.hpp"

namespace replsim {
namespace {

constexpr std::size_t steps_parsed_at_once = 4096;
/// A dump's long INSERTs are left to their turn, so that their trees are not all in memory at once.
constexpr std::size_t longest_statement = 4096;

}  // namespace

struct ParseAhead::Batch {
  std::size_t first = 0;
  sql::Dialect dialect;
  std::vector<sql::StatementPtr> statements;
};

struct ParseAhead::Work {
  Batch current;
  Batch next;
  std::size_t current_end = 0;
  BackgroundThread parser;
};

ParseAhead::ParseAhead(const Scenario& scenario)
    : scenario_(scenario), work_(scenario.steps.size() > steps_parsed_at_once ? std::make_unique<Work>() : nullptr) {}

ParseAhead::~ParseAhead() = default;

void ParseAhead::fill(Batch& batch) const {
  batch.statements.resize(
      std::min(steps_parsed_at_once, scenario_.steps.size() - std::min(batch.first, scenario_.steps.size())));
  for (std::size_t at = 0; at < batch.statements.size(); ++at) {
    const auto step = static_cast<StepId>(batch.first + at);
    batch.statements[at] =
        scenario_.steps[step].text.size() > longest_statement ? nullptr : try_parse(scenario_, step, batch.dialect);
  }
}

sql::StatementPtr ParseAhead::statement(StepId step, const sql::Dialect& dialect) {
  if (!work_) return nullptr;
  Work& work = *work_;
  if (step >= work.current_end) {
    work.parser.wait();
    std::swap(work.current, work.next);
    work.current_end = (step / steps_parsed_at_once + 1) * steps_parsed_at_once;
    work.next.first = work.current_end;
    work.next.dialect = dialect;
    work.parser.start([this, &work] { fill(work.next); });
  }
  const Batch& batch = work.current;
  const bool is_ready = batch.dialect == dialect && step - batch.first < batch.statements.size();
  return is_ready ? batch.statements[step - batch.first] : nullptr;
}

}  // namespace replsim
