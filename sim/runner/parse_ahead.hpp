#pragma once

#include "sim/runner/statement_source.hpp"

namespace replsim {

/// Parses the coming statements of a long script on another core while the earlier ones run. It bets that the dialect
/// stays as it is, so what it gives is the same as parsing in turn would.
class ParseAhead final : public Statements {
 public:
  explicit ParseAhead(const Scenario& scenario);
  ~ParseAhead() override;

  /// Null in a short script, and after a lost bet. Steps are asked for in order.
  sql::StatementPtr statement(StepId step, const sql::Dialect& dialect) override;

 private:
  struct Batch;
  struct Work;
  void fill(Batch& batch) const;

  const Scenario& scenario_;
  std::unique_ptr<Work> work_;
};

}  // namespace replsim
