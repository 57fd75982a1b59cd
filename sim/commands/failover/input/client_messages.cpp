#include "sim/commands/failover/input/client_messages.hpp"

#include "model/base/text.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/formats/line_prefix.hpp"

namespace replsim {
namespace {

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts,
                             [text](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

bool opens_with_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [text](std::string_view part) { return text.starts_with(part); });
}

/// The longest runs of characters that fit.
std::vector<std::string_view> runs_of(std::string_view text, bool (*fits)(char)) {
  std::vector<std::string_view> runs;
  for (auto start = std::ranges::find_if(text, fits); start != text.end();) {
    const auto end = std::find_if_not(start, text.end(), fits);
    runs.emplace_back(start, end);
    start = std::find_if(end, text.end(), fits);
  }
  return runs;
}

/// As in 0-1-42, but not a date.
bool is_domain_gtid(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '-');
  if (parts.size() != 3 || !std::ranges::all_of(parts, [](auto part) { return parse_integer(part).has_value(); }))
    return false;
  return parts[0].size() != 4 || parts[1].size() != 2 || parts[2].size() != 2;
}

bool has_shell_prompt(std::string_view line) {
  const std::size_t end = line.find_first_of(">$#%");
  return opens_with_any(line, {"$ ", "+ ", "% "}) || line == "$" ||
         (end != std::string_view::npos && line.substr(0, line.find(' ')).find('@') < end);
}

}  // namespace

std::optional<ClientError> client_error_in(std::string_view line) {
  using enum SilentServer::Cause;
  const std::string text = lower(line);
  if (text.starts_with("error 1")) {
    const bool is_about_dialect = opens_with_any(text, {"error 1064", "error 1193", "error 1381"});
    return ClientError{.cause = server_error, .is_about_dialect = is_about_dialect};
  }
  if (text.starts_with("error 2")) {
    const std::size_t on = text.find(" on '");
    const std::string_view address = on == std::string::npos ? "" : line.substr(on + 5);
    const bool is_refused = has_any(text, {"(111", "(61)", "(10061", "connection refused", "through socket"});
    return ClientError{is_refused ? connection_refused : unreachable,
                       std::string(address.substr(0, address.find('\'')))};
  }
  const bool has_failed =
      opens_with_any(text, {"ssh: ", "ssh_exchange", "kex_exchange", "pdsh@", "sudo: ", "error from server",
                            "error response from daemon"}) ||
      has_any(text, {"connection timed out", "connection refused", "connection reset", "connection closed by",
                     "no route to host", "permission denied", "command not found", "host key verification failed",
                     "could not resolve", "broken pipe", "| unreachable!", "| failed"});
  return has_failed ? std::optional(ClientError{}) : std::nullopt;
}

bool looks_like_status(std::string_view line) {
  if (std::ranges::any_of(line, [](char c) { return static_cast<unsigned char>(c) < ' '; })) return true;
  const std::string text = lower(line);
  if (has_any(text, {". row *"})) return true;
  const auto is_field = [](std::string_view word) {
    return word.find(':') != std::string_view::npos &&
           opens_with_any(
               word, {"master_",        "source_", "slave_",        "replica_",   "replicate_",   "relay_",
                      "last_",          "gtid_",   "retrieved_",    "executed_",  "exec_",        "read_",
                      "seconds_behind", "sql_",    "auto_position", "using_gtid", "channel_name", "connection_name",
                      "binlog_",        "server_", "log_",          "@@"});
  };
  return std::ranges::any_of(
      runs_of(text, [](char c) { return is_letter(c) || c == '_' || c == ':' || c == '@' || c == '.'; }), is_field);
}

bool mentions_gtid(std::string_view line) {
  return std::ranges::any_of(runs_of(line, [](char c) { return is_hex_digit(c) || c == '-'; }),
                             [](std::string_view run) { return is_uuid(run) || is_domain_gtid(run); });
}

bool is_session_noise(std::string_view line) {
  const std::string text = lower(line);
  const std::string_view first = std::string_view(text).substr(0, text.find(' '));
  const bool counts_rows = parse_integer(first) && has_any(text, {" row in set", " rows in set"});
  return counts_rows || client_prompt_size(line) > 0 || has_shell_prompt(line) || is_client_warning(line) ||
         is_client_greeting(line) || is_paste_frame(line) ||
         is_one_of(first, {"show", "select", "set", "prepare", "execute", "mysql", "mariadb", "ssh", "sudo", "->"}) ||
         is_one_of(text, {"bye", "exit", "logout", "error:", "no query specified", "statement prepared"}) ||
         opens_with_any(text, {"query ok", "empty set", "-- ", "'"}) ||
         (text.starts_with("connection to ") && text.ends_with(" closed."));
}

bool asks_for_replica_status(std::string_view line) {
  return has_any(lower(line),
                 {"slave status", "slaves status", "replica status", "replicas status", "execute replica_status"});
}

}  // namespace replsim
