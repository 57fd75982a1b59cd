#include "reports/run/text.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/color.h>

#include "model/base/text.hpp"
#include "reports/difference_excerpt.hpp"

namespace replsim {
namespace {

constexpr std::size_t most_warnings = 5;

std::string heading_for(const std::string& label) {
  const std::size_t capitals = label.starts_with("gtid") ? 4 : 1;
  return upper(label.substr(0, capitals)) + label.substr(capitals);
}

/// One server's half of the table, a line for each row, all of one width.
std::vector<std::string> half_of_table(const Difference& difference, const std::string& server,
                                       std::optional<Difference::Cells> Difference::Pair::*side) {
  constexpr std::size_t widest_cell = 44;
  std::vector<std::string> lines(difference.pairs.size() + 1);
  const auto align = [&lines](std::size_t gap) {
    const std::size_t width =
        width_of(std::ranges::max(lines, {}, [](const std::string& line) { return width_of(line); }));
    for (std::string& line : lines) line = padded(line, width + gap);
  };
  for (std::size_t column = 0; column < difference.columns.size(); ++column) {
    lines[0] += one_line(difference.columns[column], widest_cell);
    for (std::size_t at = 0; at < difference.pairs.size(); ++at) {
      if (const auto& cells = difference.pairs[at].*side)
        lines[at + 1] += one_line((*cells)[column].value_or("NULL"), widest_cell);
    }
    align(2);
  }
  for (std::size_t at = 0; at < difference.pairs.size(); ++at) {
    if (!(difference.pairs[at].*side)) lines[at + 1] = "(none)  ";
  }
  lines.insert(lines.begin(), "on " + server + "  ");
  align(0);
  return lines;
}

class Writer {
 public:
  Writer(std::ostream& out, const RunReport& report, TerminalStyle style) : out_(out), report_(report), style_(style) {}

  void write() {
    const bool ok = report_.status() == ExitStatus::ok;
    if (style_.names_file) out_ << printable(report_.file) << ": ";
    out_ << headline(printable(report_.verdict()), ok && report_.failures().empty(), style_) << '\n';
    if (ok && style_.names_file) return write_errors_and_notes();
    if (report_.test) write_test(*report_.test);
    for (const Check& check : report_.checks) {
      if (check.failure.empty() || report_.test) continue;
      out_ << '\n'
           << paint("failed", fg(fmt::terminal_color::red)) << ' ' << where(check.place) << ": "
           << one_line(trim(check.place.text), page_width) << '\n';
      field("", check.failure);
    }
    for (const Finding& finding : report_.findings) {
      if (finding.is_fault) write_fault(finding);
    }
    write_remarks();
  }

  void write_fault(const Finding& finding) {
    const auto colour = finding.expected ? fmt::terminal_color::cyan : fmt::terminal_color::red;
    out_ << '\n'
         << paint(fmt::format("{}{}", finding.expected ? "expected " : "", name_of(finding.kind)), fg(colour)) << ": "
         << printable(finding.summary) << '\n';
    if (finding.difference) write_difference(*finding.difference, finding.servers);
    if (finding.place)
      out_ << "  Where  " << where(*finding.place) << ": " << one_line(trim(finding.place->text), page_width - 20)
           << '\n';
    if (!finding.event.empty()) out_ << "  Event  " << one_line(finding.event, page_width - 10) << '\n';
    for (const auto& [label, text] : finding.details) field(heading_for(label), text);
    field("Why", fmt::format("{} [{}]", finding.cause.why, finding.cause.rule));
    field("Fix", finding.cause.fix);
  }

 private:
  std::string paint(const std::string& text, fmt::text_style style) const {
    return style_.colour ? fmt::format(style, "{}", text) : text;
  }

  std::string where(const Place& place) const {
    if (place.line == 0) return printable(place.file);
    return place.file == report_.file ? fmt::format("line {}", place.line)
                                      : fmt::format("{} line {}", printable(place.file), place.line);
  }

  /// Without a .result, only the user can judge the output.
  void write_test(const TestSummary& test) {
    for (const Check& check : report_.checks) {
      if (!check.place.text.empty()) out_ << "  " << one_line(check.place.text, page_width) << '\n';
    }
    if (!report_.checks.empty() && !test.passed.empty())
      remark("note", std::nullopt, "it passed in " + join(test.passed, ", "));
    if (!test.result_file.empty()) {
      remark("note", std::nullopt,
             fmt::format("not compared with {}: the order of rows, the text of errors, and most warnings",
                         test.result_file));
      for (const std::string& what : test.not_compared) remark("note", std::nullopt, "not compared either: " + what);
    } else if (!test.output.empty() && report_.checks.empty()) {
      out_ << fmt::format("\nThere is no .result to compare. The output{} was:\n",
                          test.combination.empty() ? "" : " in " + test.combination);
      for (const std::string_view line : split(trim(test.output), '\n'))
        out_ << "  " << printable(boost::algorithm::replace_all_copy(std::string(line), "\t", " | ")) << '\n';
    }
  }

