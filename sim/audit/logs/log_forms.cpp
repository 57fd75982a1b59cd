#include "sim/audit/logs/log_forms.hpp"

#include "model/base/text.hpp"

namespace replsim::audit {

const LogForm& form_of(std::string_view head) {
  const std::vector<std::string_view> lines = split(head, '\n');
  for (std::string_view line : lines) {
    line.remove_prefix(std::min(line.find_first_not_of('\0'), line.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    for (const LogForm* form : {&general_log, &slow_log, &binlog_text, &error_log}) {
      if (form->is_marked_by(line)) return *form;
    }
  }
  return !lines.empty() && is_banner(trim(lines.front())) ? general_log : sql_script;
}

std::optional<Release> release_in(std::string_view head) {
  for (const std::string_view label :
       {"-- Server version", ", Version: ", ", server v ", "\nVersion: '", "connections. Version: '"}) {
    const std::size_t at = head.find(label);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = head.substr(at + label.size());
    if (auto release = Release::parse(trim(rest.substr(0, rest.find('\n'))))) return release;
  }
  return std::nullopt;
}

bool is_banner(std::string_view line) {
  return (line.ends_with("started with:") && line.find(", Version: ") != std::string_view::npos) ||
         line.starts_with("Tcp port: ") || line.starts_with("TCP Port: ") ||
         (line.starts_with("Time") && line.ends_with("Argument"));
}

}  // namespace replsim::audit
