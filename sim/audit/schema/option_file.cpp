#include "sim/audit/schema/option_file.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "sim/audit/logs/line_reader.hpp"
#include "sim/play/overrides.hpp"

namespace replsim::audit {
namespace {

bool bears_on_logging(std::string_view name) {
  return is_one_of(name, {"autocommit",
                          "auto_increment_increment",
                          "auto_increment_offset",
                          "binlog_direct_non_transactional_updates",
                          "binlog_do_db",
                          "binlog_format",
                          "binlog_ignore_db",
                          "binlog_row_image",
                          "character_set_server",
                          "collation_server",
                          "default_storage_engine",
                          "default_tmp_storage_engine",
                          "div_precision_increment",
                          "enforce_gtid_consistency",
                          "explicit_defaults_for_timestamp",
                          "group_concat_max_len",
                          "gtid_mode",
                          "innodb_autoinc_lock_mode",
                          "log_bin_trust_function_creators",
                          "sql_mode",
                          "transaction_isolation",
                          "tx_isolation"});
}

/// What would change the verdicts, if the audit took account of it.
bool is_passed_over(std::string_view name, std::string_view value) {
  const bool is_off = is_one_of(value, {"0", "OFF"});
  return name == "log_bin" ? is_off
                           : !is_off && (name.starts_with("replicate_") ||
                                         is_one_of(name, {"sysdate_is_now", "lower_case_table_names", "init_connect"}));
}

/// As in [mysqld], [server] or [mysqld-5.7].
bool is_read_by(std::string_view group, const Policy& policy) {
  const int version = policy.dialect().version;
  const std::string series = fmt::format("-{}.{}", version / 10'000, version / 100 % 100);
  if (group.ends_with(series)) group.remove_suffix(series.size());
  return is_one_of(group, {"mysqld", "server"}) ||
         (is_one_of(group, {"mariadb", "mariadbd"}) && policy.is_on(Rule::domain_gtids));
}

struct Setting {
  std::string name;
  std::string value;
};

Setting setting_in(std::string_view line) {
  const std::size_t equals = line.find('=');
  Setting setting{lower(trim(line.substr(0, equals))),
                  std::string(equals == std::string_view::npos ? "ON" : unquoted(trim(line.substr(equals + 1))))};
  std::ranges::replace(setting.name, '-', '_');
  const auto drop = [&setting](std::string_view prefix) {
    const bool has_prefix = setting.name.starts_with(prefix);
    if (has_prefix) setting.name.erase(0, prefix.size());
    return has_prefix;
  };
  drop("loose_");
  drop("enable_");
  if (drop("skip_") || drop("disable_")) setting.value = "OFF";
  return setting;
}

/// The last of an option wins, but the filters add up.
void add(const Setting& setting, std::vector<std::string>& options) {
  const std::string start = std::string(variable_named(setting.name).name) + '=';
  if (!setting.name.ends_with("_db"))
    std::erase_if(options, [&start](const std::string& earlier) { return earlier.starts_with(start); });
  options.push_back(start + setting.value);
}

}  // namespace

void read_option_file(const std::string& path, const Policy& policy, std::vector<std::string>& options,
                      std::vector<Remark>& notes) {
  LineReader lines(path);
  std::optional<bool> in_own_group;
  while (const std::optional<std::string_view> raw = lines.next()) {
    const Place place{lines.name(), static_cast<std::uint32_t>(lines.line_number())};
    const std::string_view line = trim(raw->substr(0, raw->find('#')));
    if (line.empty() || line.front() == ';') continue;
    if (line.front() == '!') {
      notes.push_back({place, "an included file is not read: give each with --config"});
    } else if (line.front() == '[') {
      in_own_group = is_read_by(trim(line.substr(1, line.find(']') - 1)), policy);
    } else if (!in_own_group) {
      throw PlacedRefusal(Diagnostic{place, "an option file starts with a group, such as [mysqld]"});
    } else if (const Setting setting = setting_in(line); *in_own_group && bears_on_logging(setting.name)) {
      try {
        check_option({setting.name, setting.value});
      } catch (const Refusal& refusal) {
        throw PlacedRefusal(refusal, place);
      }
      add(setting, options);
    } else if (*in_own_group && is_passed_over(setting.name, setting.value)) {
      notes.push_back({place, fmt::format("this setting of {} is not audited; the verdicts are for a server without it",
                                          setting.name)});
    }
  }
}

}  // namespace replsim::audit
