#include "sim/commands/audit/logs/sql_script.hpp"

#include "model/base/text.hpp"
#include "sim/commands/audit/logs/pending_statement.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/formats/line_prefix.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t most_sourced_files = 1000;
constexpr std::size_t deepest_source = 20;

/// What lasts from a file into those that it sources, and back.
struct ClientState {
  std::string delimiter = ";";
  std::size_t sourced_files = 0;
};

class SqlScriptReader {
 public:
  SqlScriptReader(LineReader& lines, LogSink& sink, ClientState& client, std::size_t depth)
      : lines_(lines), sink_(sink), client_(client), depth_(depth) {}

  void read() {
    ClientNoise noise;
    std::string storage;
    lines_.read_each([&](Line line) {
      line.text = with_plain_spaces(line.text, storage);
      if (noise.is_in_session() || !quotes_.is_open()) line.text.remove_prefix(noise.size_in(line.text));
      return take(line);
    });
    if (quotes_.is_open() && !pending_.is_open())
      lines_.account_for(comment_line_, LineUse::unread("it opens a comment that is never closed"));
    flush(quotes_.is_open() ? Damage::cut_off : Damage::none);
  }

 private:
  LineUse take(Line line) {
    if (has_control_bytes(line.text) && quotes_.would_meet_binary(line.text)) return binary_junk;
    if (line.text.size() > longest_statement) {  // its end has been dropped, and is taken to be the statement's
      const LineUse use = pending_.add(line);
      flush(Damage::too_long);
      return use;
    }
    if (!quotes_.is_open()) comment_line_ = line.number;
    for (bool has_more = true; has_more;) {
      const bool is_between = !pending_.is_open() && !quotes_.is_open();
      if (is_between) line.text.remove_prefix(std::min(line.text.find_first_not_of(" \t"), line.text.size()));
      const auto command = is_between ? client_command_in(line.text, client_.delimiter) : std::nullopt;
      if (!command) {
        has_more = take_sql(line);
        continue;
      }
      lines_.account_for(line.number, obey(*command, line));
      line.text.remove_prefix(command->size);
    }
    return LineUse::read();
  }

  /// Takes the line as far as its first delimiter, and says whether it has one.
  bool take_sql(Line& line) {
    const bool continues_comment = quotes_.is_open() && !pending_.is_open();
    const std::size_t end = quotes_.read(line.text, client_.delimiter);
    const std::size_t start = continues_comment && quotes_.has_met_sql() ? line.text.find("*/") + 2 : 0;
    std::string_view sql = line.text.substr(0, end).substr(start);
    if (end == std::string_view::npos && !quotes_.is_open() && sql.ends_with('\\')) sql.remove_suffix(1);
    if (quotes_.has_met_sql()) lines_.account_for(line.number, pending_.add({sql, line.number}));
    if (end == std::string_view::npos) return false;
    flush(Damage::none);
    line.text.remove_prefix(end +
                            (line.text.substr(end).starts_with(client_.delimiter) ? client_.delimiter.size() : 2));
    return true;
  }

  LineUse obey(const ClientCommand& command, const Line& line) {
    using enum ClientCommand::Kind;
    switch (command.kind) {
      case delimiter:
        if (command.argument.empty()) return LineUse::unread("its DELIMITER has no delimiter");
        client_.delimiter = command.argument;
        return LineUse::read();
      case use: sink_.statement({trim(line.text), line.number}); return LineUse::read();
      case source: read_sourced(command.argument, line.number); return LineUse::read();
      case exit:  // a paste may go on with another session, whose statements count too
      case without_effect: return LineUse::noise();
      case not_modelled: return LineUse::unread("it is a command of the client that is not modelled");
      case failed_dump: break;
    }
    return LineUse::unread("the program that wrote the file reported an error there, so part of it may be missing");
  }

  void read_sourced(std::string_view name, std::uint64_t line) {
    std::optional<LineReader> sourced;
    try {
      if (depth_ == deepest_source) past_limit("files that source one another", deepest_source);
      if (++client_.sourced_files > most_sourced_files) past_limit("included files", most_sourced_files);
      sourced.emplace(resolve_include(lines_.name(), name));
    } catch (const Refusal& refusal) {
      throw PlacedRefusal(diagnostic_of(refusal, lines_.place_of(line)));
    }
    sink_.enter_file(*sourced);
    SqlScriptReader(*sourced, sink_, client_, depth_ + 1).read();
    sink_.leave_file(*sourced);
  }

  void flush(Damage damage) {
    if (pending_.is_open()) sink_.statement(pending_.take({}, damage));
    quotes_ = {};
  }

  LineReader& lines_;
  LogSink& sink_;
  ClientState& client_;
  std::size_t depth_;
  PendingStatement pending_;
  QuoteTracker quotes_;
  std::uint64_t comment_line_ = 0;  // the last that started outside quotes and comments
};

}  // namespace

void read_sql_script(LineReader& lines, LogSink& sink) {
  ClientState client;
  SqlScriptReader(lines, sink, client, 0).read();
}

}  // namespace replsim::audit
