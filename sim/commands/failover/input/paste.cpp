#include "sim/commands/failover/input/paste.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "model/value/collation.hpp"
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

/// What Markdown puts under the header of a table.
bool is_header_rule(std::string_view line) {
  return line.starts_with('|') && line.find("--") != std::string_view::npos &&
         line.find_first_not_of("|-:+ ") == std::string_view::npos;
}

bool is_header(std::span<const std::string_view> cells) {
  if (cells.empty() || !std::ranges::all_of(cells, is_name)) return false;
  return is_query_column(cells.front()) || cells.size() > 2 ||
         (cells.size() == 2 && (is_one_of(cells.front(), {"variable_name", "log_name"}) || is_variable(cells.back())));
}

/// Empty unless the line is between bars.
std::vector<std::string_view> bar_cells(std::string_view line) {
  if (line.size() < 2 || !line.starts_with('|') || !line.ends_with('|')) return {};
  std::vector<std::string_view> cells = split(line.substr(1, line.size() - 2), '|');
  std::ranges::transform(cells, cells.begin(), trim);
  return cells;
}

std::vector<std::string_view> tab_cells_of(std::string_view line) {
  return split(trim_trailing_spaces(unindented(line)), '\t');
}

std::optional<std::string_view> vertical_name_in(std::string_view text) {
  const std::size_t colon = text.ends_with(':') ? std::min(text.find(": "), text.size() - 1) : text.find(": ");
  if (colon == std::string_view::npos || !is_name(text.substr(0, colon))) return std::nullopt;
  return text.substr(0, colon);
}

std::optional<std::int64_t> row_number(std::string_view line) {
  const std::size_t end = lower(line).find(". row");
  if (!line.starts_with('*') || end == std::string_view::npos) return std::nullopt;
  const std::size_t start = line.find_first_not_of("* ");
  return parse_integer(line.substr(start, end - start));
}

/// Whether it is a row of stars, or a field that can be the first of a result whose row of stars was not copied.
bool opens_vertical(std::string_view line) {
  if (row_number(line)) return true;
  const std::string_view written = vertical_name_in(line).value_or("");
  const std::string name = field_name(written);
  return is_query_column(written) || is_variable(written) || name.ends_with("_gtid_set") ||
         is_one_of(name, {"connection_name", "replica_io_state", "source_host", "source_log_file", "replica_io_running",
                          "source_server_id", "source_uuid", "file", "variable_name", "log_name"});
}

/// A cell may have a bar in it, so it is taken to end where its border says, if a bar is there.
std::vector<std::string> box_cells(std::string_view row, std::span<const std::string_view> borders) {
  std::vector<std::string> cells;
  row.remove_prefix(1);
  const bool has_inner_bar = std::cmp_greater(std::ranges::count(row, '|'), borders.size());
  for (const std::string_view border : borders) {
    std::size_t end = character_offset(row, border.size(), Charset::utf8mb4);
    if (!has_inner_bar || end >= row.size() || row[end] != '|') end = row.find('|');
    if (end == std::string_view::npos) break;
    cells.emplace_back(trim(row.substr(0, end)));
    row.remove_prefix(end + 1);
  }
  return cells;
}

class PasteReader {
 public:
  PasteReader(const std::string& file, std::span<const PasteLine> lines, std::span<LineUse> uses)
      : file_(file), lines_(lines), uses_(uses) {}

