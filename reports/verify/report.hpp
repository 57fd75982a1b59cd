#pragma once

#include "reports/run/report.hpp"
#include "reports/text_layout.hpp"

/// How the model fared against real servers.
namespace replsim {

struct Discrepancy {
  std::string kind;  // as in "error" or "binlog"
  std::string place;
  std::string real;
  std::string model;

  bool operator==(const Discrepancy&) const = default;
};

struct Comparison {
  std::vector<Discrepancy> discrepancies;
  /// They differ on a loop, on which servers hold the same rows, or on which threads stop.
  bool is_wrong_verdict = false;
  std::vector<Discrepancy> lengths;  // of the groups whose events have other sizes, which moves later positions
};

struct Verification {
  enum class Result : std::uint8_t {
    agrees,
    differs,
    races,       // real servers differed from the model once, and not in the same way again
    refused,     // by the model, or because real servers cannot act it out
    unfinished,  // real servers did not get through it
  };

  std::string name;
  Result result = Result::agrees;
  std::string versions;
  std::string verdict;  // the model's
  Comparison comparison;
  std::optional<Diagnostic> trouble;
  std::string scenario;  // of a generated case, which has no file

  ExitStatus status() const;
};

void write_verification(std::ostream& out, const Verification& verification, TerminalStyle style);
/// One line of JSON.
void write_verification_json(std::ostream& out, const Verification& verification);

/// Of many scenarios.
class VerificationTally {
 public:
  void add(const Verification& verification);
  void write(std::ostream& out) const;

 private:
  std::array<std::size_t, 5> counts_{};
  std::size_t wrong_verdicts_ = 0;
  std::size_t other_lengths_ = 0;
};

}  // namespace replsim
