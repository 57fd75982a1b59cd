#include "model/replication/binlog_statement.hpp"

#include "model/binlog/codec/log_decoder.hpp"
#include "model/exec/bound_expression.hpp"
#include "model/exec/privileges.hpp"
#include "model/replication/group_playback.hpp"

namespace replsim {
namespace {

/// A client's session heeds no filter, and stops at any error.
class ClientRules final : public PlaybackRules {
 public:
  bool keeps_ends(const Group& /*group*/) override { return true; }
  bool enter(Context& /*context*/, const Query& /*query*/, const sql::Statement& /*statement*/,
             std::size_t /*event*/) override {
    return true;
  }
  std::optional<ObjectName> table_for(const Rows& rows, std::size_t /*event*/) override { return rows.table.name(); }
  std::optional<Condition> judge(const Query& /*query*/, const Condition& outcome, std::size_t /*event*/) override {
    return outcome;
  }
  bool tolerates_row(const Condition& /*error*/, std::size_t /*event*/) override { return false; }
  bool tolerates_statement(const Condition& /*error*/, std::size_t /*event*/) override { return false; }
};

class BinlogStatementFrame final : public CopyableFrame<BinlogStatementFrame> {
 public:
  BinlogStatementFrame(Group events, Settings settings)
      : playback_(std::make_shared<const Group>(std::move(events))), outer_(std::move(settings)) {}

  FramePtr resume(Context& context) override {
    ClientRules rules;
    Execution run = playback_.run_events(context, rules);
    if (run.is_blocked()) return nullptr;
    for (const Variable variable : {Variable::sql_mode, Variable::foreign_key_checks, Variable::timestamp})
      context.settings().set(variable, outer_.number(variable));
    if (run.has_failed()) throw SqlError(std::move(run.error));
    return nullptr;
  }

 private:
  Playback playback_;
  Settings outer_;
};

std::string bytes_of(Session& session, const sql::BinlogEvents& statement) {
  std::string text = statement.text;
  for (const std::string& name : statement.fragments) {
    text += read_user_variable(session, name).as_text();
    write_user_variable(session, name, {});
  }
  if (text.empty()) fail(ErrorCode::parse_error, "The BINLOG statement has no events");
  std::optional<std::string> bytes = from_base64(text);
  if (!bytes) fail(ErrorCode::base64_failed, "Decoding of base64 string failed");
  return std::move(*bytes);
}

void check_is_allowed(EventType type, const Session& session) {
  if (type == EventType::format_description) return;
  if (type != EventType::table_map && type != EventType::rows_query && type != EventType::annotate_rows &&
      !operation_of(type))
    fail(ErrorCode::only_row_events_allowed,
         "Only Format_description_log_event and row events are allowed in BINLOG statements (but {} was provided)",
         name_of(type));
  if (session.format_description.empty())
    fail(ErrorCode::no_format_description,
         "The BINLOG statement of type `{}` was not preceded by a format description BINLOG statement.", name_of(type));
}

Group row_events_in(ByteReader in, Session& session) {
  LogDecoder decoder;
  if (!session.format_description.empty()) decoder.take(session.format_description, 0);
  Group all;
  const auto add = [&](std::optional<LoggedGroup> logged) {
    if (!logged) return;
    if (logged->unsupported) throw *logged->unsupported;
    all.time = logged->group.time;
    std::ranges::move(logged->group.events, std::back_inserter(all.events));
  };
  while (!in.empty()) {
    const EventHeader header = EventHeader::read(in.rest());
    const std::string_view event = in.take(header.size);
    check_is_allowed(header.type, session);
    add(decoder.take(event, 0));
    if (header.type == EventType::format_description) session.format_description = event;
  }
  add(decoder.take_unfinished());
  for (Event& event : all.events) event.step = session.running.cause.step;
  return all;
}

}  // namespace

FramePtr binlog_statement_frame(Context& context, const sql::BinlogEvents& statement) {
  require_privilege(context, {"super", "binlog_admin", "replication_applier", "binlog replay"});
  if (context.session.in_substatement()) not_modelled("a BINLOG statement in a function or trigger");
  const std::string bytes = bytes_of(context.session, statement);
  try {
    Group events = row_events_in(ByteReader(bytes), context.session);
    if (events.events.empty()) return nullptr;
    return std::make_unique<BinlogStatementFrame>(std::move(events), context.settings());
  } catch (const MalformedBytes& damage) {
    throw Refusal(fmt::format("the events of this BINLOG statement are damaged: {}", damage.what()));
  }
}

}  // namespace replsim
