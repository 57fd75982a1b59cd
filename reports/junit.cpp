#include "reports/junit.hpp"

#include <sstream>

#include "reports/terminal.hpp"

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

void write_case(std::ostream& out, const RunReport& report) {
  out << fmt::format(R"(  <testcase classname="replsim.run" name="{}")", escaped(report.file));
  if (report.status() == ExitStatus::ok) {
    out << "/>\n";
    return;
  }
  std::ostringstream text;
  if (report.refusal) {
    write_diagnostic(text, *report.refusal, {});
  } else {
    write_report(text, report, {});
  }
  out << fmt::format(">\n    <{0} message=\"{1}\">{2}</{0}>\n  </testcase>\n", report.refusal ? "error" : "failure",
                     escaped(report.verdict()), escaped(text.str()));
}

}  // namespace

void write_junit(std::ostream& out, std::span<const RunReport> reports) {
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << fmt::format("<testsuite name=\"replsim\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n", reports.size(),
                     std::ranges::count(reports, ExitStatus::fault, &RunReport::status),
                     std::ranges::count(reports, ExitStatus::bad_input, &RunReport::status));
  for (const RunReport& report : reports) write_case(out, report);
  out << "</testsuite>\n";
}

}  // namespace replsim
