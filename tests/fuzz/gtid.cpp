// GTID sets and positions. What is read must print as text that reads the same.

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "model/gtid/domain_gtid.hpp"
#include "model/gtid/gtid_set.hpp"
#include "tests/fuzz/target.hpp"

namespace replsim::fuzz {
namespace {

void read_set(std::string_view text) {
  const std::optional<GtidSet> set = GtidSet::parse(text);
  if (!set) return;
  const std::optional<GtidSet> again = GtidSet::parse(set->to_string());
  ensure(again && again->contains(*set) && set->contains(*again) && again->count() == set->count(),
         "a GTID set survives being printed");
}

void read_position(std::string_view text) {
  std::string printed;
  try {
    printed = DomainPosition::parse(text).to_string();
  } catch (const SqlError&) {
    return;
  }
  ensure(DomainPosition::parse(printed).to_string() == printed, "a position survives being printed");
}

}  // namespace

void read(std::string_view input) {
  // Between spaces, so that status output serves as seeds.
  std::vector<std::string_view> texts = split(input, ' ');
  texts.push_back(input);
  for (const std::string_view text : texts) {
    read_set(text);
    read_position(text);
  }
}

}  // namespace replsim::fuzz
