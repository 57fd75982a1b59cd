#include "sim/commands/audit/workload/sessions.hpp"

namespace replsim::audit {
namespace {

/// Some logs never say that a connection has closed, so those that have been idle longest are forgotten.
constexpr std::size_t most_sessions = 200'000;
constexpr std::size_t most_other_settings = 8;

}  // namespace

TransactionState LoggedSession::transaction(const SessionSettings& under) const {
  if (!has_begun && under.autocommit) return TransactionState::none;
  return transactional_write == 0 ? TransactionState::open : TransactionState::has_written;
}

void LoggedSession::end_transaction() {
  has_begun = false;
  transactional_write = 0;
  if (after_transaction != nullptr) settings = std::exchange(after_transaction, nullptr);
}

/// Ids rise, so one that is lower than an id seen before a SET GLOBAL had connected by then. Of a higher one, only its
/// Connect entry would tell.
LoggedSession& Sessions::operator[](ConnectionId connection) {
  if (open_.size() >= most_sessions)
    std::erase_if(open_, [this](const auto& entry) { return entry.second.last_used + most_sessions / 2 < uses_; });
  LoggedSession& session = open_[connection];
  session.last_used = ++uses_;
  if (session.settings != nullptr) return session;
  const auto later_change = earlier_globals_.lower_bound(connection);
  session.settings = later_change == earlier_globals_.end() ? global_ : later_change->second;
  if (other_global_ != nullptr) session.other_settings.insert(other_global_);
  if (later_change != earlier_globals_.begin()) session.other_settings.insert(std::prev(later_change)->second);
  highest_ = std::max(highest_, connection);
  return session;
}

void Sessions::follow(ConnectionId connection, SessionEvent event) {
  // An id is used again only after a restart.
  if (event == SessionEvent::connect && std::exchange(has_reopened_log_, false) && connection <= highest_) restart();
  const std::string database = (*this)[connection].database;
  open_.erase(connection);
  if (event == SessionEvent::disconnect) return;
  LoggedSession& session = (*this)[connection];
  session.settings = global_;
  session.other_settings.clear();
  if (other_global_ != nullptr) session.other_settings.insert(other_global_);
  session.database = database;
}

void Sessions::follow(ServerEvent event) { event == ServerEvent::started ? restart() : void(has_reopened_log_ = true); }

/// SET PERSIST outlasts a restart, as does a change that was put in my.cnf too.
void Sessions::restart() {
  open_.clear();
  earlier_globals_.clear();
  highest_ = 0;
  if (global_ != table_.initial()) other_global_ = std::exchange(global_, table_.initial());
}

void Sessions::end_file() {
  if (global_ != table_.initial()) other_global_ = table_.initial();
  for (auto& entry : open_) {
    if (entry.second.settings != table_.initial()) entry.second.other_settings.insert(table_.initial());
  }
}

void Sessions::set_global(const SessionSettings* global) {
  if (global == global_) return;
  earlier_globals_.emplace(highest_, std::exchange(global_, global));
}

void Sessions::set(LoggedSession& session, std::string_view sql, const VariableUse& use, bool may_not_have_run) {
  const UserValues inputs = session.variables.values_of(use.read, table_);
  const Obstacle obstacle =
      session.has_begun || session.transactional_write != 0 ? Obstacle::transaction : Obstacle::none;
  const auto run = [&](const SessionSettings* own, const SessionSettings* global) {
    return table_.run(sql, {own, global}, obstacle, inputs);
  };
  const SetResult result = run(session.settings, global_);
  const bool commits = !session.settings->autocommit && result.after.session->autocommit;
  if (session.after_transaction == nullptr) {
    if (result.lasts_one_transaction) session.after_transaction = session.settings;
  } else if (!result.lasts_one_transaction) {
    session.after_transaction = run(session.after_transaction, global_).after.session;
  }
  const bool may_have_failed = may_not_have_run || result.may_fail;
  if (!result.lasts_one_transaction) {
    for (const SessionSettings* other : std::exchange(session.other_settings, {}))
      session.other_settings.insert(
          {run(other, global_).after.session, may_have_failed ? other : result.after.session});
    if (may_have_failed) session.other_settings.insert(session.settings);
    if (session.may_have_temporary_table && obstacle == Obstacle::none)
      session.other_settings.insert(
          table_.run(sql, state_of(session), Obstacle::temporary_table, inputs).after.session);
    session.other_settings.erase(result.after.session);
  }
  if (may_have_failed && result.after.global != global_ && other_global_ == nullptr) other_global_ = global_;
  if (other_global_ != nullptr && !may_have_failed) other_global_ = run(session.settings, other_global_).after.global;
  session.settings = result.after.session;
  set_global(result.after.global);
  if (commits) session.end_transaction();
  if (session.other_settings.size() <= most_other_settings) return;
  session.other_settings.clear();
  forget_named(session, sql);
}

void Sessions::forget_named(LoggedSession& session, std::string_view sql) {
  if (session.after_transaction != nullptr)
    session.after_transaction = table_.forget_named(sql, {session.after_transaction, global_}).session;
  const SettingsState after = table_.forget_named(sql, state_of(session));
  session.settings = after.session;
  set_global(after.global);
}

}  // namespace replsim::audit
