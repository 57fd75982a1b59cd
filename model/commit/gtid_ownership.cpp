// Which GTID and server_id a group is logged under: the server's next, one that the session chose, or the original's.

#include "model/base/text.hpp"
#include "model/commit/pipeline.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using State = NextGtid::State;
using Ownership = NextGtid::Ownership;

bool can_be_logged(const sql::Statement& statement) {
  return statement.as<sql::Insert>() != nullptr || statement.as<sql::Update>() != nullptr ||
         statement.as<sql::Delete>() != nullptr || statement.as<sql::DefinitionPtr>() != nullptr ||
         statement.as<sql::BinlogEvents>() != nullptr ||
         (statement.as<sql::Xa>() != nullptr && statement.as<sql::Xa>()->verb != sql::Xa::Verb::recover);
}

bool commits_implicitly(const sql::Statement& statement) {
  const auto* definition = statement.as<sql::DefinitionPtr>();
  return definition != nullptr && !(*definition)->concerns_temporary_tables();
}

NextGtid parse_next_gtid(std::string_view text, const Policy& policy) {
  constexpr std::string_view tagged = "automatic:";
  if (same_word(text, "AUTOMATIC")) return {};
  if (same_word(text, "ANONYMOUS")) return {State::anonymous, {}, Ownership::owned};
  const bool has_tags = policy.is_on(Rule::tagged_gtids);
  if (has_tags && lower(text).starts_with(tagged) && is_gtid_tag(text.substr(tagged.size())))
    return {State::automatic, {lower(text.substr(tagged.size() - 1))}};
  const GtidSet set = GtidSet::parse(text).value_or(GtidSet{});
  if (set.count() != 1 || (set.has_tags() && !has_tags))
    fail(ErrorCode::malformed_gtid, "Malformed GTID specification '{}'.", text);
  return {State::owned, *set.first()};
}

}  // namespace

void CommitPipeline::check_not_spent() const {
  if (state_.next.state != State::spent) return;
  fail(ErrorCode::gtid_next_spent, "gtid_next must be set again after the transaction that it was set for, {}",
       state_.next.gtid.to_string());
}

bool CommitPipeline::admits(const sql::Statement& statement) {
  const State state = state_.next.state;
  Ownership& anonymous = state_.next.anonymous;
  if (state == State::anonymous && can_be_logged(statement)) {
    anonymous = Ownership::writing;
  } else if (anonymous != Ownership::none && (anonymous == Ownership::writing || !statement.mentions.tables.empty())) {
    anonymous = Ownership::unknown;
  }
  if (state == State::automatic || state == State::anonymous || !can_be_logged(statement)) return true;
  check_not_spent();
  if (!state_.relayed && commits_implicitly(statement) && session_.in_active_transaction())
    fail(ErrorCode::implicit_commit_with_gtid,
         "Cannot execute statements with implicit commit inside a transaction when gtid_next is a GTID");
  if (state == State::had && statement.as<sql::Xa>() != nullptr)
    not_modelled("an XA statement under a gtid_next that the server has had");
  if (state == State::had && !session_.in_multi_statement_transaction()) give_up_gtid();
  return state != State::had;
}

void CommitPipeline::give_up_gtid() {
  if (state_.next.state == State::owned) binlog_.owned.erase(state_.next.gtid);
  if (state_.next.state == State::owned || state_.next.state == State::had) state_.next.state = State::spent;
}

void CommitPipeline::give_up() {
  if (state_.next.anonymous == Ownership::writing) state_.next.anonymous = Ownership::none;
  if (!state_.relayed) return give_up_gtid();
  state_.relayed->has_failed = true;
}

void CommitPipeline::claim(NextGtid next) {
  const GtidMode mode = server_.globals.gtid_mode();
  if (next.state == State::anonymous && mode == GtidMode::on)
    fail(ErrorCode::anonymous_with_mode_on,
         "@@SESSION.GTID_NEXT cannot be set to ANONYMOUS when @@GLOBAL.GTID_MODE = ON.");
  if (!next.gtid.source.empty() && mode == GtidMode::off)
    fail(ErrorCode::gtid_next_with_mode_off,
         "@@SESSION.GTID_NEXT cannot be set to UUID:NUMBER when @@GLOBAL.GTID_MODE = OFF.");
  if (next.state == State::owned && binlog_.executed.contains(next.gtid)) next.state = State::had;
  if (next.state == State::owned && !binlog_.owned.emplace(next.gtid, session_.id).second)
    not_modelled("waiting for a GTID that another connection is using");
  state_.next = std::move(next);
}

