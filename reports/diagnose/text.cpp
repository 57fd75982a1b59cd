#include <ostream>

#include "reports/diagnose/report.hpp"

namespace replsim {
namespace {

constexpr std::string_view row_indent = "           ";

/// A row that is there in both states is shown by its key and the cells that differ.
std::string row_text(const RowPair& row, const RowPair::Cells& cells) {
  constexpr std::size_t longest_cell = 80;
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < row.columns.size(); ++at) {
    const bool is_same = row.first && row.second && (*row.first)[at] == (*row.second)[at];
    if (row.is_key[at] || (!is_same && (cells[at] != "?" || (row.first && row.second))))
      parts.push_back(fmt::format("{}={}", row.columns[at], one_line(cells[at], longest_cell)));
  }
  return join(parts, ", ");
}

void write_row_pairs(std::ostream& out, const ReportSection::Entry& entry) {
  const std::string indent(row_indent);
  const std::string* table = nullptr;
  for (const RowPair& row : entry.rows.shown) {
    if (table == nullptr || *table != row.table) out << printable(fmt::format("         {}\n", row.table));
    table = &row.table;
    for (const auto& [side, cells] : {std::pair{entry.sides[0], &row.first}, {entry.sides[1], &row.second}})
      write_wrapped(out, indent + padded(std::string(side), 7), indent + padded("", 7),
                    printable(*cells ? row_text(row, **cells) : "no such row"));
  }
  if (entry.rows.more > 0) out << indent << "and " << count_of(entry.rows.more, "more row") << '\n';
}

}  // namespace

void write_incident(std::ostream& out, const IncidentReport& report, TerminalStyle style) {
  out << headline(printable(report.verdict()), report.status() == ExitStatus::ok, style) << '\n';
  for (const ReportSection& section : sections_of(report)) {
    out << '\n' << printable(section.title) << '\n';
    for (const ReportSection::Entry& entry : section.entries) {
      write_field(out, entry.label, entry.text);
      write_row_pairs(out, entry);
      for (const std::string& statement : entry.statements) out << row_indent << printable(statement) << ";\n";
    }
  }
}

}  // namespace replsim
