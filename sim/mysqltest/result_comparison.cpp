// Holds a test's output against its .result file. docs/mysqltest.md says what is compared.
#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"
#include "sim/mysqltest/test_output.hpp"

namespace replsim::mysqltest {
namespace {

struct ResultLine {
  std::string text;
  std::size_t number = 0;
};

/// The lines that only say which connection or include is in use, or that depend on timing or on the size of a buffer.
bool is_bookkeeping(std::string_view line) {
  const bool is_of_connection =
      line.ends_with(';') &&
      (line.starts_with("connect ") || line.starts_with("connection ") || line.starts_with("disconnect "));
  return line.empty() || is_of_connection || line.starts_with("include/") || line.starts_with("[connection ") ||
         line.starts_with("# restart") || line.starts_with("info: ") || line == "Warnings:" ||
         line.starts_with("Level\t") || line.starts_with("Code\t") || line.starts_with("Message\t") ||
         line.find("\tBinlog_checkpoint\t") != std::string_view::npos ||
         line.find("\tAppend_block\t") != std::string_view::npos;
}

std::optional<int> warning_in(std::string_view line) {
  const std::vector<std::string_view> fields = split(line.substr(0, 20), '\t');
  if (fields.size() < 3 || !is_one_of(fields[0], {"Note", "Warning", "Error"})) return std::nullopt;
  return fields[1] == "#" ? 0 : parse_integer(fields[1]);
}

bool is_event(std::string_view line) {
  const std::size_t tab = line.find("\t#\t");
  return tab != std::string_view::npos && line.substr(0, tab).find(".0") != std::string_view::npos;
}

/// Drops what an event's text says of its session. An Xid event becomes a COMMIT, since on a replica that depends on
/// the engine of mysql.gtid_slave_pos.
std::string plain_event(std::string_view line) {
  const std::vector<std::string_view> fields = split(line, '\t');
  if (!is_event(line) || fields.size() < 5) return std::string(line);
  if (fields[2] == "Xid") return fmt::format("{}\t#\tQuery\t{}\t#\tCOMMIT", fields[0], fields[3]);
  if (fields.size() == 5) return std::string(line);
  return fmt::format("{}{}", std::string_view(line.begin(), fields[5].begin()),
                     without_session({fields[5].begin(), line.end()}));
}

/// Both sides pass through this. Of a run of warnings, it keeps the number of each that is about replication.
std::vector<ResultLine> compared_lines(std::string_view text) {
  std::vector<ResultLine> lines;
  std::set<int> warnings;
  std::size_t number = 0;
  const auto end_warnings = [&] {
    for (const int warning : std::exchange(warnings, {}))
      lines.push_back({fmt::format("Warning {}", warning), number - 1});
  };
  for (std::string_view line : split(text, '\n')) {
    ++number;
    line = trim(line);
    if (const std::optional<int> warning = warning_in(line)) {
      if (is_compared_warning(*warning)) warnings.insert(*warning);
    } else if (!is_bookkeeping(line)) {
      end_warnings();
      lines.push_back({plain_event(line), number});
    }
  }
  end_warnings();
  return lines;
}

/// Follows every place in the .result that the output so far could have reached, since an unknown piece fits many.
class ResultMatcher {
 public:
  ResultMatcher(std::string name, std::string_view result) : name_(std::move(name)), lines_(compared_lines(result)) {}

  /// Says how it differs, if it does.
  std::optional<std::string> take(const OutputPiece& piece) {
    if (piece.kind == OutputPiece::Kind::unknown) return is_open_ = true, std::nullopt;
    std::vector<std::string> own;
    for (ResultLine& line : compared_lines(piece.text)) own.push_back(std::move(line.text));
    if (piece.kind == OutputPiece::Kind::rows) return take_rows(std::move(own));
    for (const std::string& line : own) {
      const auto fits = [&](std::size_t at) {
        return piece.kind == OutputPiece::Kind::lines
                   ? lines_[at].text == line
                   : same_word(std::string_view(lines_[at].text).substr(0, line.size()), line);
      };
      if (!advance(1, fits)) return difference(line, places_.back());
    }
    if (piece.kind == OutputPiece::Kind::event && !own.empty()) pass_rest_of_event();
    return std::nullopt;
  }

