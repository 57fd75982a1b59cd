#include "model/binlog/binlog.hpp"

#include "model/base/text.hpp"
#include "model/binlog/codec/file_encoder.hpp"
#include "model/exec/context.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

LogFile next_file(const Binlog& log, std::uint32_t number, const Instance& server) {
  LogFile file{number, log.groups.size(), log.run, log.executed, log.domains, server.clock};
  file.author = {LogFormat::of(server.policy, server.globals), std::string(server.policy.value(Rule::server_version)),
                 server.globals.as<std::uint32_t>(Variable::server_id)};
  file.created = server.clock;
  file.follows_rotation = !log.files.empty() && log.files.back().run == log.run;
  file.header_bytes = encode_header(log, file);
  return file;
}

}  // namespace

LogName LogName::parse(std::string_view name) {
  name = name.substr(name.rfind('/') + 1);
  const std::size_t dot = name.rfind('.');
  const std::int64_t number = dot == std::string_view::npos ? 0 : parse_integer(name.substr(dot + 1)).value_or(0);
  if (number <= 0 || number > std::numeric_limits<std::int32_t>::max()) return {std::string(name)};
  return {std::string(name.substr(0, dot)), static_cast<std::uint32_t>(number)};
}

const LogFile* Binlog::find_file(std::uint32_t number) const {
  if (files.empty() || number < files.front().number || number > files.back().number) return nullptr;
  return &files[number - files.front().number];
}

LogPosition Binlog::end() const {
  return files.empty() ? LogPosition{}
                       : LogPosition{files.back().number, offset_of(files.back(), end_of(files.back()))};
}

std::size_t Binlog::end_of(const LogFile& file) const {
  const std::size_t end = &file == &files.back() ? groups.size() : (&file + 1)->first_group;
  const auto cut = std::ranges::find_if(
      lost, [&](const auto& range) { return range.second == end && range.first >= file.first_group; });
  return cut == lost.end() ? end : cut->first;
}

std::vector<std::size_t> Binlog::kept_groups() const {
  std::vector<std::size_t> kept;
  for (std::size_t at = first_kept(); at < groups.size(); ++at) {
    if (!lost.contains(at)) kept.push_back(at);
  }
  return kept;
}

void Binlog::lose_unsynced() {
  if (synced == groups.size()) return;
  GtidSet gone;
  for (std::size_t at = synced; at < groups.size(); ++at) {
    if (const Gtid* gtid = groups[at]->gtid()) gone.add(*gtid);
  }
  executed = executed.without(gone);
  domains = files.back().before;
  for (std::size_t at = files.back().first_group; at < synced; ++at) {
    if (const DomainGtid* gtid = groups[at]->domain_gtid()) domains.add(*gtid);
  }
  lost.emplace_back(synced, groups.size());
  synced = groups.size();
}

std::optional<std::size_t> Binlog::group_at(const LogFile& file, std::uint64_t offset) const {
  std::size_t group = end_of(file);
  if (offset > offset_of(file, group)) return std::nullopt;
  while (group > file.first_group && offset_of(file, group) > offset) --group;
  if (offset > offset_of(file, group)) {
    not_modelled(
        fmt::format("position {} of {}, which is inside a transaction here", offset, name_of(file.number)), {},
        "a server rewords some DDL as it logs it, which moves later positions: take one from .mark, as ${NAME.pos}");
  }
  return group;
}

void Binlog::append(Group group) {
  group.end_offset = end().offset + encode_group(group, place_of(*this, files.back(), groups.size(), group));
  if (const Gtid* gtid = group.gtid()) executed.add(*gtid);
  if (const DomainGtid* gtid = group.domain_gtid()) domains.add(*gtid);
  files.back().last_written = group.time;
  groups.push_back(std::make_shared<const Group>(std::move(group)));
}

void Binlog::add_opaque(Group group, bool is_logged) {
  executed.add(group.stands_for);
  if (!is_logged || files.empty()) return purged.add(group.stands_for);
  append(std::move(group));
  sync();
}

void Binlog::rotate(const Instance& server) {
  if (!files.empty()) files.back().last_written = server.clock;
  files.push_back(next_file(*this, end().file + 1, server));
  writesets.restart(static_cast<std::uint32_t>(groups.size()));
  sync();
}

void Binlog::purge_to(std::uint32_t number) {
  const std::size_t first = first_kept();
  std::erase_if(files, [number](const LogFile& file) { return file.number < number; });
  for (std::size_t at = first; at < first_kept(); ++at) {
    if (const Gtid* gtid = groups[at]->gtid(); gtid != nullptr && !lost.contains(at)) purged.add(*gtid);
    purged.add(groups[at]->stands_for);
  }
}

void Binlog::reset(std::uint32_t first_number, const Instance& server) {
  executed = purged = {};
  domains = {};
  ++resets;
  synced = reset_at = groups.size();
  if (files.empty()) return;
  files.clear();
  files.push_back(next_file(*this, first_number, server));
}

void Binlog::start_after(const DomainState& before) {
  domains = before;
  if (files.empty()) return;
  files.front().before = before;
  files.front().header_bytes = encode_header(*this, files.front());
}

}  // namespace replsim
