#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// MariaDB's GTIDs. Each domain is one ordered stream, so a position in it stands for all that came before.
namespace replsim {

struct DomainGtid {
  std::uint32_t domain = 0;
  std::uint32_t server_id = 0;
  std::uint64_t sequence = 0;

  auto operator<=>(const DomainGtid&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 misreads it
  std::string to_string() const;
};

/// Raises 1941 if the text is not a list of GTIDs.
std::vector<DomainGtid> parse_domain_gtids(std::string_view text);

/// One GTID for each domain, as in gtid_slave_pos.
struct DomainPosition {
  /// Raises 1941, or 1943 if a domain comes twice.
  static DomainPosition parse(std::string_view text);

  void set(const DomainGtid& gtid) { by_domain[gtid.domain] = gtid; }
  const DomainGtid* find(std::uint32_t domain) const;
  /// Whether its sequence numbers are at least the other's, in each of the other's domains.
  bool has_reached(const DomainPosition& other) const;
  std::string to_string() const;

  std::map<std::uint32_t, DomainGtid> by_domain;
};

/// What a log has held, as in gtid_binlog_state: the last GTID of each server in each domain.
class DomainState {
 public:
  void add(const DomainGtid& gtid);
  /// Raises the domain's sequence counter to at least this GTID's, without adding it to gtid_binlog_state. Use it for a
  /// GTID that was applied but not logged, so that the next local GTID gets a higher sequence number.
  void count_past(const DomainGtid& gtid);
  std::uint64_t next_sequence(std::uint32_t domain) const;

  /// Whether the log has had that server's GTID, or a later one of that server's.
  bool has_reached(const DomainGtid& gtid) const;
  /// gtid_binlog_pos.
  const DomainPosition& latest() const { return latest_; }
  /// With each domain's latest after its others.
  std::vector<DomainGtid> all() const;
  std::string to_string() const;

 private:
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> sequences_;  // by domain and server
  std::map<std::uint32_t, std::uint64_t> counters_;
  DomainPosition latest_;
};

/// gtid_current_pos: what was applied, unless the server has itself logged something later.
DomainPosition current_position(DomainPosition applied, const DomainState& logged, std::uint32_t server_id);

}  // namespace replsim
