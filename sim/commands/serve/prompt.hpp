#pragma once

#include "sim/commands/serve/live_fleet.hpp"
#include "sim/io/console.hpp"

namespace replsim::serve {

/// Takes directives and SQL from standard input while a fleet is served.
class Prompt final : private LiveClient {
 public:
  /// `out` gets its answers.
  Prompt(LiveFleet& fleet, const Console& console, std::ostream& out);
  Prompt(const Prompt&) = delete;
  Prompt& operator=(const Prompt&) = delete;
  ~Prompt() = default;

  /// Acts on the lines that have come, without waiting for any. Returns false once the user has asked for an end.
  bool tick();

 private:
  void answered(const Outcome& outcome) override;
  void take(std::string_view line);
  void enter(const std::string& entry);
  void direct(std::string_view text);
  void show_prompt();

  LiveFleet& fleet_;
  const Console& console_;
  std::ostream& out_;
  LiveFleet::ClientId client_;
  std::string unread_;  // the start of a line
  std::string entry_;
  std::string delimiter_ = ";";
  bool is_open_ = true;
  bool has_quit_ = false;
};

}  // namespace replsim::serve
