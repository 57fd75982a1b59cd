#include "sim/commands/failover/candidate_ranking.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "model/base/text.hpp"
#include "sim/commands/failover/missing_input.hpp"
#include "sim/commands/failover/model_world.hpp"
#include "sim/commands/failover/promotion.hpp"
#include "sim/commands/failover/risky_settings.hpp"

namespace replsim {
namespace {

std::string error_text(const Condition& error) {
  constexpr std::size_t longest = 240;
  return fmt::format("{}: {}", error.number(), one_line(error.message, longest));
}

bool has_fault(std::span<const FailoverHazard> hazards) {
  return std::ranges::any_of(hazards, &FailoverHazard::is_fault);
}

std::string_view failure_of(Fate fate) {
  switch (fate) {
    case Fate::receives_errant: return "would receive errant transactions from it";
    case Fate::ahead: return "has transactions that this candidate lacks";
    case Fate::misses: return "would miss transactions";
    case Fate::stops: return "would stop with an error";
    case Fate::refused: return "would be refused when it connects";
    case Fate::catches_up:
    case Fate::unknown: break;
  }
  broken("a fate that is no mishap was described as one");
}

/// The first thing that is wrong with it, or why it is good.
std::string reason_for(const Candidate& candidate, std::span<const FailoverHazard> common,
                       const std::string& errant_lacked, bool is_open) {
  std::string loss =
      candidate.lost.empty() ? "it has every known transaction of the source" : "it lacks " + candidate.lost.phrase();
  const auto worst = std::ranges::max_element(candidate.followers, {}, &Follower::fate);
  if (worst != candidate.followers.end() && worst->fate == Fate::ahead && candidate.lost.empty() &&
      !errant_lacked.empty())
    return fmt::format("{}, but lacks {}", loss, errant_lacked);
  if (worst != candidate.followers.end() && worst->fate > Fate::unknown)
    return fmt::format("{}, {} {} {}", loss, candidate.lost.empty() ? "but" : "and", worst->name,
                       failure_of(worst->fate));
  if (!candidate.lost.empty()) return loss;
  if (!candidate.errant.empty()) return loss + ", but it also has errant transactions";
  for (const std::span<const FailoverHazard> hazards : {std::span(candidate.hazards), common}) {
    if (const auto fault = std::ranges::find_if(hazards, &FailoverHazard::is_fault); fault != hazards.end())
      return fmt::format("{}, but there is a hazard [{}]", loss, fault->kind);
  }
  if (is_open) return loss + ", but some status output is missing";
  return loss + (candidate.followers.empty() ? "" : ", and every other replica can connect to it and catch up");
}

std::string loss_of(const Candidate& candidate, std::string_view source, const std::string& errant_lacked) {
  std::string of_source =
      candidate.lost.empty()
          ? fmt::format("Nothing that any of these servers received from {}.", source)
          : fmt::format("{}, which can still be found on {}.", candidate.lost.phrase(), list_names(candidate.holders));
  return errant_lacked.empty() ? of_source : fmt::format("{} It lacks {}.", of_source, errant_lacked);
}

class Rehearser {
 public:
  Rehearser(const Fleet& fleet, const TransactionOrigins& origins)
      : fleet_(fleet), origins_(origins), report_(outline(fleet)), drained_(drained(fleet, origins.histories())) {
    for (ServerId id = 0; id < fleet.size(); ++id) {
      const Gaps& own = gaps_.emplace_back(gaps_of(fleet, id));
      if (id != Fleet::old_source || fleet.has_source_status)
        std::ranges::copy(own.unknowns, std::back_inserter(report_.unknowns));
    }
    if (std::any_of(gaps_.begin() + 1, gaps_.end(), [](const Gaps& gaps) { return gaps.log_start.has_value(); }))
      alternatives_.push_back(drained(fleet, gtid_histories_of(fleet, Assumption::logs_purged)));
    if (std::ranges::any_of(gaps_, &Gaps::hides_logging))
      alternatives_.push_back(drained(fleet, gtid_histories_of(fleet, Assumption::updates_not_logged)));
  }

  Rehearsal run() && {
    std::ranges::move(origins_.unknowns(), std::back_inserter(report_.unknowns));
    std::ranges::move(relay_log_hazards(fleet_, origins_, drained_), std::back_inserter(report_.hazards));
    const std::vector<std::string> notes = origins_.notes();
    report_.notes.insert(report_.notes.begin(), notes.begin(), notes.end());
    std::vector<std::pair<Rank, Candidate>> ranked(fleet_.size() - 1);
    tbb::parallel_for(ServerId{1}, fleet_.size(), [&](ServerId id) {
      Candidate candidate = judge(id);
      ranked[id - 1] = {rank_of(candidate, id), std::move(candidate)};
    });
    std::ranges::stable_sort(ranked, {}, &std::pair<Rank, Candidate>::first);
    for (auto& entry : ranked) report_.candidates.push_back(std::move(entry.second));
    doubt_least_bad();
    return std::move(report_);
  }

