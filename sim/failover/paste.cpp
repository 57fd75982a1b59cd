#include "sim/failover/paste.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "model/value/collation.hpp"
#include "sim/failover/labels.hpp"
#include "sim/scenario/sources.hpp"

namespace replsim {
namespace {

bool is_name(std::string_view text) {
  if (lower(text).starts_with(position_query)) return text.ends_with(')');
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '@' || c == '.';
  });
}

/// Whether it is one that can be recognised with no heading above it.
bool is_variable(std::string_view text) {
  const std::string name = field_name(text);
  return is_name(text) && (name.starts_with("gtid_") ||
                           is_one_of(name, {"server_id", "server_uuid", "version", "log_bin", "log_replica_updates",
                                            "binlog_format", "read_only", "hostname", "port"}));
}

bool is_query_column(std::string_view text) { return is_name(text) && (text.starts_with("@@") || text.ends_with(')')); }

/// Without the spaces that indent it, or the marks of a quoted mail. A tab that opens it is an empty cell.
std::string_view unindented(std::string_view line) {
  while (line.starts_with(' ') || line.starts_with("> ") || line == ">") line.remove_prefix(1);
  return line;
}

std::string cell_value(std::string_view cell) {
  for (const std::string_view note : {" #", "\t#", " <-"}) cell = cell.substr(0, cell.find(note));
  return std::string(trim(cell));
}

std::string batch_value(std::string_view cell) {
  return cell_value(boost::replace_all_copy(std::string(cell), "\\n", "\n"));
}

bool is_border(std::string_view line) {
  return line.starts_with("+-") && line.find_first_not_of("+-") == std::string_view::npos;
}

std::optional<std::int64_t> row_number(std::string_view line) {
  const std::size_t end = lower(line).find(". row");
  if (!line.starts_with('*') || end == std::string_view::npos) return std::nullopt;
  const std::size_t start = line.find_first_not_of("* ");
  return parse_integer(line.substr(start, end - start));
}

/// A cell may have a bar in it, so it is taken to end where its border says, if a bar is there.
std::vector<std::string> box_cells(std::string_view row, std::span<const std::string_view> borders) {
  std::vector<std::string> cells;
  row.remove_prefix(1);
  for (const std::string_view border : borders) {
    std::size_t end = character_offset(row, border.size(), Charset::utf8mb4);
    if (end >= row.size() || row[end] != '|') end = row.find('|');
    if (end == std::string_view::npos) break;
    cells.emplace_back(trim(row.substr(0, end)));
    row.remove_prefix(end + 1);
  }
  return cells;
}

class PasteReader {
 public:
  PasteReader(const std::string& file, std::string_view text) : file_(file), lines_(split(text, '\n')) {}

  std::vector<QueryResult> read() && {
    while (has_line()) {
      const std::vector<std::string_view> cells = tab_cells();
      if (row_number(line()) || (vertical_name() && opens_vertical(*vertical_name()))) {
        read_vertical();
      } else if (is_border(line())) {
        read_box();
      } else if (is_tab_header(cells)) {
        read_tabs(cells);
      } else if (is_variable(cells.front()) && cells.size() <= 2) {
        begin_result().rows.push_back(
            {{{field_name(cells.front()), cells.size() == 2 ? batch_value(cells.back()) : "", number()}}});
        ++at_;
        continue_list(results_.back().rows.back().fields.back());
      } else {
        read_noise();
      }
    }
    std::erase_if(results_, [](const QueryResult& result) { return result.rows.empty(); });
    return std::move(results_);
  }

 private:
  /// Passes blank lines.
  bool has_line() {
    while (at_ < lines_.size() && line().empty()) ++at_;
    return at_ < lines_.size();
  }
  std::string_view line() const { return trim(unindented(lines_[at_])); }
  std::uint32_t number() const { return static_cast<std::uint32_t>(at_ + 1); }
  std::vector<std::string_view> tab_cells() const { return split(trim_trailing_spaces(unindented(lines_[at_])), '\t'); }

