#include "sim/commands/audit/witness_folder.hpp"

#include "model/base/text.hpp"
#include "sim/commands/audit/witness/script.hpp"
#include "sim/io/output.hpp"

namespace replsim::audit {
namespace {

namespace fs = std::filesystem;

/// By file. The judgement under the configured format shares the file of its twin.
std::map<fs::path, const Witness*> name_witnesses(const fs::path& folder, AuditReport& report) {
  std::map<fs::path, const Witness*> files;
  for (std::size_t at = 0; at < report.digests.size(); ++at) {
    AuditedDigest& digest = report.digests[at];
    const auto name = [&](Judgement& judgement, std::string_view variant) {
      if (!judgement.witness) return;
      const std::string suffix = variant.empty() || same_word(variant, report.format) ? "" : '-' + std::string(variant);
      judgement.witness->file = (folder / fmt::format("{:03}{}.sql", at + 1, suffix)).string();
      files.emplace(judgement.witness->file, &*judgement.witness);
    };
    name(digest.as_configured, "");
    name(digest.as_statement, "statement");
    name(digest.as_mixed, "mixed");
    if (digest.on_target) name(*digest.on_target, "target");
  }
  return files;
}

bool is_named_as_witness(const fs::path& path) {
  const std::string name = path.filename().string();
  const std::size_t digits = name.find_first_not_of("0123456789");
  return digits >= 3 && digits != std::string::npos &&
         is_one_of(name.substr(digits), {".sql", "-statement.sql", "-mixed.sql", "-target.sql"});
}

std::string head_of(const fs::path& path) {
  std::string head;
  InputFile(path, {}, InputFile::Role::stored).read_more(head);
  return head;
}

}  // namespace

void save_witnesses(const fs::path& folder, AuditReport& report) {
  const std::map<fs::path, const Witness*> files = name_witnesses(folder, report);
  fs::create_directories(folder);
  std::vector<fs::path> stale;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!is_named_as_witness(entry.path())) continue;
    const bool is_witness = entry.is_regular_file() && is_witness_script(head_of(entry.path()));
    if (is_witness || files.contains(entry.path())) FileGuard::check_is_no_input(entry.path());
    if (!is_witness && files.contains(entry.path()))
      throw Refusal(fmt::format("--witnesses would overwrite {}, which is not a reproduction that audit wrote",
                                entry.path().string()));
    if (is_witness && !files.contains(entry.path())) stale.push_back(entry.path());
  }
  for (const auto& file : files) save(file.first, [&file](std::ostream& out) { out << file.second->scenario; });
  for (const fs::path& path : stale) fs::remove(path);
}

}  // namespace replsim::audit