 private:
  using Rank = std::tuple<Verdict, bool, std::uint64_t, std::ptrdiff_t, bool, std::size_t, bool>;

  /// Among those that are not clean, one that is unfit in itself comes last, and otherwise loss counts for most.
  Rank rank_of(const Candidate& candidate, ServerId id) const {
    const bool is_unfit =
        !fleet_[id].faults.empty() || std::ranges::any_of(candidate.hazards, [&](const FailoverHazard& hazard) {
          return hazard.is_fault && hazard.servers.front() == candidate.name;
        });
    return {candidate.verdict,
            is_unfit,
            origins_.inherited().without(executed_on(drained_, id)).count(),
            std::ranges::count_if(candidate.followers, [](const Follower& one) { return one.fate >= Fate::misses; }),
            !candidate.errant.empty(),
            candidate.hazards.size(),
            fleet_[id].upstream != Fleet::old_source};
  }

  /// A log whose start is not shown is taken at its best, which is unfair to the candidates that show theirs.
  void doubt_least_bad() {
    const Candidate& best = report_.candidates.front();
    const bool is_any_shown =
        std::any_of(gaps_.begin() + 1, gaps_.end(), [](const Gaps& gaps) { return !gaps.log_start; });
    if (best.verdict == Verdict::not_clean && !best.unknowns.empty() && is_any_shown)
      report_.diagnosis.doubts.push_back(best.name + " does not show which transactions are still in its binary logs");
  }

  Candidate judge(ServerId id) const {
    Candidate candidate{.name = fleet_[id].name, .hazards = candidate_hazards(fleet_, id)};
    const GtidSet lost = origins_.inherited().without(executed_on(drained_, id));
    candidate.lost = origins_.describe(lost);
    candidate.holders = holders_of(lost);
    candidate.errant = origins_.describe(origins_.errant().within(executed_on(drained_, id)));
    add_followers(candidate, id);
    if (!fleet_.has_source_status) suppose_rejoin(candidate);
    const auto fares = [&candidate](auto fits) {
      return std::ranges::any_of(candidate.followers, fits, &Follower::fate);
    };
    const bool is_faulty = !lost.empty() || !candidate.errant.empty() || has_fault(candidate.hazards) ||
                           has_fault(report_.hazards) || fares([](Fate fate) { return fate > Fate::unknown; });
    const bool is_open = !report_.unknowns.empty() || report_.diagnosis.is_open() ||
                         fares([](Fate fate) { return fate == Fate::unknown; });
    candidate.verdict = is_faulty ? Verdict::not_clean : is_open ? Verdict::open : Verdict::clean;
    const std::string errant_lacked = errant_lacked_by(id);
    candidate.reason = reason_for(candidate, report_.hazards, errant_lacked, is_open);
    candidate.loss = loss_of(candidate, report_.source, errant_lacked);
    return candidate;
  }

  /// As in "2 errant transactions (...) on a", or empty if it lacks none.
  std::string errant_lacked_by(ServerId id) const {
    const GtidSet lacked = origins_.errant().without(executed_on(drained_, id));
    if (lacked.empty()) return {};
    return fmt::format("{} on {}", origins_.describe(lacked).phrase("errant"), list_names(holders_of(lacked)));
  }

  std::vector<std::string> holders_of(const GtidSet& lost) const {
    std::vector<std::string> names;
    for (ServerId id = 0; id < fleet_.size() && !lost.empty(); ++id) {
      if (lost.intersects(executed_on(drained_, id))) {
        names.push_back(fleet_[id].name);
      } else if (lost.intersects(origins_.of(id).pending)) {
        names.push_back(fleet_[id].name + "'s relay log");
      }
    }
    return names;
  }

  void add_followers(Candidate& candidate, ServerId id) const {
    const std::vector<ServerId> followers = fleet_.followers_of(id, fleet_.has_source_status);
    std::set<ServerId> staying;
    std::ranges::copy_if(followers, std::inserter(staying, staying.end()),
                         [&](ServerId other) { return fleet_.can_stay(other, id); });
    const std::vector<Attachment> attachments = promote(drained_, id, followers, staying);
    std::vector<bool> is_doubtful(fleet_.size());
    for (const World& world : alternatives_) {
      const std::vector<Attachment> others = promote(world, id, followers, staying);
      for (const ServerId other : followers)
        is_doubtful[other] = is_doubtful[other] || !others[other].fares_like(attachments[other]);
    }
    for (const ServerId other : followers) {
      Follower follower = describe(other, id, attachments[other], is_doubtful[other]);
      follower.source = fleet_[attachments[other].has_stayed ? fleet_[other].upstream : id].name;
      if (other != Fleet::old_source) {
        candidate.followers.push_back(std::move(follower));
        continue;
      }
      if (follower.fate != Fate::unknown) candidate.can_rejoin = follower.fate <= Fate::receives_errant;
      candidate.rejoin = std::move(follower.detail);
    }
    if (gaps_[id].log_start && std::ranges::count(is_doubtful, true) > 0)
      candidate.unknowns.push_back(*gaps_[id].log_start);
  }

