#pragma once

#include <filesystem>
#include <map>

#include "sim/commands/diagnose/repair.hpp"

namespace replsim::incident {

/// The repairs of an incident, as a script for each server that has a part in one.
class RepairFiles {
 public:
  void add(const GivenLink& link, const Repair& repair);
  bool empty() const { return scripts_.empty(); }
  /// Writes FOLDER/SERVER.sql. Before it writes any, it refuses a folder that has such a file already. Gives their
  /// paths.
  std::vector<std::string> save_in(const std::filesystem::path& folder) const;

 private:
  std::map<std::string, std::string> scripts_;
};

/// The statement as the mysql client reads it, whatever it holds.
std::string terminated(const std::string& statement);

}  // namespace replsim::incident
