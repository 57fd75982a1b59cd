#include "sim/commands/verify/generator/generator.hpp"

#include <algorithm>

#include "sim/commands/verify/generator/grammar.hpp"
#include "sim/commands/verify/generator/sweeps.hpp"
#include "sim/commands/verify/generator/themes.hpp"
#include "sim/runner/runner.hpp"

namespace replsim {
namespace {

/// Of m, s and r.
std::array<Release, 3> cast_of(std::span<const Release> releases, Grammar& grammar) {
  const Release& first = releases[grammar.below(releases.size())];
  std::vector<Release> kin;
  std::ranges::copy_if(releases, std::back_inserter(kin),
                       [&first](const Release& other) { return other.is_mariadb == first.is_mariadb; });
  std::array cast{first, kin[grammar.below(kin.size())], kin[grammar.below(kin.size())]};
  std::ranges::sort(cast, {}, &Release::number);
  return cast;
}

void add_themes(Grammar& grammar, const Release& oldest) {
  std::vector<std::string_view> left = themes(oldest);
  for (std::size_t count = 2 + grammar.below(3); count > 0; --count) {
    const auto chosen = left.begin() + static_cast<std::ptrdiff_t>(grammar.below(left.size()));
    grammar.add(*chosen);
    left.erase(chosen);
  }
}

std::string steps_of(Grammar& grammar, std::size_t count, std::string_view server) {
  std::string text;
  for (; count > 0; --count) {
    std::string step = grammar.expand("%step~");
    for (std::size_t at = 0; (at = step.find("SOURCE/", at)) != std::string::npos;) step.replace(at, 6, server);
    text += step;
  }
  return text;
}

std::string draft_of(std::span<const Release> releases, Grammar grammar) {
  const std::array<Release, 3> cast = cast_of(releases, grammar);
  const bool is_mixed = cast.front().number != cast.back().number;
  const bool fails_over = grammar.below(6) == 0;
  const bool is_chain = !fails_over && (is_mixed || grammar.below(6) == 0);
  grammar.add(common_patterns());
  grammar.add(dialect_patterns(cast.front().is_mariadb));
  add_themes(grammar, cast.front());

  std::string text = fmt::format(".profile {}\n", cast.front().policy().profile());
  text += grammar.expand(".defaults binlog_format=[STATEMENT|ROW|MIXED]");
  // MySQL 9 has GTIDs by default, and the servers of a chain must agree on them.
  const bool has_gtids = fails_over || grammar.below(4) == 0 || cast.back().number >= 90'000;
  text += !cast.front().is_mariadb && has_gtids ? " gtid_mode=ON\n" : "\n";
  for (std::size_t at = 0; at < (fails_over || is_chain ? 3 : 2); ++at)
    text += fmt::format(".server {}{}{}\n", "msr"[at], is_mixed ? " profile=" : "",
                        is_mixed ? cast[at].policy().profile() : "");
  text += fails_over ? ".replicate m -> s\n.replicate m -> r\n"
          : is_chain ? ".replicate m -> s -> r\n"
                     : ".replicate m -> s\n";
  for (const std::string_view phase : {"create", "fill", "configure"}) text += grammar.expand_all(phase);
  text += steps_of(grammar, 8 + grammar.below(12), "m");
  if (fails_over) {
    text += grammar.expand_all("failover");
    text += steps_of(grammar, 3 + grammar.below(5), "s");
  }
  return text + grammar.expand(fails_over ? "s/a> %end;~s/b> %end;~" : "m/a> %end;~m/b> %end;~");
}

std::string swept(std::span<const Release> releases, Sweep sweep, Grammar grammar) {
  const Policy policy = releases[grammar.below(releases.size())].policy();
  const auto steps = sweep == Sweep::functions     ? function_sweep
                     : sweep == Sweep::conversions ? conversion_sweep
                                                   : unsafe_sweep;
  return fmt::format(".profile {}\n.server m\n{}", policy.profile(), steps(policy, grammar));
}

bool sits_out_timeout(const std::string& text) {
  return std::ranges::any_of(run_scenario("draft", text).steps, [](const StepReport& step) {
    return step.details && step.details->error.code == ErrorCode::lock_wait_timeout;
  });
}

}  // namespace

std::string generated_scenario(std::span<const Release> releases, Sweep sweep, std::uint64_t seed,
                               std::uint64_t number) {
  if (sweep != Sweep::mixed) return swept(releases, sweep, Grammar(seed, number));
  // Real servers would take fifty seconds over a timeout, so such a draft gives way to another.
  for (std::uint64_t draft = 0;; ++draft) {
    std::string text = draft_of(releases, Grammar(seed + (draft << 48U), number));
    if (!sits_out_timeout(text)) return text;
  }
}

}  // namespace replsim
