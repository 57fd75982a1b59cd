#include "model/inventory/inventory.hpp"

#include <algorithm>
#include <deque>

#include "model/base/embedded_file.hpp"
#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {

std::span<const EmbeddedFile> inventory_files();

namespace {

std::vector<Inventory::Entry> entries_in(std::string_view text, std::string_view section) {
  const std::size_t heading = text.find(fmt::format("\n[{}]", section));
  ensure(heading != std::string_view::npos, "an inventory has every section");
  text.remove_prefix(text.find('\n', heading + 1) + 1);
  std::vector<Inventory::Entry> entries;
  while (!text.empty() && text.front() != '\n') {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size() + 1);
    const auto field = [&line] {
      const std::string_view first = line.substr(0, line.find('\t'));
      line.remove_prefix(std::min(first.size() + 1, line.size()));
      return first;
    };
    entries.push_back({field(), field(), line});
  }
  return entries;
}

std::string with_word(std::string name, std::string_view from, std::string_view to) {
  const std::string padded = '_' + name + '_';
  for (std::size_t at = padded.size();
       at > 0 && (at = padded.rfind(fmt::format("_{}_", from), at - 1)) != std::string::npos;)
    name.replace(at, from.size(), to);
  return name;
}

}  // namespace

std::string modern_spelling(std::string_view variable) {
  std::string spelling = lower(variable);
  std::ranges::replace(spelling, '-', '_');
  if (spelling.find("slave") != std::string::npos) spelling = with_word(spelling, "slave", "replica");
  if (spelling.starts_with("rpl_semi_sync_master") || spelling == "master_verify_checksum" ||
      spelling == "sync_master_info")
    spelling = with_word(spelling, "master", "source");
  if (spelling.starts_with("tx_")) spelling.replace(0, 2, "transaction");
  return spelling;
}

std::span<const Inventory* const> Inventory::all() {
  static std::deque<Inventory> owned;
  static const std::vector<const Inventory*> inventories = [] {
    std::vector<const Inventory*> made;
    for (const EmbeddedFile& file : inventory_files())
      made.push_back(&owned.emplace_back(file.path.substr(0, file.path.rfind('.')), file.text));
    return made;
  }();
  return inventories;
}

const Inventory& Inventory::named(std::string_view release) {
  const auto found = std::ranges::find(all(), release, &Inventory::release);
  ensure(found != all().end(), "a profile's inventory exists");
  return **found;
}

const Inventory& Inventory::usual() {
  static const Inventory& inventory = named("mysql-8.4");
  return inventory;
}

std::span<const Inventory::Entry> Inventory::entries(Section section) const {
  const auto at = static_cast<std::size_t>(section);
  std::call_once(parts_[at].once, [&] { parts_[at].entries = entries_in(text_, section_names[at]); });
  return parts_[at].entries;
}

const Inventory::Entry* Inventory::find(Section section, std::string_view name) const {
  const std::string wanted = lower(name);
  const std::span<const Entry> listed = entries(section);
  const auto found = std::ranges::lower_bound(listed, std::string_view(wanted), {}, &Entry::name);
  return found != listed.end() && found->name == wanted ? &*found : nullptr;
}

bool Inventory::any_has(Section section, std::string_view name) {
  return std::ranges::any_of(all(), [&](const Inventory* one) { return one->find(section, name) != nullptr; });
}

std::optional<Inventory::Variable> Inventory::variable(std::string_view name) const {
  const Entry* entry = find(Section::variables, name);
  if (entry == nullptr) return std::nullopt;
  const auto has = [entry](std::string_view word) { return entry->kind.find(word) != std::string_view::npos; };
  return Variable{entry->name, entry->detail, has("global"), has("session"), has("read-only"), has("option")};
}

std::optional<Inventory::Variable> Inventory::variable_spelt(std::string_view spelling) const {
  const std::optional<Variable> own = variable(spelling);
  if (own && own->is_variable() && own->is_option) return own;
  const std::string old = spelling.starts_with("transaction_")
                              ? "tx" + std::string(spelling.substr(spelling.find('_')))
                              : with_word(with_word(std::string(spelling), "replica", "slave"), "source", "master");
  std::optional<Variable> other = modern_spelling(old) == spelling ? variable(old) : std::nullopt;
  if (!other || (own && own->is_variable())) return own;
  // MariaDB has the option transaction_isolation for its variable tx_isolation.
  if (own && !other->is_option)
    *other = {own->name, other->initial, other->is_global, other->is_session, other->is_read_only, true};
  return other;
}

std::size_t Inventory::bucket_of(std::string_view word) {
  return (static_cast<unsigned char>(to_lower(word.front())) * std::size_t{19} + word.size()) % bucket_count;
}

bool Inventory::is_reserved(std::string_view word) const {
  std::call_once(has_reserved_, [this] {
    for (const Entry& keyword : entries(Section::keywords)) {
      if (keyword.kind == "reserved") reserved_[bucket_of(keyword.name)].push_back(keyword.name);
    }
  });
  return index_of_word(word, reserved_[bucket_of(word)]).has_value();
}

bool Inventory::takes(const Entry& function, std::size_t arguments) {
  // Some take their arguments in pairs.
  const std::size_t tried = arguments <= most_arguments ? arguments : most_arguments - (arguments - most_arguments) % 2;
  return function.kind.find(static_cast<char>('0' + tried)) != std::string_view::npos;
}

}  // namespace replsim