  std::optional<std::string> take_end() const {
    if (is_open_ || places_.back() == lines_.size()) return std::nullopt;
    return fmt::format("the test ends, but {}", has_at(places_.back()));
  }

 private:
  /// Keeps the places at which the next lines fit, unless there is none.
  template <typename Fits>
  bool advance(std::size_t count, Fits fits) {
    std::vector<std::size_t> next;
    const auto try_at = [&](std::size_t at) {
      if (at + count <= lines_.size() && fits(at)) next.push_back(at + count);
    };
    for (std::size_t at = places_.front(); is_open_ && at < lines_.size(); ++at) try_at(at);
    if (!is_open_) std::ranges::for_each(places_, try_at);
    if (next.empty()) return false;
    places_ = std::move(next);
    is_open_ = false;
    return true;
  }

  std::vector<std::string> sorted_lines(std::size_t first, std::size_t count) const {
    std::vector<std::string> texts;
    for (std::size_t at = first; at < std::min(first + count, lines_.size()); ++at) texts.push_back(lines_[at].text);
    std::ranges::sort(texts);
    return texts;
  }

  std::optional<std::string> take_rows(std::vector<std::string> rows) {
    if (rows.empty()) return std::nullopt;
    std::ranges::sort(rows);
    const auto fits = [&](std::size_t at) {
      return std::ranges::binary_search(rows, lines_[at].text) && sorted_lines(at, rows.size()) == rows;
    };
    if (advance(rows.size(), fits)) return std::nullopt;
    const std::vector<std::string> wanted = sorted_lines(places_.front(), rows.size());
    std::vector<std::string> extra;
    std::ranges::set_difference(rows, wanted, std::back_inserter(extra));
    std::size_t at = places_.front();
    while (at < lines_.size() && at + 1 < places_.front() + rows.size() &&
           std::ranges::binary_search(rows, lines_[at].text))
      ++at;
    return difference(extra.at(0), at);
  }

  void pass_rest_of_event() {
    std::vector<std::size_t> next;
    for (std::size_t at : places_) {
      if (!next.empty() && at <= next.back()) continue;
      for (next.push_back(at); at < lines_.size() && !is_event(lines_[at].text);) next.push_back(++at);
    }
    places_ = std::move(next);
  }

  static std::string quoted_line(std::string line) {
    constexpr std::size_t widest = 200;
    boost::algorithm::replace_all(line, "\t", " | ");
    return '"' + one_line(line, widest) + '"';
  }

  std::string has_at(std::size_t at) const {
    if (at >= lines_.size()) return name_ + " has nothing more";
    return fmt::format("line {} of {} has {}", lines_[at].number, name_, quoted_line(lines_[at].text));
  }

  std::string difference(const std::string& own, std::size_t at) const {
    if (is_open_) return fmt::format("the output has {}, which the rest of {} lacks", quoted_line(own), name_);
    return fmt::format("the output has {} where {}", quoted_line(own), has_at(at));
  }

  std::string name_;
  std::vector<ResultLine> lines_;
  std::vector<std::size_t> places_{0};  // in ascending order
  bool is_open_ = false;                // any lines may come before the next piece
};

}  // namespace

std::string_view without_session(std::string_view info) {
  while ((info.starts_with("use `") || info.starts_with("set ")) && info.find("; ") != std::string_view::npos)
    info.remove_prefix(info.find("; ") + 2);
  return info;
}

bool is_compared_warning(int number) {
  constexpr std::array numbers{1196, 1592, 1751, 1752};
  return std::ranges::count(numbers, number) > 0;
}

std::optional<Remark> compare_with_result(const TestOutput& output, const std::string& name, std::string_view result) {
  ResultMatcher matcher(name, result);
  for (const OutputPiece& piece : output.pieces()) {
    if (std::optional<std::string> difference = matcher.take(piece))
      return Remark{piece.script->place_of(*piece.command), std::move(*difference)};
  }
  const std::optional<std::string> difference = matcher.take_end();
  return difference ? std::optional(Remark{{name}, *difference}) : std::nullopt;
}

}  // namespace replsim::mysqltest
