#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// The binary logs and status output that have been gathered from real servers.
namespace replsim {

struct ServerFiles {
  std::string name;
  std::vector<std::filesystem::path> logs;  // in order
  std::vector<std::filesystem::path> relay_logs;
  std::vector<std::string> statuses;
};

// All of these throw Refusal.
/// Adds a folder's logs and status files, or one such file, to those of that server.
void add_server_files(std::vector<ServerFiles>& servers, const std::string& name, const std::filesystem::path& path);
/// For a flag's NAME=PATH.
void add_server_files(std::vector<ServerFiles>& servers, const std::string& name_and_path);
/// Adds each folder in that one that has logs or status files, as the server of its name.
void add_server_folders(std::vector<ServerFiles>& servers, const std::filesystem::path& folder);

}  // namespace replsim
