#pragma once

#include "model/sql/lexer.hpp"
#include "sim/scenario/scenario.hpp"

namespace replsim {

/// Parses the coming statements of a long script on another core while the earlier ones run. It bets that the dialect
/// stays as it is, so what it gives is the same as parsing in turn would.
class ParseAhead {
 public:
  explicit ParseAhead(const Scenario& scenario);
  ParseAhead(const ParseAhead&) = delete;
  ParseAhead& operator=(const ParseAhead&) = delete;
  ~ParseAhead();

  /// Null where the caller must parse it: in a short script, after a lost bet, and to learn of an error. Steps are
  /// asked for in order.
  sql::StatementPtr statement(StepId step, const sql::Dialect& dialect);

 private:
  struct Batch;
  struct Work;
  void fill(Batch& batch) const;

  const Scenario& scenario_;
  std::unique_ptr<Work> work_;
};

}  // namespace replsim
