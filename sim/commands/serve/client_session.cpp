#include "sim/commands/serve/client_session.hpp"

#include <algorithm>
#include <bit>

#include "model/base/limits.hpp"
#include "sim/runner/served_refusal.hpp"

namespace replsim::serve {
namespace {

using protocol::Command;

/// What COM_REFRESH's bits ask for.
std::string flush_statement(std::uint8_t bits) {
  constexpr std::array<std::string_view, 5> subjects{"PRIVILEGES", "LOGS", "TABLES", "HOSTS", "STATUS"};
  if (!std::has_single_bit(bits) || std::size_t{std::bit_width(bits)} > subjects.size())
    not_modelled("this kind of COM_REFRESH");
  return fmt::format("FLUSH NO_WRITE_TO_BINLOG {}", subjects[std::bit_width(bits) - 1U]);
}

}  // namespace

ClientSession::ClientSession(LiveFleet& fleet, ServerId server, std::uint16_t client_port, std::function<void()> wake)
    : fleet_(fleet),
      server_(server),
      id_(fleet.next_connection_id()),
      client_port_(client_port),
      wake_(std::move(wake)),
      deadline_(Clock::now() + bounds::time_to_log_in),
      nonce_(protocol::random_text(protocol::nonce_bytes)) {
  protocol::write_greeting(out_, this->server().instance, id_, nonce_);
}

const Session* ClientSession::session() const {
  const Connection* connection = client_ ? fleet_.connection(*client_) : nullptr;
  return connection != nullptr ? &connection->session : nullptr;
}

std::size_t ClientSession::packet_limit() const {
  constexpr std::size_t first_buffer = 16384;
  const Session* own = session();
  if (own == nullptr) return bounds::login_packet;
  return std::clamp(own->settings.as<std::size_t>(Variable::max_allowed_packet), first_buffer, limits::statement_bytes);
}

protocol::Ending ClientSession::ending() const {
  using protocol::ServerStatus;
  const Session* own = session();
  if (own == nullptr) return {ServerStatus::autocommit};
  return {static_cast<std::uint16_t>(
      (own->in_active_transaction() ? ServerStatus::in_transaction : 0) |
      (own->settings.is_on(Variable::autocommit) ? ServerStatus::autocommit : 0) |
      (own->settings.mode().has(Mode::no_backslash_escapes) ? ServerStatus::no_backslash_escapes : 0))};
}

bool ClientSession::wants_input() const {
  const bool takes_packets =
      phase_ != Phase::running && phase_ != Phase::sleeping && out_.unsent().size() < bounds::backlog;
  return phase_ != Phase::over && (takes_packets || in_.buffered() < bounds::backlog);
}

void ClientSession::receive(std::string_view bytes) {
  // A replica says nothing once its dump has begun, but for acknowledgements, which count for nothing here.
  if (phase_ != Phase::dumping) in_.add(bytes);
  proceed();
}

void ClientSession::proceed() {
  if (std::exchange(is_proceeding_, true)) return;
  if (!client_ && phase_ != Phase::over && (!server().is_running || Clock::now() >= deadline_)) phase_ = Phase::over;
  if (phase_ == Phase::sleeping && Clock::now() >= deadline_)
    write_answer(*std::exchange(delayed_answer_, std::nullopt));
  while (out_.unsent().size() < bounds::backlog) {
    if (phase_ == Phase::idle && !statements_.empty()) {
      run_next();
    } else if (!take_packet()) {
      break;
    }
  }
  if (phase_ == Phase::dumping) continue_dump();
  is_proceeding_ = false;
  wake_();
}

/// Returns whether there was one that it could take.
bool ClientSession::take_packet() {
  if (phase_ == Phase::running || phase_ == Phase::sleeping || phase_ >= Phase::dumping || in_.buffered() == 0)
    return false;
  if (phase_ == Phase::idle && !std::exchange(is_in_command_, true)) out_.sequence = 0;
  try {
    const std::optional<std::string> payload =
        in_.next(out_.sequence, phase_ == Phase::receiving_file ? limits::statement_bytes : packet_limit());
    if (!payload) return false;
    is_in_command_ = false;
    take(*payload);
  } catch (const SqlError& error) {
    end_with(error.condition());
  } catch (const MalformedBytes&) {
    end_with(client_ ? Condition{ErrorCode::malformed_packet, "Malformed communication packet"}
                     : Condition{ErrorCode::bad_handshake, "Bad handshake"});
  }
  return true;
}

void ClientSession::take(std::string_view payload) {
  if (phase_ == Phase::greeted) return authenticate(protocol::Credentials::from_login(payload));
  if (phase_ == Phase::receiving_file) return take_file_part(payload);
  if (phase_ == Phase::switching_plugin) {
    credentials_.proof = payload;
    return check_proof();
  }
  if (session() == nullptr) return dropped();
  ByteReader in(payload);
  const auto command = static_cast<Command>(in.byte());
  if (command == Command::change_user)
    return authenticate(protocol::Credentials::from_change_user(in, credentials_.capabilities));
  if (command == Command::reset_connection) return log_in(session()->database);
  try {
    obey(command, in);
  } catch (const SqlError& error) {
    out_.write_error(server().instance.policy.shown(error.condition()));
  } catch (const Refusal& refusal) {
    out_.write_error(error_for(refusal));
  }
}

void ClientSession::obey(Command command, ByteReader in) {
  const auto run_text = [this](std::string statement) { run(std::move(statement), protocol::RowFormat::text); };
  switch (command) {
    case Command::quit: return hang_up();
    case Command::query: return query(in.rest());
    case Command::init_database: return run_text("USE " + quote_identifier(in.rest()));
    case Command::field_list: return list_fields(protocol::read_terminated(in));
    case Command::refresh: return run_text(flush_statement(in.byte()));
    case Command::shutdown: return run_text("SHUTDOWN");
    case Command::process_info: return run_text("SHOW PROCESSLIST");
    case Command::process_kill: return run_text(fmt::format("KILL {}", in.number(4)));
    // It keeps wait_timeout off, which only a statement does in the model.
    case Command::ping:
      return Clock::now() - last_statement_at_ > std::chrono::milliseconds(250) ? run_text("DO 0")
                                                                                : out_.write_ok(ending());
    case Command::statistics:
      return out_.write([this](ByteWriter& out) {
        out.bytes(fmt::format("Uptime: {}  Threads: {}",
                              (server().instance.world_time - server().instance.started_at) / one_second,
                              server().connections.size()));
      });
    case Command::set_option:
      credentials_.capabilities &= ~protocol::Capability::multi_statements;
      if (in.number(2) == 0) credentials_.capabilities |= protocol::Capability::multi_statements;
      return out_.write_eof(ending());
    case Command::prepare: return prepare(in.rest());
    case Command::execute:
    case Command::send_long_data:
    case Command::close_statement:
    case Command::reset_statement:
    case Command::fetch: return use_prepared(command, in);
    case Command::register_replica: return register_replica(in);
    case Command::binlog_dump:
    case Command::binlog_dump_gtid: return start_dump(command, in);
    default: fail(ErrorCode::unknown_command, "Unknown command");
  }
}

void ClientSession::end_with(const Condition& error) {
  out_.write_error(server().instance.policy.shown(error));
  hang_up();
}

void ClientSession::hang_up() {
  phase_ = Phase::over;
  dump_.reset();
  log_out();
}

void ClientSession::dropped() {
  client_.reset();
  hang_up();
  wake_();
}

}  // namespace replsim::serve
