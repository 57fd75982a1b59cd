#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace replsim::mysqltest {

class TestDriver;

/// An include of mysql-test-run that is known by its name and purpose, so that no tree is needed.
struct StandardInclude {
  enum class Needs : std::uint8_t { nothing, binary_log, replica };

  std::string_view names;              // under include/, without .inc; those of each flavour, parted by spaces
  void (*run)(TestDriver&) = nullptr;  // none for a requirement that every simulated server meets
  Needs needs = Needs::nothing;
  std::string_view option;  // that it has every server start with
  std::string_view skips;   // why no simulated server meets it
};

/// By its path, as in "include/master-slave.inc". Null for any other.
const StandardInclude* find_standard_include(std::string_view path);

/// "1->2->3, 1->4" is two chains, and "none" is none. Throws Refusal, unless it is lenient.
std::vector<std::vector<std::size_t>> parse_topology(std::string_view text, bool is_lenient = false);

}  // namespace replsim::mysqltest
