#include "model/binlog/unsafe_reasons.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

struct HazardText {
  std::string_view name;
  std::string_view reason;
};

constexpr auto hazard_texts = std::to_array<HazardText>({
    {"limit", "LIMIT takes whichever rows come first, and their order can differ between servers"},
    {"system-function", "it calls a function whose value can differ between servers"},
    {"system-variable", "it reads a system variable that the log does not carry"},
    {"skip-locked", "which rows are locked differs between servers"},
    {"insert-ignore-select", "the order of the selected rows decides which are ignored"},
    {"insert-select-update", "the order of the selected rows decides which are updated"},
    {"replace-select", "the order of the selected rows decides which are replaced"},
    {"update-ignore", "the order of the rows decides which are ignored"},
    {"upsert-on-several-keys",
     "with several unique keys, the order in which they are checked decides which row is updated"},
    {"auto-increment-in-substatement",
     "a trigger or function writes an AUTO_INCREMENT table, and the log carries only one generated value"},
    {"auto-increment-from-select", "the order of the selected rows decides which AUTO_INCREMENT value each gets"},
    {"auto-increment-not-first", "its AUTO_INCREMENT column is not the first of a key"},
    {"auto-increment-interleaved",
     "under innodb_autoinc_lock_mode=2, concurrent statements take AUTO_INCREMENT values in turn"},
    {"volatile-default", "a column's default expression can give another value on a replica"},
    {"insert-delayed", "another thread inserts its rows later, without the session's variables"},
    {"mixed-engines", "it uses transactional and non-transactional tables together inside a transaction"},
    {"nontransactional-after-transactional",
     "it changes a non-transactional table at once, but is logged only when its transaction ends"},
});

bool counts_limit(const Facts& facts, const Policy& policy) {
  const bool is_excused = facts.own_limit == OwnLimit::fixes_rows && policy.is_on(Rule::ordered_limit_is_safe);
  if (policy.is_on(Rule::only_own_limit_is_unsafe)) return facts.own_limit != OwnLimit::none && !is_excused;
  return facts.limits > (is_excused ? 1U : 0U);
}

bool counts_function(const Facts& facts, const Policy& policy) {
  return facts.culprits.empty() || std::ranges::any_of(facts.culprits, [&policy](const std::string& culprit) {
           return culprit.ends_with("()") &&
                  !policy.lists(Rule::functions_thought_safe, lower(culprit.substr(0, culprit.size() - 2)));
         });
}

bool counts_nested_counter(const Facts& facts, const Policy& policy) {
  const auto has_counter = [](const TableUse& use) { return use.written && use.schema->auto_column(); };
  return policy.is_on(Rule::nested_auto_increment_is_unsafe) || std::ranges::count_if(facts.tables, has_counter) > 1;
}

}  // namespace

std::string_view name_of(Hazard hazard) { return hazard_texts[static_cast<std::size_t>(hazard)].name; }
std::string_view describe(Hazard hazard) { return hazard_texts[static_cast<std::size_t>(hazard)].reason; }

std::vector<std::string_view> hazard_names() {
  std::vector<std::string_view> names(hazard_texts.size());
  std::ranges::transform(hazard_texts, names.begin(), &HazardText::name);
  return names;
}

Hazards without_listed(Hazards hazards, const Policy& policy, Rule list) {
  if (hazards.empty() || policy.value(list).empty()) return hazards;
  for (const Hazard hazard : hazards.members()) {
    if (policy.lists(list, name_of(hazard))) hazards.remove(hazard);
  }
  return hazards;
}

Hazards recognised(Hazards hazards, const Facts& facts, const Policy& policy) {
  if (hazards.has(Hazard::limit) && !counts_limit(facts, policy)) hazards.remove(Hazard::limit);
  if (hazards.has(Hazard::system_function) && !counts_function(facts, policy)) hazards.remove(Hazard::system_function);
  if (hazards.has(Hazard::auto_increment_in_substatement) && !counts_nested_counter(facts, policy))
    hazards.remove(Hazard::auto_increment_in_substatement);
  return without_listed(hazards, policy, Rule::unknown_unsafe_reasons);
}

}  // namespace replsim