  [[noreturn]] void cut_short(std::string_view what, std::uint32_t where) const {
    throw PlacedRefusal(Refusal(fmt::format("this {} is cut short", what), {}, copy_it_all), {file_, where});
  }

  QueryResult& begin_result() { return results_.emplace_back(std::exchange(coming_, {})); }

  void read_noise() {
    constexpr std::string_view greeting = "server version: ";
    if (lower(line()).starts_with(greeting)) coming_.banner = line().substr(greeting.size());
    if (std::string label = label_in(line()); !label.empty()) coming_.label = std::move(label);
    ++at_;
  }

  /// A server breaks a GTID set after each comma.
  void continue_list(Field& field) {
    while (field.value.ends_with(',') && has_line() && is_hex_digit(line().front()) && !vertical_name()) {
      field.value += cell_value(line());
      ++at_;
    }
  }

  std::optional<std::string_view> vertical_name() const {
    const std::string_view text = line();
    const std::size_t colon = text.ends_with(':') ? std::min(text.find(": "), text.size() - 1) : text.find(": ");
    if (colon == std::string_view::npos || !is_name(text.substr(0, colon))) return std::nullopt;
    return text.substr(0, colon);
  }

  /// Whether the field can be the first of a result whose row of stars was not copied.
  static bool opens_vertical(std::string_view written) {
    const std::string name = field_name(written);
    return is_query_column(written) || is_variable(written) || name.ends_with("_gtid_set") ||
           is_one_of(name,
                     {"connection_name", "replica_io_state", "source_host", "source_log_file", "replica_io_running",
                      "source_server_id", "source_uuid", "file", "variable_name", "log_name"});
  }

  void read_vertical() {
    if (row_number(line()).value_or(1) == 1 || results_.empty()) begin_result();
    if (row_number(line())) ++at_;
    ResultRow row;
    while (has_line() && !row_number(line()) && !is_border(line()) && !is_tab_header(tab_cells())) {
      const std::optional<std::string_view> written = vertical_name();
      // What follows the first line of an error is the rest of its statement.
      const bool is_in_error = !row.fields.empty() && row.fields.back().name.ends_with("_error");
      if (!written && !is_in_error && line().find_first_not_of(".[] ") != std::string_view::npos) break;
      if (written && !is_in_error && (ends_row(row, field_name(*written)) || !label_in(line()).empty())) break;
      if (written)
        row.fields.push_back({field_name(*written), cell_value(line().substr(written->size() + 1)), number()});
      ++at_;
      if (written) continue_list(row.fields.back());
    }
    if (row.fields.empty()) cut_short("row", static_cast<std::uint32_t>(at_));
    results_.back().rows.push_back(std::move(row));
  }

  static bool ends_row(const ResultRow& row, const std::string& name) {
    return row.find(name) != nullptr || (name == "file" && !row.fields.empty());
  }

  std::vector<std::string> read_box_row(std::span<const std::string_view> borders) {
    constexpr std::size_t most_lines = 10'000;
    const std::uint32_t first = number();
    std::string text(line());
    for (++at_;; ++at_) {
      if (text.ends_with('|')) {
        if (std::vector<std::string> cells = box_cells(text, borders); cells.size() == borders.size()) return cells;
      }
      if (!has_line() || is_border(line()) || number() - first > most_lines) cut_short("row of a table", first);
      text.append("\n").append(line());
    }
  }

  void read_box() {
    const std::vector<std::string_view> borders = split(line().substr(1, line().size() - 2), '+');
    const std::uint32_t first = number();
    ++at_;
    if (!has_line()) cut_short("table", first);
    if (!line().starts_with('|')) return;
    const std::vector<std::string> names = read_box_row(borders);
    if (!has_line() || !is_border(line())) cut_short("table", first);
    std::vector<ResultRow>& rows = begin_result().rows;
    for (++at_; has_line() && line().starts_with('|');) {
      const std::uint32_t own = number();
      add_box_row(rows, record_of(names, read_box_row(borders), own));
    }
    if (!has_line() || !is_border(line())) cut_short("table", first);
    ++at_;
  }

