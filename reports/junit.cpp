#include "reports/junit.hpp"

#include <sstream>

#include "reports/run/text.hpp"

namespace replsim {
namespace {

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      default: result += c;
    }
  }
  return result;
}

void write_case(std::ostream& out, const TestCase& test) {
  out << fmt::format(R"(  <testcase classname="{}" name="{}")", test.suite, escaped(test.name));
  if (test.status == ExitStatus::ok) {
    out << "/>\n";
    return;
  }
  out << fmt::format(">\n    <{0} message=\"{1}\">{2}</{0}>\n  </testcase>\n",
                     test.is_skipped                    ? "skipped"
                     : test.status == ExitStatus::fault ? "failure"
                                                        : "error",
                     escaped(test.message), escaped(test.text));
}

}  // namespace

std::vector<TestCase> test_cases_of(std::span<const RunReport> reports) {
  std::vector<TestCase> cases;
  for (const RunReport& report : reports) {
    std::ostringstream text;
    report.refusal ? write_diagnostic(text, *report.refusal, {}) : write_report(text, report, {});
    cases.push_back({"replsim.run", report.file, report.status(), report.verdict(), text.str(), report.is_skipped()});
  }
  return cases;
}

void write_junit(std::ostream& out, std::span<const TestCase> cases) {
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << fmt::format("<testsuite name=\"replsim\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n", cases.size(),
                     std::ranges::count(cases, ExitStatus::fault, &TestCase::status),
                     std::ranges::count_if(cases, [](const TestCase& test) {
                       return test.status > ExitStatus::fault && !test.is_skipped;
                     }));
  for (const TestCase& test : cases) write_case(out, test);
  out << "</testsuite>\n";
}

}  // namespace replsim
