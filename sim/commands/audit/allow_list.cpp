#include "sim/commands/audit/allow_list.hpp"

#include "model/base/text.hpp"
#include "sim/commands/audit/workload/normalization.hpp"
#include "sim/io/output.hpp"
#include "sim/scenario/sources.hpp"

namespace replsim::audit {

AllowList::AllowList(std::string path, bool may_be_missing) : path_(std::move(path)) {
  if (!may_be_missing || std::filesystem::exists(path_)) text_ = read_stored_text(path_);
}

void AllowList::apply(AuditReport& report) const {
  Folder folder;
  std::multimap<std::string, AuditedDigest*, std::less<>> digests;
  for (AuditedDigest& digest : report.digests) digests.emplace(folder.fold(digest.digest, {}).digest, &digest);
  Sources sources;
  std::uint32_t number = 0;
  for (const std::string_view line : split(*sources.text(sources.add(path_, text_)), '\n')) {
    ++number;
    const std::string_view folded = folder.fold(masked(line), {}).digest;
    const auto [first, end] = digests.equal_range(folded);
    for (auto found = first; found != end; ++found)
      found->second->is_allowed = !found->second->fails_on_target();  // what was accepted was a risk, not a refusal
    if (first == end && !folded.empty())
      report.notes.push_back({{path_, number}, "no statement in the workload has this digest"});
  }
}

void AllowList::accept(AuditReport& report) const {
  std::string added;
  for (AuditedDigest& digest : report.digests) {
    if (digest.is_allowed || digest.status() == ExitStatus::ok || digest.fails_on_target()) continue;
    std::string line = digest.digest;
    std::ranges::replace(line, '\n', ' ');
    added += fmt::format("\n# {}: {}\n{}\n", name_of(digest.as_configured.safety),
                         one_line(digest.as_configured.why, page_width), line);
    digest.is_allowed = true;
  }
  const std::string_view start = text_.empty() ? "# Statement digests that replsim audit accepts, one to a line.\n"
                                 : text_.ends_with('\n') ? ""
                                                         : "\n";
  if (!added.empty() || text_.empty()) save(path_, [&](std::ostream& out) { out << text_ << start << added; });
}

}  // namespace replsim::audit