  void field(std::string_view label, std::string_view text) { write_field(out_, label, text); }

  void write_difference(const Difference& whole, std::span<const std::string> servers) {
    const auto [difference, columns_left_out] = excerpt_of(whole, {.columns = 4, .lead = 12});
    const std::vector<std::string> left = half_of_table(difference, servers[0], &Difference::Pair::source);
    const std::vector<std::string> right = half_of_table(difference, servers[1], &Difference::Pair::replica);
    out_ << '\n';
    for (std::size_t at = 0; at < left.size(); ++at) {
      if (at == 1 && difference.columns.front().empty()) continue;
      const std::string line = fmt::format("    {}|  {}", left[at], trim_trailing_spaces(right[at]));
      out_ << (at < 2 ? paint(line, fmt::emphasis::bold) : line) << '\n';
    }
    if (difference.total > difference.pairs.size())
      out_ << fmt::format("    ... and {} more\n", difference.total - difference.pairs.size());
    if (columns_left_out > 0)
      out_ << fmt::format("    ... and they differ in {}\n", count_of(columns_left_out, "more column"));
    out_ << '\n';
  }

  void remark(std::string_view label, const std::optional<Place>& place, std::string_view text) {
    if (!std::exchange(has_remarks_, true) && !style_.names_file) out_ << '\n';
    out_ << paint(std::string(label), fg(fmt::terminal_color::yellow)) << ": "
         << (place && place->line != 0 ? where(*place) + ": " : "") << one_line(text, 2 * page_width) << '\n';
  }

  void write_remarks() {
    std::size_t warnings = 0;
    for (const Finding& finding : report_.findings) {
      const bool is_explained = std::ranges::any_of(report_.findings, [&finding](const Finding& fault) {
        return fault.is_fault && fault.place && finding.place && fault.place->line == finding.place->line &&
               fault.place->file == finding.place->file;
      });
      if (!finding.is_fault && !finding.expected && !is_explained && ++warnings <= most_warnings)
        remark(finding.kind == FindingKind::filtered ? "note" : "warning", finding.place, finding.summary);
    }
    if (warnings > most_warnings)
      remark("warning", std::nullopt, fmt::format("and {} more; --json lists them", warnings - most_warnings));
    write_errors_and_notes();
  }

  void write_errors_and_notes() {
    for (const StatementError& error : report_.errors) remark("error", error.place, error.text());
    if (report_.error_count > report_.errors.size())
      remark("error", std::nullopt,
             fmt::format("and {} more; --json lists them", report_.error_count - report_.errors.size()));
    for (const Remark& note : report_.notes) remark("note", note.place, note.text);
  }

  std::ostream& out_;
  const RunReport& report_;
  TerminalStyle style_;
  bool has_remarks_ = false;
};

}  // namespace

void write_report(std::ostream& out, const RunReport& report, TerminalStyle style) {
  Writer(out, report, style).write();
}

void write_fault(std::ostream& out, const Finding& finding, const std::string& file, TerminalStyle style) {
  Writer(out, {.file = file}, style).write_fault(finding);
}

void write_diagnostic(std::ostream& out, const Diagnostic& diagnostic, TerminalStyle style) {
  const Place& place = diagnostic.place;
  const std::string position = place.line == 0     ? ""
                               : place.column == 0 ? fmt::format(":{}", place.line)
                                                   : fmt::format(":{}:{}", place.line, place.column);
  const std::string message = printable(diagnostic.message);
  out << printable(place.file) << position << ": "
      << (style.colour ? fmt::format(fmt::emphasis::bold | fg(fmt::terminal_color::red), "{}", message) : message)
      << '\n';
  if (place.line != 0 && place.column != 0) {
    // A dump's line can be megabytes long, so only the part around the column is shown.
    const std::size_t skipped = place.column > page_width ? place.column - page_width / 2 : 0;
    const std::string_view rest =
        std::string_view(place.text).substr(character_offset(place.text, skipped, Charset::utf8mb4));
    const std::size_t caret =
        width_of(printable(rest.substr(0, character_offset(rest, place.column - 1 - skipped, Charset::utf8mb4))));
    out << "  " << one_line(rest, page_width + page_width / 2) << "\n  " << std::string(caret, ' ') << "^\n";
  }
  if (!diagnostic.hint.empty()) out << "  " << printable(diagnostic.hint) << '\n';
}

}  // namespace replsim
