#include "sim/logs/server_files.hpp"

#include <algorithm>
#include <set>

#include "sim/formats/binlog_reader.hpp"
#include "sim/io/placed_refusal.hpp"

namespace replsim {
namespace {

/// A server's folder may be its whole data directory, so only files that are named so are taken for status output.
bool is_status_name(const std::filesystem::path& path) {
  const std::string name = lower(log_name_of(path));
  return !name.starts_with('.') && (name.ends_with(".txt") || name.find("status") != std::string::npos ||
                                    name.find("variables") != std::string::npos);
}

bool is_relay_log(const std::filesystem::path& path) {
  LogDecoder decoder;
  const BinlogReader reader(path, decoder);
  return reader.damage() ? log_name_of(path).find("relay") != std::string::npos : reader.is_relay_log();
}

/// In the order of their numbers. Any other log file would be read as a part of the same log.
void sort_logs(ServerFiles& server) {
  const auto name_of = [](const std::filesystem::path& path) { return LogName::parse(log_name_of(path)); };
  std::ranges::stable_sort(server.logs, {}, [&](const std::filesystem::path& path) { return name_of(path).number; });
  const auto odd = std::ranges::adjacent_find(server.logs, [&](const auto& one, const auto& next) {
    return name_of(one).base != name_of(next).base || name_of(one).number == name_of(next).number;
  });
  if (odd != server.logs.end())
    throw PlacedRefusal(
        Diagnostic{{odd->string()},
                   fmt::format("this and {} are copies of one file, or files of two binary logs", odd[1].string()),
                   "give each log file once, under the name that its server gave it"});
}

std::set<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  return {std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator()};
}

}  // namespace

void add_server_files(std::vector<ServerFiles>& servers, const std::string& name, const std::filesystem::path& path) {
  const auto known = std::ranges::find(servers, name, &ServerFiles::name);
  ServerFiles& server = known != servers.end() ? *known : servers.emplace_back(ServerFiles{name});
  const auto add_log = [&server](const std::filesystem::path& log) {
    (is_relay_log(log) ? server.relay_logs : server.logs).push_back(log);
  };
  if (std::filesystem::is_directory(path)) {
    const std::vector<std::filesystem::path> logs = binary_logs_in(path);
    std::ranges::for_each(logs, add_log);
    for (const std::filesystem::path& file : entries_of(path)) {
      if (std::filesystem::is_regular_file(file) && is_status_name(file) && std::ranges::count(logs, file) == 0)
        server.statuses.push_back(file);
    }
  } else if (is_binary_log_file(path) || LogName::parse(log_name_of(path)).number > 0) {
    add_log(path);
  } else {
    server.statuses.push_back(path);
  }
  sort_logs(server);
}

void add_server_files(std::vector<ServerFiles>& servers, const std::string& name_and_path) {
  const std::size_t equals = name_and_path.find('=');
  if (equals == 0 || equals == std::string::npos || name_and_path.find('/') < equals)
    throw Refusal(fmt::format("expected NAME=PATH, found '{}'", name_and_path));
  add_server_files(servers, name_and_path.substr(0, equals), name_and_path.substr(equals + 1));
}

void add_server_folders(std::vector<ServerFiles>& servers, const std::filesystem::path& folder) {
  for (const std::filesystem::path& path : entries_of(folder)) {
    if (std::filesystem::is_directory(path) && !path.filename().string().starts_with('.'))
      add_server_files(servers, path.filename(), path);
  }
  std::erase_if(servers, [](const ServerFiles& one) { return one.logs.empty() && one.statuses.empty(); });
}

}  // namespace replsim
