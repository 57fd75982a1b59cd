// Policy files. docs/policies.md gives their format.

#include "sim/scenario/policy_file.hpp"

#include <toml++/toml.h>

#include "model/base/text.hpp"
#include "model/cluster/configuration.hpp"
#include "model/exec/variable_table.hpp"
#include "sim/formats/option_file.hpp"
#include "sim/scenario/directive.hpp"
#include "sim/scenario/rule_setting.hpp"
#include "sim/scenario/server_options.hpp"
#include "sim/scenario/sources.hpp"

namespace replsim {
namespace {

constexpr std::int64_t format_version = 1;
constexpr std::size_t longest_chain = 20;
constexpr std::size_t largest_file = std::size_t{1} << 20U;

NamedPolicy load(std::string_view name, const std::filesystem::path& folder, std::size_t depth);

std::string word_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* truth = node.as_boolean()) return truth->get() ? "on" : "off";
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  throw Refusal("expected a string, a whole number, true or false");
}

std::string text_of(const toml::node& node, char separator) {
  if (!node.is_array()) return word_of(node);
  std::vector<std::string> words;
  for (const toml::node& item : *node.as_array()) words.push_back(word_of(item));
  return join(words, std::string(1, separator));
}

class PolicyReader {
 public:
  PolicyReader(const std::filesystem::path& path, std::string text) : path_(path) {
    sources_.add(path.string(), std::move(text));
  }

  NamedPolicy read(std::size_t depth) const {
    const toml::table file = parse();
    if (const toml::node* format = file.get("format")) at(format->source(), [format] { check_format(*format); });
    for (auto&& entry : file) at(entry.first.source(), [&entry] { check_key(entry.first.str(), entry.second); });
    NamedPolicy policy = load(Policy::default_profile, {}, depth);
    if (const toml::node* base = file.get("extends"))
      at(base->source(), [&] { policy = load(word_of(*base), path_.parent_path(), depth + 1); });
    if (const toml::table* rules = file["rules"].as_table()) policy.rules = policy.rules.with(read_rules(*rules));
    if (const toml::table* options = file["options"].as_table()) read_options(*options, policy);
    return policy;
  }

 private:
  static void check_format(const toml::node& format) {
    if (format.value<std::int64_t>() != format_version)
      throw Refusal(fmt::format("this replsim reads policy files of format {}", format_version));
  }

  static void check_key(std::string_view key, const toml::node& value) {
    constexpr std::array<std::string_view, 4> keys{"format", "extends", "rules", "options"};
    if (std::ranges::count(keys, key) == 0)
      throw Refusal(fmt::format("unknown key {}", key), {},
                    "a policy has extends = \"PROFILE\", a [rules] table and an [options] table");
    if (is_one_of(key, {"rules", "options"}) && !value.is_table())
      throw Refusal(fmt::format("{0} must be a table, opened by [{0}]", key));
  }

  Place place_of(const toml::source_region& region) const {
    const std::vector<std::string_view> lines = split(*sources_.text(0), '\n');
    const std::uint32_t line = region.begin.line;
    return {path_.string(), line, region.begin.column,
            std::string(line > 0 && line <= lines.size() ? lines[line - 1] : "")};
  }

  template <typename Action>
  void at(const toml::source_region& region, Action action) const {
    try {
      action();
    } catch (const PlacedRefusal&) {
      throw;
    } catch (const Refusal& refusal) {
      throw PlacedRefusal(refusal, place_of(region));
    }
  }

  toml::table parse() const {
    try {
      return toml::parse(*sources_.text(0));
    } catch (const toml::parse_error& error) {
      throw PlacedRefusal(Refusal(fmt::format("not TOML: {}", error.description())), place_of(error.source()));
    }
  }

  std::vector<RuleSetting> read_rules(const toml::table& table) const {
    std::vector<RuleSetting> settings;
    for (auto&& entry : table) {
      const RuleInfo* rule = nullptr;
      at(entry.first.source(), [&] { rule = &rule_named(entry.first.str()); });
      at(entry.second.source(),
         [&] { settings.push_back(rule_setting(*rule, text_of(entry.second, rule->separator()))); });
    }
    return settings;
  }

  void read_options(const toml::table& table, NamedPolicy& policy) const {
    for (auto&& entry : table) {
      std::string_view name;
      at(entry.first.source(), [&] {
        name = variable_named(entry.first.str()).name;
        if (!has_variable(policy.rules, name))
          throw Refusal(fmt::format("{} has no option {}", policy.rules.profile(), entry.first.str()));
      });
      at(entry.second.source(), [&] {
        const std::string value = text_of(entry.second, ',');
        Configuration(1, policy.rules).set(name, value);
        std::erase_if(policy.options, [name](const std::string& word) { return parse_option(word).name == name; });
        policy.options.push_back(fmt::format("{}={}", name, value));
      });
    }
  }

  const std::filesystem::path& path_;
  Sources sources_;
};

NamedPolicy load(std::string_view name, const std::filesystem::path& folder, std::size_t depth) {
  const std::filesystem::path path = (folder / name).lexically_normal();
  std::error_code unknown;
  const bool is_file = find_profile(name) == nullptr &&
                       (lower(name).ends_with(".toml") || std::filesystem::is_regular_file(path, unknown));
  if (is_option_file(name))
    return policy_of_option_file(std::string(name), path, Policy::named(Policy::default_profile));
  if (!is_file) return {std::string(name), Policy::named(name, name)};
  if (depth > longest_chain)
    throw Refusal(fmt::format("policy files extend one another in a circle, or more than {} deep", longest_chain));
  std::string text = read_text(path, name, largest_file);
  NamedPolicy policy = PolicyReader(path, std::move(text)).read(depth);
  policy.name = name;
  return policy;
}

}  // namespace

NamedPolicy policy_of_option_file(std::string name, const std::filesystem::path& path, const Policy& release) {
  NamedPolicy policy{std::move(name), release, server_options_in(path, release)};
  std::erase_if(policy.options, [](const std::string& word) {
    return is_one_of(parse_option(word).name, {"server_id", "server_uuid", "super_read_only"});
  });
  return policy;
}

NamedPolicy load_policy(std::string_view name, const std::filesystem::path& folder) { return load(name, folder, 0); }

}  // namespace replsim
