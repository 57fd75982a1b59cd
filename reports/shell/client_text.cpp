#include "reports/shell/client_text.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

std::string cell_text(const Value& value) { return value.is_null() ? "NULL" : printable(value.to_string()); }

bool is_number(const Value& value) {
  using enum Value::Kind;
  return value.kind() == integer || value.kind() == decimal || value.kind() == real;
}

std::string right_aligned(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, width_of(text)), ' ') + text;
}

void write_box(std::ostream& out, const ResultSet& result) {
  std::vector<std::size_t> widths(result.columns.size());
  std::vector<bool> is_numeric(result.columns.size());
  std::string rule = "+";
  for (std::size_t at = 0; at < widths.size(); ++at) {
    widths[at] = width_of(printable(result.columns[at]));
    for (const Row& row : result.rows) {
      widths[at] = std::max(widths[at], width_of(cell_text(row[at])));
      is_numeric[at] = is_numeric[at] || is_number(row[at]);
    }
    rule.append(widths[at] + 2, '-').push_back('+');
  }
  out << rule << "\n|";
  for (std::size_t at = 0; at < widths.size(); ++at)
    out << ' ' << padded(printable(result.columns[at]), widths[at]) << " |";
  out << '\n' << rule << '\n';
  for (const Row& row : result.rows) {
    out << '|';
    for (std::size_t at = 0; at < widths.size(); ++at)
      out << ' ' << (is_numeric[at] ? right_aligned : padded)(cell_text(row[at]), widths[at]) << " |";
    out << '\n';
  }
  out << rule << '\n';
}

void write_vertically(std::ostream& out, const ResultSet& result) {
  std::size_t width = 0;
  for (const std::string& column : result.columns) width = std::max(width, width_of(printable(column)));
  for (std::size_t number = 0; number < result.rows.size(); ++number) {
    out << fmt::format("{0:*<27} {1}. row {0:*<27}\n", "", number + 1);
    for (std::size_t at = 0; at < result.columns.size(); ++at)
      out << right_aligned(printable(result.columns[at]), width) << ": " << cell_text(result.rows[number][at]) << '\n';
  }
}

void write_line(std::ostream& out, std::size_t indent, std::string_view text) {
  out << std::string(indent, ' ') << one_line(text, 2 * page_width) << '\n';
}

template <typename Item>
void write_more(std::ostream& out, std::size_t indent, const Few<Item>& few) {
  if (few.more > 0) write_line(out, indent, fmt::format("... and {} more", few.more));
}

void write_events(std::ostream& out, std::size_t indent, const Few<EventSnapshot>& events) {
  for (const EventSnapshot& event : events.shown) {
    std::vector<std::string> rules(event.rulings.size());
    std::ranges::transform(event.rulings, rules.begin(), &Ruling::rule);
    write_line(out, indent,
               one_line(event.text, page_width) + (rules.empty() ? "" : fmt::format("  [{}]", join(rules, "; "))));
    for (const std::string& row : event.rows.shown) write_line(out, indent + 2, row);
    write_more(out, indent + 2, event.rows);
  }
  write_more(out, indent, events);
}

void write_connection(std::ostream& out, const ConnectionSnapshot& connection) {
  write_line(out, 2, fmt::format("connection {}: {}", connection.name, connection.state));
  for (const auto& [label, cache] : {std::pair{"transaction cache", &connection.transaction_cache},
                                     std::pair{"statement cache", &connection.statement_cache}}) {
    if (!cache->shown.empty()) write_line(out, 4, label);
    write_events(out, 6, *cache);
  }
  for (const auto& [label, list] :
       {std::pair{"holds", &connection.locks}, std::pair{"has the temporary table", &connection.temporary_tables}}) {
    for (const std::string& item : list->shown) write_line(out, 4, fmt::format("{} {}", label, item));
    write_more(out, 4, *list);
  }
}

}  // namespace

void write_answer(std::ostream& out, const Outcome& outcome, bool is_vertical) {
  const std::shared_ptr<const ResultSet>& result = outcome.result.rows;
  if (outcome.error.code == ErrorCode::none && result && !result->rows.empty())
    is_vertical ? write_vertically(out, *result) : write_box(out, *result);
  out << printable(summary_of(outcome)) << '\n';
  for (const Condition& warning : outcome.warnings)
    write_wrapped(out, fmt::format("Warning {}:", warning.number()), " ", printable(warning.message));
}

void write_status(std::ostream& out, const ServerSnapshot& server) {
  write_line(out, 0,
             fmt::format("{}: {}, {}{}", server.name, server.release, server.settings,
                         server.is_running ? "" : ", not running"));
  for (const LinkSnapshot& link : server.links)
    write_line(out, 2, fmt::format("follows {} ({}): {}", link.source, link.channel, link.text));
  for (const auto& [name, value] : server.gtids) write_line(out, 2, fmt::format("{}: {}", name, value));
  for (const ConnectionSnapshot& connection : server.connections.shown) write_connection(out, connection);
  write_more(out, 2, server.connections);
}

void write_log(std::ostream& out, const Few<GroupSnapshot>& log) {
  if (log.shown.empty()) out << "The log is empty.\n";
  if (log.more > 0) out << fmt::format("... {} before these; .binlog has all\n", count_of(log.more, "group"));
  for (const GroupSnapshot& group : log.shown) {
    write_line(out, 0, fmt::format("{}{}server_id {}", group.gtid, group.gtid.empty() ? "" : ", ", group.server_id));
    write_events(out, 2, group.events);
  }
}

void write_decisions(std::ostream& out, const Few<Decision>& decisions) {
  if (decisions.shown.empty()) out << "The last step logged nothing.\n";
  for (const Decision& decision : decisions.shown) {
    write_line(out, 0, fmt::format("{}: {}", decision.server, decision.subject));
    for (const Ruling& ruling : decision.rulings)
      write_wrapped(out, " ", "   ", printable(fmt::format("{} [{}]", ruling.why, ruling.rule)));
  }
  write_more(out, 0, decisions);
}

}  // namespace replsim
