#pragma once

#include "model/logging/logger.hpp"

namespace replsim {

/// Connects a session to its server's binary log, for one action.
class SessionLog {
 public:
  SessionLog(Instance& server, Session& session, LogSession& state, Binlog& binlog)
      : home_{server, session, state, binlog, commits_},
        commits_(server, session, state.commit, binlog),
        logger_(make_logger(home_)) {}

  Context context(Host& host) {
    return {home_.server, home_.session, home_.server.store.transaction(home_.session.id), *logger_, home_.state,
            commits_,     host};
  }
  Logger& logger() { return *logger_; }
  CommitPipeline& commits() { return commits_; }

  /// Ends a group that is run again. Its events that are still cached become a group here.
  void end_relayed_group(bool is_done) {
    if (is_done) logger_->flush_whole_group();
    commits_.end_relayed_group(is_done);
  }

 private:
  LoggerHome home_;
  CommitPipeline commits_;
  std::unique_ptr<Logger> logger_;
};

}  // namespace replsim
