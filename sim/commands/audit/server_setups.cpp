#include "sim/commands/audit/server_setups.hpp"

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "sim/commands/audit/audited_options.hpp"

namespace replsim::audit {
namespace {

/// Empty if the word is none of these.
std::string option_meant_by(std::string_view word) {
  std::string name = upper(trim(word.substr(word.find('=') + 1)));
  std::ranges::replace_if(
      name, [](char c) { return c == ' ' || c == '_'; }, '-');
  if (is_one_of(name, {"READ-UNCOMMITTED", "READ-COMMITTED", "REPEATABLE-READ", "SERIALIZABLE"}))
    return "transaction_isolation=" + name;
  if (word.find('=') != std::string_view::npos) return std::string(word);
  if (is_one_of(name, {"STATEMENT", "MIXED", "ROW"})) return "binlog_format=" + name;
  return is_one_of(name, {"ENFORCE-GTID-CONSISTENCY", "GTID-MODE"}) ? std::string(word) + "=ON" : "";
}

}  // namespace

Setup audited_setup(Overrides given, const std::optional<Release>& release, std::span<const std::string> option_files,
                    std::vector<Remark>& notes, std::vector<UnreadLines>& unread) {
  if (!given.profile) {
    const Policy policy = release ? release->policy() : Policy::named(Policy::default_profile);
    given.profile = NamedPolicy{std::string(policy.profile()), policy};
    if (!release || !release->is_modelled()) {
      notes.push_back(
          {{},
           fmt::format("{}, so the audit is of {}; --profile chooses another",
                       release ? release->series() + " is not modelled" : "no file names the server's version",
                       policy.profile())});
    }
  }
  for (const Option& option : options_of(given)) {
    if (variable_named(option.name).name.starts_with("replicate_"))
      not_modelled(fmt::format("{}, in an audit", option.name), {}, "--replica-schema can leave tables out");
  }
  OptionFile file;
  for (const std::string& path : option_files) read_option_file(path, given.profile->rules, file);
  const std::vector<std::string> from_files = audited_options(file, given.profile->rules, notes);
  std::ranges::copy(unaudited_options(file), std::back_inserter(unread));
  const std::vector<std::string> from_policy = std::exchange(given.profile->options, {});
  const std::vector<std::string> typed = std::exchange(given.options, {"binlog_format=STATEMENT"});
  return Setup(std::move(given)).with(from_policy).with(from_files).with(typed);
}

std::optional<std::string> why_rejected(const Policy& release, std::string_view option, std::string_view value) {
  if (!has_variable(release, option)) return fmt::format("{} has no option {}", release.profile(), option);
  try {
    Configuration(1, release).set(option, value);
  } catch (const Refusal& refusal) {
    if (refusal.kind() != Refusal::Kind::not_modelled) return refusal.what();
  }
  return std::nullopt;
}

Setup target_setup(const Setup& audited, std::span<const std::string> words) {
  Overrides overrides = audited.overrides();
  std::vector<std::string> options;
  for (const std::string& word : words) {
    const std::string option = word.starts_with("profile=") ? "" : option_meant_by(word);
    if (option.empty()) {
      overrides.profile = read_argument("--target", word.substr(word.find('=') + 1),
                                        [](std::string_view name) { return load_policy(name); });
      for (std::string& own : std::exchange(overrides.profile->options, {})) options.push_back(std::move(own));
    } else {
      read_argument("--target", option, [](std::string_view text) { check_option(parse_option(text)); });
      options.push_back(option);
    }
  }
  // An option file's lines that the target rejects are reported, and the workload is judged without them.
  std::erase_if(overrides.options, [&](const std::string& word) {
    const Option option = parse_option(word);
    return why_rejected(overrides.profile->rules, option.name, option.value).has_value();
  });
  return Setup(std::move(overrides)).with(options);
}

}  // namespace replsim::audit
