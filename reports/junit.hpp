#pragma once

#include <ostream>

#include "reports/run/report.hpp"

namespace replsim {

/// A fault is a failure, and bad input or an open verdict an error.
struct TestCase {
  std::string_view suite;
  std::string name;
  ExitStatus status = ExitStatus::ok;
  std::string message;
  std::string text;
  bool is_skipped = false;
};

std::vector<TestCase> test_cases_of(std::span<const RunReport> reports);
void write_junit(std::ostream& out, std::span<const TestCase> cases);

}  // namespace replsim
