#include "reports/dot.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"

namespace replsim {
namespace {

struct Drawn {
  std::vector<std::string> lines;
  bool is_faulty = false;
  bool is_idle = false;

  void add(const Finding& finding) {
    std::string line(name_of(finding.kind));
    if (finding.error != 0) line += fmt::format(" {}", finding.error);
    if (!finding.table.empty()) line += ": " + finding.table;
    lines.push_back(std::move(line));
    is_faulty |= finding.is_fault;
  }
};
using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS, Drawn, Drawn>;

/// Graphviz reads backslashes and HTML entities in a label.
std::string label_of(std::span<const std::string> lines) {
  std::string label = "\"";
  for (const char c : printable(join(lines, "\n"))) {
    label += c == '\n' ? "\\n" : c == '&' ? "&amp;" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  }
  return label + '"';
}

void write_attributes(std::ostream& out, const Drawn& drawn) {
  out << "[label=" << label_of(drawn.lines) << (drawn.is_faulty ? ", color=red, fontcolor=red, penwidth=2" : "")
      << (drawn.is_idle ? ", style=dashed" : "") << ']';
}

Drawn draw(const Channel& channel) {
  Drawn link{{channel.positioning == sql::Positioning::by_file ? "file position" : "GTID"}};
  if (!channel.name.empty()) link.lines.front() = channel.name + ": " + link.lines.front();
  link.is_idle = !channel.applier.running || !channel.receiver.dump_thread;
  return link;
}

/// A finding goes on the links between its servers, or if there is none, on the last of them.
void place(Graph& graph, const World& world, const Finding& finding) {
  const std::size_t count = finding.servers.size();
  // Errant transactions are a server's, not a link's. A loop's last link leads back to its first server.
  const std::size_t links = finding.kind == FindingKind::errant_gtid ? 0
                            : finding.kind == FindingKind::loop      ? count
                                                                     : count - 1;
  bool is_placed = false;
  for (std::size_t at = 0; at < links; ++at) {
    const auto [link, exists] = boost::edge(world.server_named(finding.servers[at]),
                                            world.server_named(finding.servers[(at + 1) % count]), graph);
    if (exists) graph[link].add(finding);
    is_placed |= exists;
  }
  if (!is_placed) graph[world.server_named(finding.servers.back())].add(finding);
}

void write_graph(std::ostream& out, const Graph& graph, std::span<const std::string> title) {
  const auto attributes = [&graph](std::ostream& stream, const auto& part) { write_attributes(stream, graph[part]); };
  boost::write_graphviz(out, graph, attributes, attributes, [title](std::ostream& stream) {
    stream << "label=" << label_of(title) << ";\nlabelloc=t;\nnode [shape=box];\n";
  });
}

void write_graph(std::ostream& out, const RunReport& report) {
  const World& world = report.world;
  Graph graph(world.server_count());
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const Server& server = world.server(id);
    graph[id] = {{server.instance.name, fmt::format("{}, server_id {}", server.instance.policy.profile(),
                                                    server.instance.globals.number(Variable::server_id))},
                 false,
                 !server.is_running};
    if (!server.is_running) graph[id].lines.emplace_back("not running");
    for (const Channel& channel : server.channels) boost::add_edge(channel.source, id, draw(channel), graph);
  }
  for (const Finding& finding : report.findings) {
    if (!finding.is_resolved && finding.kind != FindingKind::unsafe_statement) place(graph, world, finding);
  }
  write_graph(out, graph, std::array{report.file, report.verdict()});
}

}  // namespace

void write_dot(std::ostream& out, std::span<const RunReport> reports) {
  for (const RunReport& report : reports) {
    if (!report.refusal) write_graph(out, report);
  }
}

void write_dot(std::ostream& out, const Rehearsal& rehearsal) {
  Graph graph(rehearsal.servers.size());
  const auto index_of = [&servers = rehearsal.servers](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(servers, name, &Rehearsal::Link::name) - servers.begin());
  };
  for (const Rehearsal::Link& server : rehearsal.servers) {
    graph[index_of(server.name)].lines = {server.name, server.is_dead_relay ? "dead relay" : server.release};
    graph[index_of(server.name)].is_idle = server.is_dead_relay;
    if (!server.source.empty())
      boost::add_edge(index_of(server.source), index_of(server.name), Drawn{{"now"}, false, true}, graph);
  }
  const std::string& primary = rehearsal.runbook ? rehearsal.runbook->candidate : rehearsal.recommended();
  const bool is_kept = primary == rehearsal.source;
  graph[index_of(rehearsal.source)].lines.emplace_back(is_kept ? "primary" : "old source");
  graph[index_of(rehearsal.source)].is_idle = !is_kept;
  for (const std::string& orphan : rehearsal.diagnosis.orphans) {
    if (is_kept) boost::add_edge(index_of(primary), index_of(orphan), Drawn{{"re-point"}}, graph);
  }
  for (std::size_t rank = 0; rank < rehearsal.candidates.size(); ++rank) {
    const Candidate& candidate = rehearsal.candidates[rank];
    graph[index_of(candidate.name)].lines.push_back(fmt::format("rank {}: {}", rank + 1, name_of(candidate.verdict)));
    if (candidate.name != primary) continue;
    for (const Follower& follower : candidate.followers) {
      Drawn link{{std::string(name_of(follower.fate))}, follower.fate > Fate::unknown};
      if (follower.io_errno > 0) link.lines.front() += fmt::format(" {}", *follower.io_errno);
      boost::add_edge(index_of(follower.source.empty() ? primary : follower.source), index_of(follower.name), link,
                      graph);
    }
  }
  write_graph(out, graph, std::array{one_line(rehearsal.recommendation(), page_width)});
}

}  // namespace replsim