  void suppose_rejoin(Candidate& candidate) const {
    if (!candidate.lost.empty()) candidate.can_rejoin = false;
    candidate.rejoin =
        !candidate.lost.empty()
            ? fmt::format("it cannot rejoin as it is, because it has transactions that {} lacks", candidate.name)
            : fmt::format("it can rejoin only if {}. Check this when it is back",
                          fleet_.is_mariadb()
                              ? fmt::format("{} has every transaction up to its gtid_binlog_pos", candidate.name)
                              : fmt::format("its gtid_executed is a subset of {}'s", candidate.name));
  }

  Follower describe(ServerId id, ServerId candidate, const Attachment& attachment, bool is_doubtful) const {
    Follower follower{fleet_[id].name};
    const bool is_refused = attachment.refusal.code != ErrorCode::none;
    if (!attachment.is_modelled) {
      follower.detail =
          fmt::format("unknown: its release is too old to replicate from {}, and how it fails is not modelled",
                      fleet_[candidate].name);
    } else if (is_refused && !is_doubtful) {
      follower = {follower.name, Fate::refused, attachment.refusal.number(), std::nullopt,
                  "would be refused with " + error_text(attachment.refusal)};
    } else if (is_doubtful) {
      follower.detail = fmt::format("unknown: whether it can connect depends on which binary logs {} still has",
                                    fleet_[candidate].name);
      if (!is_refused)
        describe_attached(follower, id, candidate, attachment, follower.detail + ". If they go back far enough, it ");
    } else if (gaps_[id].hides_following || gaps_[candidate].hides_serving) {
      describe_attached(follower, id, candidate, attachment,
                        "unknown: the input lacks settings that could stop it from connecting. If none does, it ");
    } else {
      follower.fate = Fate::catches_up;
      follower.io_errno = 0;
      describe_attached(follower, id, candidate, attachment, "");
    }
    return follower;
  }

  /// Makes its fate worse for each thing that goes wrong after it has attached.
  void describe_attached(Follower& follower, ServerId id, ServerId candidate, const Attachment& attachment,
                         const std::string& opening) const {
    const GtidSet& before = executed_on(drained_, id);
    const GtidSet& offered = executed_on(drained_, candidate);
    const GtidSet needed = offered.without(before);
    std::vector<std::string> parts;
    const auto add = [&](Fate fate, std::string text) {
      follower.fate = std::max(follower.fate, fate);
      parts.push_back(std::move(text));
    };
    if (attachment.later_refusal.code != ErrorCode::none) {
      add(Fate::refused, "would be refused at the first write, with " + error_text(attachment.later_refusal));
    } else if (attachment.stop.code != ErrorCode::none) {
      follower.sql_errno = attachment.stop.number();
      add(Fate::stops, "its applier would stop with " + error_text(attachment.stop));
    } else if (fleet_[id].applier_error() != 0) {
      add(Fate::stops,
          fmt::format("its applier has stopped with {}, and will stop again if it is sent the same transaction",
                      fleet_[id].applier_error()));
    } else if (!attachment.gets_writes && fleet_[id].domains.ignores_duplicates && !offered.contains(before)) {
      add(Fate::misses,
          "would receive nothing, because under gtid_ignore_duplicates its source waits to reach its position");
    } else if (!attachment.gets_writes) {
      add(Fate::misses,
          fmt::format("would discard every write made on {}, because of its server_id", fleet_[candidate].name));
    } else if (const GtidSet missed = needed.without(attachment.executed); !missed.empty()) {
      add(Fate::misses, "would never receive " + origins_.describe(missed).phrase());
    }
    if (const GtidSet ahead = before.without(offered); !ahead.empty())
      add(Fate::ahead, fmt::format("would be ahead of the new source by {}, so their data would differ with no error",
                                   origins_.describe(ahead).phrase(origins_.errant().contains(ahead) ? "errant" : "")));
    if (const GtidSet errant = origins_.errant().within(needed).within(attachment.executed); !errant.empty())
      add(Fate::receives_errant, fmt::format("would receive {}, which may conflict with its rows",
                                             origins_.describe(errant).phrase("errant")));
    const std::string verb =
        attachment.has_stayed ? "would keep replicating from " + fleet_[fleet_[id].upstream].name : "would connect";
    follower.detail = opening + verb +
                      (!parts.empty()   ? ", but " + join(parts, "; ")
                       : needed.empty() ? ", with nothing to catch up on"
                                        : " and catch up");
  }

  const Fleet& fleet_;
  const TransactionOrigins& origins_;
  Rehearsal report_;
  World drained_;
  std::vector<World> alternatives_;  // under the other assumptions that the input allows
  std::vector<Gaps> gaps_;
};

}  // namespace

Rehearsal rehearse(const Fleet& fleet, const TransactionOrigins& origins) { return Rehearser(fleet, origins).run(); }

}  // namespace replsim
