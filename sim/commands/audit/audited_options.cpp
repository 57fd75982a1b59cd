#include "sim/commands/audit/audited_options.hpp"

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "sim/commands/audit/workload/session_settings.hpp"
#include "sim/runner/overrides.hpp"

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
                          "innodb_strict_mode",
                          "log_bin_trust_function_creators",
                          "sql_mode",
                          "sysdate_is_now",
                          "transaction_isolation"});
}

/// What would change the verdicts, if the audit took account of it.
bool is_passed_over(std::string_view name, std::string_view value) {
  const bool is_off = is_one_of(value, {"0", "OFF"});
  return name == "log_bin" ? is_off
                           : !is_off && (name.starts_with("replicate_") ||
                                         is_one_of(name, {"lower_case_table_names", "init_connect"}));
}

}  // namespace

std::vector<std::string> audited_options(const OptionFile& file, const Policy& policy, std::vector<Remark>& notes) {
  std::vector<std::string> words;
  for (const FileOption& option : file.options) {
    if (option.is_loose && !has_variable(policy, option.name)) continue;
    if (is_passed_over(option.name, option.value))
      notes.push_back(
          {option.place,
           fmt::format("this setting of {} is not audited; the verdicts are for a server without it", option.name)});
    if (!bears_on_logging(option.name)) continue;
    try {
      check_option({option.name, option.value});
    } catch (const Refusal& refusal) {
      throw PlacedRefusal(refusal, option.place);
    }
    words.push_back(option.name + '=' + option.value);
  }
  return words;
}

std::vector<UnreadLines> unaudited_options(const OptionFile& file) {
  std::vector<UnreadLines> unread = file.unread;
  for (const FileOption& option : file.options) {
    if (option.name == "ansi" || (option.name == "init_connect" && names_logging_setting(lower(option.value))))
      unread.push_back({option.place, 1, option.name + " changes how sessions log, and is not modelled"});
  }
  return unread;
}

}  // namespace replsim::audit
