#pragma once

#include "reports/audit/report.hpp"
#include "sim/commands/audit/schema/schema.hpp"
#include "sim/commands/audit/workload/statement_digest.hpp"

namespace replsim::audit {

/// What fails on another release than the audited one, whatever the format of its log.
class Upgrade {
 public:
  Upgrade(const Schema& schema, const Setup& old_setup, const Setup& new_setup);

  /// A failure, or an unknown, if any run of the digest has one. `now` is its judgement on the audited release.
  std::optional<Judgement> judge(const StatementDigest& digest, const Judgement& now) const;
  /// The statements of the dump that load on the old release only.
  std::vector<TargetProblem> check_schema() const;

 private:
  std::optional<Judgement> judge(const Variant& run) const;
  /// Nothing unless the two releases answer it differently, or one cannot be asked.
  std::optional<Judgement> try_statement(const Variant& run) const;
  std::optional<Judgement> try_patterns(const Variant& run) const;
  std::optional<Judgement> check_names(const Variant& run) const;
  /// For DDL that works on both releases, and means something else on the new one.
  std::optional<Judgement> check_definition(const Variant& run) const;
  std::optional<Judgement> check_group_order(const Variant& run) const;
  /// Whether the error is for a constant that is no date, which the old release notices only when it compares a row.
  bool fails_earlier_only(const Variant& run, const Condition& error) const;
  bool gains(Rule rule) const { return !old_.policy().is_on(rule) && new_.policy().is_on(rule); }

  const Schema& schema_;
  Setup old_;
  Setup new_;
};

/// The settings that its session has on that setup, where a SET that fails leaves them as they were.
SessionSettings settings_accepted_by(const Setup& setup, SessionSettings settings);
/// The lines of the option files that keep the release from starting.
std::vector<TargetProblem> check_option_files(std::span<const std::string> paths, const Policy& release);

}  // namespace replsim::audit
