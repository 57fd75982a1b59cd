#pragma once

#include <filesystem>

#include "model/cluster/world.hpp"

namespace replsim {

/// Writes FOLDER/SERVER/binlog.000001 and so on. Before it writes any, it refuses a folder that has log files already.
void save_binary_logs(const World& world, const std::filesystem::path& folder);

}  // namespace replsim
