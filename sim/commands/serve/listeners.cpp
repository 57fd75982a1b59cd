#include "sim/commands/serve/listeners.hpp"

#include <list>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <sys/resource.h>

#include "sim/commands/serve/client_socket.hpp"

namespace replsim::serve {
namespace {

namespace asio = boost::asio;

constexpr std::chrono::milliseconds tick_period{5};

/// Leaves room for the files that the process opens besides.
std::size_t raise_file_limit() {
  constexpr rlim_t spare_files = 64;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 16384));
  setrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur - std::min(limit.rlim_cur, spare_files);
}

}  // namespace

class Listeners::State {
 public:
  State(std::size_t servers, std::uint16_t first_port)
      : most_connections_(std::min(bounds::connections, raise_file_limit() - servers)) {
    if (first_port + servers - 1 > std::numeric_limits<std::uint16_t>::max())
      throw Refusal(fmt::format("there are not {} ports from {} on", servers, first_port));
    for (std::size_t at = 0; at < servers; ++at) {
      ports.push_back(static_cast<std::uint16_t>(first_port == 0 ? 0 : first_port + at));
      ports_.push_back({Tcp::acceptor(io_)});
      reserve(static_cast<ServerId>(at));
    }
  }

  void open(LiveFleet& fleet) {
    fleet_ = &fleet;
    fleet.after_power_change = [this] { follow_power(); };
    fleet.may_trim = [this] {
      return std::ranges::none_of(sockets_, [](const auto& one) { return one->session().reads_old_log(); });
    };
    follow_power();
  }

  void run(const std::function<bool()>& goes_on) {
    tick(goes_on);
    io_.run();
    fleet_->after_power_change = nullptr;
    fleet_->may_trim = nullptr;
    for (Port& port : ports_) port.acceptor.close();
    for (const std::shared_ptr<ClientSocket>& socket : sockets_) socket->close();
  }

  std::vector<std::uint16_t> ports;

 private:
  struct Port {
    Tcp::acceptor acceptor;
    bool is_listening = false;
    bool is_accepting = false;
  };

  /// A port that is bound and does not listen refuses connections, and no other program can take it meanwhile.
  void reserve(ServerId id) {
    Port& port = ports_[id];
    Failure failure;
    port.acceptor.close(failure);
    port.is_listening = port.is_accepting = false;
    if (!port.acceptor.open(Tcp::v4(), failure) &&
        !port.acceptor.set_option(Tcp::acceptor::reuse_address(ports[id] != 0), failure))
      port.acceptor.bind({asio::ip::address_v4::loopback(), ports[id]}, failure);
    if (failure) throw Refusal(fmt::format("cannot listen on port {}: {}", ports[id], failure.message()));
    port.acceptor.set_option(Tcp::acceptor::reuse_address(true));
    ports[id] = port.acceptor.local_endpoint().port();
  }

  void follow_power() {
    for (ServerId id = 0; id < ports_.size(); ++id) {
      Port& port = ports_[id];
      if (fleet_->world().server(id).is_running == port.is_listening) continue;
      if (port.is_listening) {
        reserve(id);
        continue;
      }
      Failure failure;
      if (port.acceptor.listen(Tcp::acceptor::max_listen_connections, failure))
        throw Refusal(fmt::format("cannot listen on port {}: {}", ports[id], failure.message()));
      port.is_listening = true;
      accept(id);
    }
  }

  /// After a failure, such as a lack of files, the next tick tries again.
  void accept(ServerId id) {
    Port& port = ports_[id];
    if (!port.is_listening || std::exchange(port.is_accepting, true)) return;
    port.acceptor.async_accept([this, id](const Failure& failure, Tcp::socket socket) {
      if (failure == asio::error::operation_aborted) return;
      ports_[id].is_accepting = false;
      if (failure) return;
      admit(id, std::move(socket));
      accept(id);
    });
  }

  void admit(ServerId id, Tcp::socket socket) {
    Failure failure;
    const std::uint16_t client_port = socket.remote_endpoint(failure).port();
    if (failure) return;
    if (sockets_.size() >= most_connections_) {
      protocol::PacketWriter refusal;
      refusal.write_error({ErrorCode::too_many_connections, "Too many connections"});
      socket.write_some(asio::buffer(refusal.unsent().data(), refusal.unsent().size()), failure);
      return;
    }
    sockets_.emplace_back(std::make_shared<ClientSocket>(std::move(socket), client_port, *fleet_, id))->flush();
  }

  void tick(const std::function<bool()>& goes_on) {
    fleet_->tick();
    for (auto socket = sockets_.begin(); socket != sockets_.end();) {
      const bool was_closed = (*socket)->is_closed();
      (*socket)->tick();
      socket = was_closed ? sockets_.erase(socket) : std::next(socket);
    }
    for (ServerId id = 0; id < ports_.size(); ++id) accept(id);
    if (!goes_on()) return io_.stop();
    timer_.expires_after(tick_period);
    timer_.async_wait([this, &goes_on](const Failure& /*failure*/) { tick(goes_on); });
  }

  asio::io_context io_{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};
  asio::steady_timer timer_{io_};
  std::size_t most_connections_;
  std::vector<Port> ports_;
  std::list<std::shared_ptr<ClientSocket>> sockets_;
  LiveFleet* fleet_ = nullptr;
};

Listeners::Listeners(std::size_t servers, std::uint16_t first_port)
    : state_(std::make_unique<State>(servers, first_port)) {}
Listeners::~Listeners() = default;

const std::vector<std::uint16_t>& Listeners::ports() const { return state_->ports; }
void Listeners::open(LiveFleet& fleet) { state_->open(fleet); }
void Listeners::run(const std::function<bool()>& goes_on) { state_->run(goes_on); }

}  // namespace replsim::serve
