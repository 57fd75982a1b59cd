#pragma once

#include "reports/run/report.hpp"

/// One moment of a run, as plain data for a page or the shell to show.
namespace replsim {

/// Part of a list, and how much is left out.
template <typename Item>
struct Few {
  std::vector<Item> shown;
  std::size_t more = 0;
};

/// Makes the item only if there is room for it.
template <typename Item, typename Make>
void offer(Few<Item>& few, std::size_t most, Make make) {
  if (few.shown.size() < most) return few.shown.push_back(make());
  ++few.more;
}

/// A decision, by the name of the rule that made it.
struct Ruling {
  std::string rule;
  std::string why;
};

struct EventSnapshot {
  std::string text;
  Few<std::string> rows;
  std::vector<Ruling> rulings;
};

struct GroupSnapshot {
  std::size_t number = 0;  // among all that the server has logged
  std::string gtid;
  std::uint32_t server_id = 0;
  Few<EventSnapshot> events;
};

struct ConnectionSnapshot {
  std::string name;
  std::string state;
  bool is_waiting = false;
  Few<EventSnapshot> transaction_cache;
  Few<EventSnapshot> statement_cache;
  Few<std::string> locks;
  Few<std::string> temporary_tables;
};

struct LinkSnapshot {
  enum class State : std::uint8_t { in_step, behind, idle, failed };
  std::string source;
  State state = State::in_step;
  std::string text;
  std::string channel;  // its name if it has one, and how it finds its place
};

/// How something compares with a source or replica. One that is pending is on a link that has yet to catch up.
enum class Mismatch : std::uint8_t { none, pending, differs };

struct RowSnapshot {
  Difference::Cells cells;
  Mismatch mismatch = Mismatch::none;
};

struct TableSnapshot {
  std::string name;
  std::string engine;
  Few<std::string> columns;
  Few<RowSnapshot> rows;
};

struct ServerSnapshot {
  std::string name;
  std::string release;
  std::string settings;
  bool is_running = false;
  std::vector<std::pair<std::string, std::string>> gtids;  // variables and their values
  std::vector<LinkSnapshot> links;
  Few<ConnectionSnapshot> connections;
  Few<TableSnapshot> tables;
  Few<GroupSnapshot> log;  // its end
};

struct Snapshot {
  Few<ServerSnapshot> servers;
  Few<Finding> findings;
};

/// What a server did with a statement or an event, and why.
struct Decision {
  std::string server;
  std::string subject;
  std::vector<Ruling> rulings;
};

/// What a client was told.
struct AnswerSnapshot {
  std::string to;  // the statement, unless it is the frame's own
  std::string text;
  bool is_error = false;
  Few<std::string> warnings;
  Few<std::string> columns;
  Few<RowSnapshot> rows;
};

/// A step, what came of it, and how things then stand.
struct TraceFrame {
  /// Its part in a lesson, as .fault and .fix give it.
  enum class Role : std::uint8_t { none, fault, fix };

  std::size_t steps_left_out = 0;  // just before it
  std::string place;
  std::uint32_t line = 0;  // none unless it is in the scenario's own file
  Role role = Role::none;
  std::string prompt;  // empty for a directive
  std::string text;
  std::string story;
  bool waits = false;
  Few<AnswerSnapshot> answers;
  Few<Decision> decisions;
  Few<Check> checks;
  Few<std::string> notes;
  std::vector<std::size_t> logged_before;  // for each server shown, how many groups it had
  Snapshot snapshot;
};

}  // namespace replsim
