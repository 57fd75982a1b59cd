#include "sim/scenario/release.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

std::optional<Release> release_after(std::string_view head, std::string_view label) {
  const std::size_t at = head.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = head.substr(at + label.size());
  return Release::parse(trim(rest.substr(0, rest.find('\n'))));
}

}  // namespace

std::optional<Release> Release::of_dump(std::string_view head) {
  constexpr std::size_t header_bytes = 4096;
  const std::string_view header = head.substr(0, header_bytes);
  std::optional<Release> release;
  // As phpMyAdmin, mysqldump and mysqlbinlog have it.
  for (const std::string_view label : {"-- Server version:", "-- Server version", "Start: binlog v 4, server v "}) {
    if (!release) release = release_after(header, label);
  }
  return release;
}

std::optional<Release> Release::of_log_or_dump(std::string_view head) {
  std::optional<Release> release = of_dump(head);
  for (const std::string_view label : {", Version: ", ", server v ", "Version: '", " (mysqld "}) {
    if (!release) release = release_after(head, label);
  }
  return release;
}

std::optional<Release> Release::parse(std::string_view version) {
  constexpr std::string_view disguise = "5.5.5-";  // that MariaDB puts on for old clients
  const bool is_mariadb = lower(version).find("mariadb") != std::string::npos;
  if (is_mariadb && version.starts_with(disguise)) version.remove_prefix(disguise.size());
  const std::vector<std::string_view> parts = split(version.substr(0, version.find_first_not_of("0123456789.")), '.');
  if (parts.size() < 3) return std::nullopt;
  int number = 0;
  for (const std::string_view part : std::span(parts).first(3))
    number = number * 100 + static_cast<int>(std::min<std::int64_t>(parse_integer(part).value_or(0), 99));
  return Release{is_mariadb, number};
}

std::string Release::series() const {
  return fmt::format("{} {}.{}", is_mariadb ? "MariaDB" : "MySQL", number / 10'000, number / 100 % 100);
}

Policy Release::policy() const {
  static const std::vector<Policy> current = [] {
    std::vector<Policy> policies;
    for (const Profile& profile : all_profiles()) {
      if (profile.standing == Profile::Standing::current) policies.push_back(Policy::named(profile.name));
    }
    return policies;
  }();
  return std::ranges::min(current, {}, [this](const Policy& policy) {
    const Release other = of(policy);
    return std::pair{other.is_mariadb != is_mariadb, std::abs(other.number / 100 - number / 100)};
  });
}

}  // namespace replsim
