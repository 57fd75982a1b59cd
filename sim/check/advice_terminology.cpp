#include "sim/check/advice_terminology.hpp"

#include <regex>

#include <boost/algorithm/string/replace.hpp>

#include "model/inventory/inventory.hpp"
#include "model/inventory/syntax_forms.hpp"

namespace replsim {
namespace {

/// The release's name for a variable, or the word itself if that is no variable or the release has it.
std::string own_name(const Inventory& inventory, const std::string& word) {
  if (inventory.variable(word)) return word;
  if (const auto own = inventory.variable_spelt(modern_spelling(word))) return std::string(own->name);
  return word == "super_read_only" ? "read_only" : word;
}

}  // namespace

std::string in_vocabulary_of(const Policy& policy, std::string advice) {
  const Inventory& inventory = policy.inventory();
  for (const SyntaxForm& form : syntax_forms()) {
    if (form.words.starts_with("^ ") && !form.instead.empty() &&
        inventory.find(Inventory::Section::syntax, form.words) != nullptr)
      boost::replace_all(advice, SyntaxForm::name_of(form.words), form.instead);
  }
  static const std::regex variable(R"(\b(super_read_only|[a-z_]*(replica|source)_[a-z_]+)\b)");
  std::string text;
  std::smatch match;
  for (; std::regex_search(advice, match, variable); advice = match.suffix())
    text += match.prefix().str() + own_name(inventory, match.str());
  return text + advice;
}

}  // namespace replsim