void CommitPipeline::set_next_gtid(std::string_view text) {
  NextGtid next = parse_next_gtid(text, server_.policy);
  if (state_.next.state == State::owned)
    fail(ErrorCode::gtid_already_owned, "@@SESSION.GTID_NEXT cannot be changed by a client that owns a GTID, {}",
         state_.next.gtid.to_string());
  if (state_.next.anonymous == Ownership::owned)
    fail(ErrorCode::gtid_already_owned,
         "@@SESSION.GTID_NEXT cannot be changed by a client that owns a GTID, ANONYMOUS");
  if (state_.next.anonymous != Ownership::none)
    not_modelled("setting gtid_next after ANONYMOUS and statements that logged nothing", {}, "run COMMIT first");
  claim(std::move(next));
}

std::string CommitPipeline::next_gtid() const {
  const NextGtid& next = state_.next;
  return next.state == State::automatic   ? "AUTOMATIC" + next.gtid.source
         : next.state == State::anonymous ? "ANONYMOUS"
                                          : next.gtid.to_string();
}

/// A GTID is used up even if its transaction logged nothing, so that it is never sent again.
void CommitPipeline::commit_gtid() {
  // A client's is logged even with sql_log_bin off.
  if (state_.next.state == State::owned && server_.globals.is_on(Variable::log_bin) &&
      (!session_.is_applier || session_.settings.is_on(Variable::sql_log_bin))) {
    std::vector<Event> none;
    flush(none, Group::Ending::commit);
  } else if (state_.next.state == State::owned) {
    binlog_.executed.add(state_.next.gtid);
    binlog_.purged.add(state_.next.gtid);
  }
  give_up_gtid();
}

void CommitPipeline::end_transaction(bool committed) {
  if (state_.relayed) return;
  state_.next.anonymous = Ownership::none;
  if (committed) commit_gtid();
  give_up_gtid();
}

std::uint32_t CommitPipeline::server_id() const {
  if (state_.relayed && state_.relayed->server_id) return *state_.relayed->server_id;
  return state_.adopted_server_id.value_or(own_server_id());
}

std::uint32_t CommitPipeline::own_server_id() const {
  return (server_.policy.is_on(Rule::server_id_per_session) ? session_.settings : server_.globals)
      .as<std::uint32_t>(Variable::server_id);
}

GroupId CommitPipeline::take_id() {
  if (server_.policy.is_on(Rule::domain_gtids)) {
    const auto domain = session_.settings.as<std::uint32_t>(Variable::gtid_domain_id);
    const auto chosen = session_.settings.as<std::uint64_t>(Variable::gtid_seq_no);
    session_.settings.set(Variable::gtid_seq_no, 0);
    return DomainGtid{domain, server_id(), chosen != 0 ? chosen : binlog_.domains.next_sequence(domain)};
  }
  NextGtid& next = state_.next;
  if (next.state == State::spent || next.state == State::had)
    not_modelled("one GTID's transaction being logged as two");
  if (next.state == State::owned) {
    give_up_gtid();
    return next.gtid;
  }
  next.anonymous = Ownership::none;
  if (next.state == State::anonymous || server_.globals.gtid_mode() < GtidMode::on_permissive) return {};
  Gtid gtid = binlog_.executed.next_for(server_.uuid + next.gtid.source);
  while (binlog_.owned.contains(gtid) || binlog_.executed.contains(gtid)) ++gtid.number;
  return gtid;
}

void check_sequence(const Instance& server, const Binlog& binlog, std::uint32_t domain, std::uint64_t sequence) {
  const DomainGtid* latest = binlog.domains.latest().find(domain);
  if (!server.globals.is_on(Variable::gtid_strict_mode) || latest == nullptr || latest->sequence < sequence) return;
  fail(ErrorCode::out_of_order_gtid,
       "Sequence number {} in domain {} would be out of order with the existing GTID {}, and gtid_strict_mode is on",
       sequence, domain, latest->to_string());
}

void CommitPipeline::begin_relayed_group(const Relayed& relayed, const GroupId& id) {
  state_.next = {};
  if (const auto* gtid = std::get_if<DomainGtid>(&id); gtid != nullptr && server_.policy.is_on(Rule::domain_gtids)) {
    check_sequence(server_, binlog_, gtid->domain, gtid->sequence);
    session_.settings.set(Variable::gtid_domain_id, gtid->domain);
    session_.settings.set(Variable::gtid_seq_no, gtid->sequence);
  } else if (relayed.keeps_gtid && !server_.policy.is_on(Rule::domain_gtids)) {
    claim(std::holds_alternative<Gtid>(id) ? NextGtid{State::owned, std::get<Gtid>(id)} : NextGtid{State::anonymous});
  }
  if (relayed.server_id && server_.policy.is_on(Rule::server_id_per_session))
    session_.settings.set(Variable::server_id, *relayed.server_id);
  if (!session_.is_applier && !server_.policy.is_on(Rule::server_id_per_session))
    state_.adopted_server_id = relayed.server_id;
  state_.relayed = relayed;
}

void CommitPipeline::end_relayed_group(bool is_done) {
  if (is_done) commit_gtid();
  give_up_gtid();
  session_.settings.set(Variable::gtid_seq_no, 0);
  state_.next = {};
  state_.relayed.reset();
}

}  // namespace replsim
