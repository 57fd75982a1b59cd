#pragma once

#include "model/exec/hooks.hpp"
#include "model/exec/settings.hpp"

namespace replsim {

/// What a server is started with: its release and its my.cnf.
struct Configuration {
  /// `number` counts from 1 in order of declaration, and gives the default server_id and server_uuid.
  Configuration(std::uint32_t number, Policy release);

  /// Refuses an option or value that no release would take.
  static void check(std::string_view option, std::string_view value);
  /// Refuses an option that its release lacks, or a value that is wrong or not modelled.
  void set(std::string_view option, std::string_view value);

  Policy policy;
  Settings options;
  std::shared_ptr<const DataFiles> data_files;  // null where there are none
};

}  // namespace replsim