  Paste read() && {
    const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); };
    for (const PasteLine& one : lines_)
      uses_[one.number - 1] =
          std::ranges::any_of(one.text, is_control) ? LineUse::unread(damaged_status) : LineUse::read();
    while (has_line()) {
      const std::vector<std::string_view> cells = tab_cells();
      if (opens_vertical(line())) {
        read_vertical();
      } else if (is_border(line()) || opens_table()) {
        read_box();
      } else if (is_header(cells)) {
        read_tabs(cells);
      } else if (is_variable(cells.front()) && cells.size() <= 2) {
        read_variable_line(cells);
      } else {
        read_remark();
      }
    }
    std::erase_if(paste_.items, [](const PasteItem& item) {
      const auto* result = std::get_if<QueryResult>(&item);
      return result != nullptr && result->rows.empty();
    });
    return std::move(paste_);
  }

 private:
  /// Passes blank lines.
  bool has_line() {
    while (at_ < lines_.size() && line().empty()) ++at_;
    return at_ < lines_.size();
  }
  std::string_view line_at(std::size_t at) const { return at < lines_.size() ? trim(unindented(lines_[at].text)) : ""; }
  std::string_view line() const { return line_at(at_); }
  std::uint32_t number() const { return lines_[std::min(at_, lines_.size() - 1)].number; }
  std::vector<std::string_view> tab_cells() const { return tab_cells_of(lines_[at_].text); }
  std::optional<std::string_view> vertical_name() const { return vertical_name_in(line()); }
  bool opens_table() const {
    return is_header(bar_cells(line())) || (!bar_cells(line()).empty() && is_header_rule(line_at(at_ + 1)));
  }

  [[noreturn]] void cut_short(std::string_view what, std::uint32_t where) const {
    throw PlacedRefusal(Refusal(fmt::format("this {} is cut short", what), {}, copy_it_all), {file_, where});
  }
  void leave_unread(std::uint32_t where, std::string_view why) { uses_[where - 1] = LineUse::unread(why); }

  std::vector<ResultRow>& begin_result() {
    is_asked_for_replica_status_ = false;
    return std::get<QueryResult>(paste_.items.emplace_back(QueryResult{})).rows;
  }

  /// Whether the line before this one is a result's, and so this may be the rest of it.
  bool follows_value() const {
    return at_ > 0 && last_remark_ != at_ - 1 && !line_at(at_ - 1).empty() && !is_border(line_at(at_ - 1));
  }

  void read_remark() {
    constexpr std::string_view greeting = "server version: ";
    const std::string text = lower(line());
    const bool is_noise = is_session_noise(line());
    if (std::optional<ClientError> error = is_noise ? std::nullopt : client_error_in(line())) {
      error->line = number();
      paste_.items.emplace_back(std::move(*error));
    } else if (looks_like_status(line()) || line().starts_with('|')) {
      leave_unread(number(), damaged_status);
    } else if (std::optional<Label> label = label_in(line())) {
      paste_.items.emplace_back(std::move(*label));
    } else if (text.starts_with(greeting)) {
      paste_.items.emplace_back(Greeting{std::string(line().substr(greeting.size()))});
    } else if (text.starts_with("empty set") && is_asked_for_replica_status_) {
      paste_.items.emplace_back(EmptyReplicaStatus{});
    } else if (!is_noise) {
      read_prose();
    }
    if (text.find("show ") != std::string::npos || text.find("execute ") != std::string::npos)
      is_asked_for_replica_status_ = asks_for_replica_status(line());
    last_remark_ = at_++;
  }

  void read_prose() {
    if (mentions_gtid(line()) || std::ranges::count(line(), '|') > 1) {
      leave_unread(number(), "it has a GTID, a UUID or cells, but is in no result");
    } else if (follows_value()) {
      leave_unread(number(), "it may be the rest of the line before it");
    } else {
      uses_[number() - 1] = LineUse::noise();
      paste_.prose.push_back(number());
    }
  }

  void read_variable_line(std::span<const std::string_view> cells) {
    Field field{field_name(cells.front()), cells.size() == 2 ? batch_value(cells.back()) : "", number()};
    ++at_;
    continue_list(field);
    begin_result().push_back({{std::move(field)}});
  }

  /// A server breaks a GTID set after each comma.
  void continue_list(Field& field) {
    while (field.value.ends_with(',') && has_line() && is_hex_digit(line().front()) && !vertical_name()) {
      field.value += cell_value(line());
      ++at_;
    }
  }

  void read_vertical() {
    const std::uint32_t first = number();
    const bool continues = row_number(line()).value_or(1) > 1 && !paste_.items.empty() &&
                           std::holds_alternative<QueryResult>(paste_.items.back());
    std::vector<ResultRow>& rows = continues ? std::get<QueryResult>(paste_.items.back()).rows : begin_result();
    if (std::cmp_not_equal(row_number(line()).value_or(1), rows.size() + 1))
      leave_unread(first, "the row before it is missing");
    if (row_number(line())) ++at_;
    ResultRow row;
    while (has_line() && !row_number(line()) && !is_border(line()) && !is_header(tab_cells())) {
      const std::optional<std::string_view> written = vertical_name();
      // What follows the first line of an error is the rest of its statement.
      const bool is_in_error =
          !row.fields.empty() && row.fields.back().name.ends_with("_error") && !row.fields.back().value.empty();
      if (!written && !is_in_error && line().find_first_not_of(".[] ") != std::string_view::npos) break;
      if (written && !is_in_error && (ends_row(row, field_name(*written)) || label_in(line()))) break;
      if (written)
        row.fields.push_back({field_name(*written), cell_value(line().substr(written->size() + 1)), number()});
      ++at_;
      if (written) continue_list(row.fields.back());
    }
    if (row.fields.empty()) cut_short("row", first);
    rows.push_back(std::move(row));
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

  /// A table whose header has a border under it must end with one too. Others end with their last row.
  void read_box() {
    const std::uint32_t first = number();
    const bool has_top = is_border(line());
    if (has_top) ++at_;
    if (!has_line()) cut_short("table", first);
    if (!line().starts_with('|')) return;
    const std::string_view header = line();
    if (bar_cells(header).empty()) cut_short("row of a table", number());
    const std::vector<std::string_view> widths = split(header.substr(1, header.size() - 2), '|');
    const std::vector<std::string> names = read_box_row(widths);
    const bool has_borders = has_line() && is_border(line());
    if (has_borders || is_header_rule(line())) ++at_;
    std::vector<ResultRow>& rows = begin_result();
    while (has_line() && line().starts_with('|') && (has_borders || !opens_table())) {
      const std::uint32_t own = number();
      if (!has_borders && bar_cells(line()).size() > names.size()) leave_unread(own, damaged_status);
      add_box_row(rows, record_of(names, read_box_row(widths), own));
    }
    if (has_borders && !is_border(line())) cut_short("table", first);
    if (has_borders || (has_top && is_border(line()))) ++at_;
    if (rows.empty()) leave_unread(first, header_alone);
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

  /// An editor may have taken the tabs off its end, so only the end of the file shows that a row is cut short.
  std::vector<std::string> read_tab_row(std::size_t width) {
    const std::uint32_t first = number();
    std::string text(unindented(lines_[at_++].text));
    for (; trim(text).ends_with(',') && has_line() && is_hex_digit(line().front()); ++at_)
      text += unindented(lines_[at_].text);
    std::vector<std::string> cells;
    for (const std::string_view cell : split(text, '\t')) cells.push_back(batch_value(cell));
    if (cells.size() < width && at_ == lines_.size() && !lines_.back().has_ending) cut_short("row", first);
    return cells;
  }

  void read_tabs(std::span<const std::string_view> header) {
    const std::vector<std::string> names(header.begin(), header.end());
    const bool is_one_row =
        is_query_column(header.front()) || is_variable(header.front()) || same_word(header.front(), "file");
    const std::uint32_t first = number();
    const std::size_t header_at = at_;
    const bool opens_with_name = is_one_of(header.front(), {"variable_name"});
    std::vector<ResultRow>& rows = begin_result();
    const auto is_row = [&] {
      const std::vector<std::string_view> cells = tab_cells();
      const bool is_too_wide =
          cells.size() > names.size() && !cell_value(" " + std::string(cells[names.size()])).empty();
      if (is_header(cells) || is_too_wide || (opens_with_name && !is_name(cells.front()))) return false;
      return cells.size() > 1 || (is_one_row ? line().find(' ') == std::string_view::npos : is_variable(cells.front()));
    };
    for (++at_; (rows.empty() || !is_one_row) && has_line() && is_row();) {
      const std::uint32_t own = number();
      rows.push_back(record_of(names, read_tab_row(names.size()), own));
    }
    // A row of empty values is a blank line.
    if (rows.empty() && is_query_column(header.front()) && header_at + 1 < lines_.size() &&
        line_at(header_at + 1).empty())
      rows.push_back(record_of(names, {}, lines_[header_at + 1].number));
    if (rows.empty() && !has_line()) cut_short("result", first);
    if (rows.empty()) leave_unread(first, header_alone);
  }

  static constexpr std::string_view header_alone = "it is a header with no row under it";

  const std::string& file_;
  std::span<const PasteLine> lines_;
  std::span<LineUse> uses_;
  std::size_t at_ = 0;
  std::optional<std::size_t> last_remark_;
  bool is_asked_for_replica_status_ = false;
  Paste paste_;
};

}  // namespace

const Field* ResultRow::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

std::string ResultRow::value_of(std::string_view name) const {
  const Field* field = find(name);
  return field == nullptr ? "" : field->value;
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

bool opens_result(std::string_view line) {
  const std::string_view text = trim(unindented(line));
  const std::vector<std::string_view> cells = tab_cells_of(line);
  return opens_vertical(text) || is_border(text) || is_header(bar_cells(text)) ||
         (cells.size() > 1 && (is_header(cells) || is_variable(cells.front())));
}

Paste read_paste(const std::string& file, std::span<const PasteLine> lines, std::span<LineUse> uses) {
  return PasteReader(file, lines, uses).read();
}

}  // namespace replsim
