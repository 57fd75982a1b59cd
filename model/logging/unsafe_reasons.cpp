#include "model/logging/unsafe_reasons.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

struct UnsafeReasonText {
  std::string_view name;
  std::string_view reason;
};

constexpr auto unsafe_reason_texts = std::to_array<UnsafeReasonText>({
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
    {"xa",
     "an XA transaction is logged when it is prepared, and so not always in the order in which its locks were taken"},
    {"sequence", "each server has its own cache of a sequence's values"},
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

std::string_view name_of(UnsafeReason unsafe_reason) {
  return unsafe_reason_texts[static_cast<std::size_t>(unsafe_reason)].name;
}
std::string_view describe(UnsafeReason unsafe_reason) {
  return unsafe_reason_texts[static_cast<std::size_t>(unsafe_reason)].reason;
}

std::vector<std::string_view> unsafe_reason_names() {
  std::vector<std::string_view> names(unsafe_reason_texts.size());
  std::ranges::transform(unsafe_reason_texts, names.begin(), &UnsafeReasonText::name);
  return names;
}

UnsafeReasons without_listed(UnsafeReasons unsafe_reasons, const Policy& policy, Rule list) {
  if (unsafe_reasons.empty() || policy.value(list).empty()) return unsafe_reasons;
  for (const UnsafeReason unsafe_reason : unsafe_reasons.members()) {
    if (policy.lists(list, name_of(unsafe_reason))) unsafe_reasons.remove(unsafe_reason);
  }
  return unsafe_reasons;
}

UnsafeReasons recognised(UnsafeReasons unsafe_reasons, const Facts& facts, const Policy& policy) {
  if (unsafe_reasons.has(UnsafeReason::limit) && !counts_limit(facts, policy))
    unsafe_reasons.remove(UnsafeReason::limit);
  if (unsafe_reasons.has(UnsafeReason::system_function) && !counts_function(facts, policy))
    unsafe_reasons.remove(UnsafeReason::system_function);
  if (unsafe_reasons.has(UnsafeReason::auto_increment_in_substatement) && !counts_nested_counter(facts, policy))
    unsafe_reasons.remove(UnsafeReason::auto_increment_in_substatement);
  return without_listed(unsafe_reasons, policy, Rule::unknown_unsafe_reasons);
}

}  // namespace replsim
