#include "reports/serve/report.hpp"

#include <algorithm>
#include <ostream>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>

#include "reports/finding_json.hpp"
#include "reports/run/json.hpp"
#include "reports/text_layout.hpp"

namespace replsim {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view("/._-").find(c) != std::string_view::npos;
  };
  return std::ranges::all_of(word, is_plain) ? word
                                             : '\'' + boost::algorithm::replace_all_copy(word, "'", R"('\'')") + '\'';
}

}  // namespace

void write_addresses(std::ostream& out, const FleetAddresses& addresses) {
  std::size_t width = 0;
  for (const FleetAddresses::Server& server : addresses.servers) width = std::max(width, server.name.size());
  for (const FleetAddresses::Server& server : addresses.servers)
    out << printable(fmt::format("{:<{}}  {} --defaults-file={} --port={}\n", server.name, width, server.client,
                                 shell_word(addresses.option_file), server.port));
  out << fmt::format("The host is {} and the user is root. The option file has the password.\n", Served::host);
}

std::string addresses_json(const FleetAddresses& addresses) {
  Json servers = Json::object();
  for (const FleetAddresses::Server& server : addresses.servers)
    servers[server.name] = {{"host", Served::host}, {"port", server.port}};
  return dump(Json{{"user", "root"},
                   {"password", addresses.password},
                   {"servers", servers},
                   {"option_file", addresses.option_file}});
}

std::string option_file_text(const FleetAddresses& addresses) {
  std::string text = fmt::format("[client]\nuser=root\npassword={}\nhost={}\nport={}\n", addresses.password,
                                 Served::host, addresses.servers.front().port);
  for (const FleetAddresses::Server& server : addresses.servers)
    text += fmt::format("\n[client_{}]\nport={}\n", server.name, server.port);
  return text;
}

void write_finding_line(std::ostream& out, const Finding& finding) {
  out << dump(Json{{"finding", finding_json(finding)}}) << '\n';
}

ExitStatus TrialsReport::status() const {
  return harmful > 0 ? ExitStatus::fault : open > 0 || is_interrupted ? ExitStatus::inconclusive : ExitStatus::ok;
}

std::string TrialsReport::verdict() const {
  const std::string all = fmt::format("{} (seed {})", count_of(trials, "trial"), seed);
  if (harmful > 0) return fmt::format("HARM: the command left a fault, or failed, in {} of {}", harmful, all);
  if (is_interrupted) return "OPEN: interrupted after " + all;
  return open > 0 ? fmt::format("OPEN: {} of {} had no verdict", open, all) : "OK: the command did no harm in " + all;
}

void write_report(std::ostream& out, const TrialsReport& report, TerminalStyle style) {
  out << headline(report.verdict(), report.status() == ExitStatus::ok, style) << '\n';
  if (report.harmful + report.open == 0) return;
  if (report.harmful > 0) out << "\nThe simplest starting state in which it did harm:\n";
  for (const std::string& line : report.state) out << "  " << printable(line) << '\n';
  if (!report.run.command_failure.empty())
    out << "\nThe command itself failed: " << printable(report.run.command_failure) << ".\n";
  if (!report.output.empty()) out << "\nWhat the command printed:\n";
  for (const std::string_view line :
       report.output.empty() ? std::vector<std::string_view>{} : split(report.output, '\n'))
    out << "  " << printable(line) << '\n';
  write_report(out << '\n', report.run, style);
}

void write_json(std::ostream& out, const TrialsReport& report) {
  std::ostringstream run;
  write_json(run, report.run);
  std::string head = dump(Json{{"schema", 1},
                               {"status", static_cast<int>(report.status())},
                               {"verdict", report.verdict()},
                               {"trials", report.trials},
                               {"harmful", report.harmful},
                               {"open", report.open},
                               {"seed", report.seed},
                               {"state", report.state},
                               {"output", report.output}});
  head.pop_back();
  out << head << R"(,"run":)" << trim(run.view()) << "}\n";
}

}  // namespace replsim
