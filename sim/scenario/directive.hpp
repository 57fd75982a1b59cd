#pragma once

#include "sim/scenario/expectation.hpp"

/// The directives that are steps of a run. Names are views into the scenario's text.
namespace replsim {

struct Option {
  std::string_view name;
  std::string_view value;

  bool is_profile() const;
  bool operator==(const Option&) const = default;
};
/// From NAME=VALUE. Throws Refusal.
Option parse_option(std::string_view word);
/// They view the words.
std::vector<Option> parse_options(std::span<const std::string> words);

/// As in a prompt. With no server, it is the first one declared.
struct Client {
  std::string_view server;
  std::string_view connection = "default";
};
Client parse_client(std::string_view text);

struct Replicate {
  std::vector<std::string_view> chain;
  bool by_file = false;
  std::string_view channel;
};

struct Mark {
  std::string_view name;
  std::string_view server;
};

struct Disconnect {
  Client client;
};

struct Unprivileged {
  Client client;
};

struct ReplayLog {
  std::string_view source;
  std::string_view target;
  std::vector<std::string_view> flags;  // read when its turn comes, since they may name a mark
};

struct Power {
  enum class Kind : std::uint8_t { crash, power_loss, stop, start, restart };
  Kind kind = Kind::crash;
  std::string_view server;
  std::vector<Option> options;
};

struct Failover {
  std::string_view server;
  Promotion strategy;
};

struct Cut {
  std::string_view source;
  std::string_view replica;
  bool heals = false;
};

struct Pace {
  enum class Kind : std::uint8_t { hold, release, step };
  Kind kind = Kind::hold;
  std::string_view server;
  std::vector<ReplicationAction::Kind> threads;
  std::optional<std::string_view> channel;
  std::size_t count = 1;
  std::size_t worker = 0;  // as in ReplicationAction
  bool is_half = false;    // the receiver takes half a transaction
};

struct HoldRollback {
  Client client;
  bool holds = true;
};

struct RowOrder {
  std::string_view server;
  bool is_reversed = false;
};

struct ClockError {
  std::string_view server;
  Microseconds ahead = 0;
};

struct Advance {
  Microseconds duration = 0;
};

struct BackupStep {
  std::string_view name;
  std::string_view server;
  bool restores = false;
};

struct Checkpoint {
  std::string_view name;
  bool rewinds = false;
};

struct Serve {
  std::vector<std::uint16_t> ports;  // of the first servers; the others' follow the last
  std::string_view password;
};

struct LogIn {
  Client client;
  LoginRequest request;
};

/// A statement as bytes that need not be text, with the file that it sends for LOAD DATA LOCAL.
struct SendBytes {
  Client client;
  sql::Text statement;
  std::shared_ptr<const std::string> file;
};

/// A served server would not prepare a statement.
struct RefusedStatement {
  std::string reason;
  bool would_write = false;
};

/// Of those that SELECT ... INTO has written.
struct RemoveFile {
  std::string_view server;
  std::string name;
};

struct TrimHistory {};
struct JudgeFleet {};

using Directive = std::variant<Replicate, Mark, Disconnect, Unprivileged, ReplayLog, Power, Failover, Cut, Pace,
                               HoldRollback, RowOrder, ClockError, Advance, BackupStep, Checkpoint, Serve, LogIn,
                               SendBytes, RefusedStatement, RemoveFile, TrimHistory, JudgeFleet, Expectation>;

/// Returns the name of every directive, including those that are not steps of a run, such as .title and .server.
std::vector<std::string_view> directive_names();
/// The first word of a directive's text.
inline std::string_view directive_name(std::string_view text) { return text.substr(0, text.find_first_of(" \t\n")); }
/// Throws Refusal for an unknown or malformed one.
Directive parse_directive(std::string_view name, std::span<const std::string_view> words);
/// A name as .login takes it: in hexadecimal, unless it is a plain word.
std::string login_word(std::string_view name);

/// Refuses the directive, with how it is written, unless that holds.
void require(bool holds, std::string_view directive, std::string_view usage);

}  // namespace replsim