  /// Some clients put the rest of a GTID set in rows of its own.
  static void add_box_row(std::vector<ResultRow>& rows, ResultRow row) {
    bool continues = false;
    for (std::size_t at = 0; !rows.empty() && row.fields.front().value.empty() && at < row.fields.size(); ++at) {
      std::string& earlier = rows.back().fields[at].value;
      continues |= earlier.ends_with(',');
      if (earlier.ends_with(',')) earlier += row.fields[at].value;
    }
    if (!continues) rows.push_back(std::move(row));
  }

  static ResultRow record_of(std::span<const std::string> names, std::vector<std::string> cells, std::uint32_t where) {
    ResultRow row;
    cells.resize(names.size());
    for (std::size_t at = 0; at < names.size(); ++at)
      row.fields.push_back({field_name(names[at]), std::move(cells[at]), where});
    return row;
  }

  static bool is_tab_header(std::span<const std::string_view> cells) {
    if (!std::ranges::all_of(cells, is_name)) return false;
    return is_query_column(cells.front()) || cells.size() > 2 ||
           (cells.size() == 2 &&
            (is_one_of(cells.front(), {"variable_name", "log_name"}) || is_variable(cells.back())));
  }

  /// An editor may have taken the tabs off its end, so only the end of the file shows that a row is cut short.
  std::vector<std::string> read_tab_row(std::size_t width) {
    const std::uint32_t first = number();
    std::string text(unindented(lines_[at_++]));
    for (; trim(text).ends_with(',') && has_line() && is_hex_digit(line().front()); ++at_)
      text += unindented(lines_[at_]);
    std::vector<std::string> cells;
    for (const std::string_view cell : split(text, '\t')) cells.push_back(batch_value(cell));
    if (cells.size() < width && at_ == lines_.size()) cut_short("row", first);
    return cells;
  }

  void read_tabs(std::span<const std::string_view> header) {
    const std::vector<std::string> names(header.begin(), header.end());
    const bool is_one_row =
        is_query_column(header.front()) || is_variable(header.front()) || same_word(header.front(), "file");
    const std::uint32_t first = number();
    std::vector<ResultRow>& rows = begin_result().rows;
    const auto is_row = [&] {
      const std::vector<std::string_view> cells = tab_cells();
      if (is_tab_header(cells)) return false;
      return cells.size() > 1 || (is_one_row ? line().find(' ') == std::string_view::npos : is_variable(cells.front()));
    };
    for (++at_; (rows.empty() || !is_one_row) && has_line() && is_row();) {
      const std::uint32_t own = number();
      rows.push_back(record_of(names, read_tab_row(names.size()), own));
    }
    // A row of empty values is a blank line.
    if (rows.empty() && is_query_column(header.front()) && first + 1 < lines_.size() && trim(lines_[first]).empty())
      rows.push_back(record_of(names, {}, first + 1));
    if (rows.empty() && !has_line()) cut_short("result", first);
  }

  const std::string& file_;
  std::vector<std::string_view> lines_;
  std::size_t at_ = 0;
  QueryResult coming_;
  std::vector<QueryResult> results_;
};

}  // namespace

const Field* ResultRow::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

std::string field_name(std::string_view written) {
  std::string name = lower(written);
  if (name.starts_with(position_query))
    return std::string(position_query).append(written.substr(position_query.size()));
  for (const std::string_view prefix : {"@@", "global.", "session."}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  boost::replace_first(name, "master", "source");
  boost::replace_first(name, "slave", "replica");
  return name;
}

std::vector<QueryResult> read_paste(const std::string& file, std::string_view text) {
  return PasteReader(file, text).read();
}

}  // namespace replsim
