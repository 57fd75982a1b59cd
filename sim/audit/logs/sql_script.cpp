// Plain SQL, such as a dump, split as the mysql client would. Unlike a scenario, it is never held whole.

#include "model/base/text.hpp"
#include "sim/audit/logs/log_forms.hpp"
#include "sim/audit/logs/pending_statement.hpp"
#include "sim/scenario/script_reader.hpp"

namespace replsim::audit {
namespace {

class SqlScriptReader {
 public:
  SqlScriptReader(LineReader& lines, LogSink& sink) : lines_(lines), sink_(sink), pending_(sink) {}

  void read() {
    ClientNoise noise;
    while (const std::optional<std::string_view> line = lines_.next()) take(line->substr(noise.size_in(*line)));
    flush(quotes_.is_open() ? Damage::cut_off : Damage::none);
  }

 private:
  bool is_junk(std::string_view line) const { return has_control_bytes(line) && quotes_.would_meet_binary(line); }

  /// The client takes these without a delimiter.
  bool take_command(std::string_view line) {
    if (constexpr std::string_view command = "delimiter"; starts_with_word(line, command)) {
      const std::string_view argument = trim(line.substr(command.size()));
      delimiter_ = argument.substr(0, argument.find_first_of(" \t"));
      return true;
    }
    if (starts_with_word(line, "use") && line.find(delimiter_) == std::string_view::npos) {
      sink_.statement({line, lines_.line_number()});
      return true;
    }
    return line.starts_with("/*M!999999\\-") || line.starts_with("/*!999999\\-");  // mariadb-dump's sandbox mode
  }

  void take(std::string_view line) {
    if (is_junk(line)) return sink_.note(lines_.line_number(), binary_note);
    if (!pending_.is_open() && !quotes_.is_open() && take_command(trim(line))) return;
    if (line.size() > longest_statement) {  // its end has been dropped, and is taken to be the statement's
      pending_.add(line, lines_.line_number());
      return flush(Damage::too_long);
    }
    while (true) {
      const bool continues_comment = quotes_.is_open() && !pending_.is_open();
      const std::size_t end = quotes_.read(line, delimiter_);
      const std::size_t start = continues_comment && quotes_.has_met_sql() ? line.find("*/") + 2 : 0;
      if (quotes_.has_met_sql()) pending_.add(line.substr(0, end).substr(start), lines_.line_number());
      if (end == std::string_view::npos) return;
      flush(Damage::none);
      line.remove_prefix(end + (line.substr(end).starts_with(delimiter_) ? delimiter_.size() : 2));
    }
  }

  void flush(Damage damage) {
    if (pending_.is_open()) sink_.statement(pending_.take(0, damage));
    quotes_ = {};
  }

  LineReader& lines_;
  LogSink& sink_;
  PendingStatement pending_;
  QuoteTracker quotes_;
  std::string delimiter_ = ";";
};

}  // namespace

const LogForm sql_script{"SQL", [](std::string_view) { return false; },
                         [](LineReader& lines, LogSink& sink) { SqlScriptReader(lines, sink).read(); }};

}  // namespace replsim::audit
