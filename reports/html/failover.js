// The page of `replsim failover`, from the data of its --json.

/** @typedef {{gtids: string, count: number | null, holders?: string[], made_on?: string | null,
 *            changes?: string[]}} Transactions */
/** @typedef {{name: string, fate: string, detail: string, io_errno: number | null, source: string | null}} Follower */
/** @typedef {{hazards: {kind: string, text: string}[], unknowns: {server: string, what: string, query: string}[]}} Doubts */
/**
 * @typedef {Doubts & {name: string, verdict: string, reason: string, loses?: string, errant: Transactions,
 *                     old_source: {detail: string}, followers: Follower[]}} Candidate
 */
/**
 * @typedef {{candidate: string, verdict: string, planned: boolean, leaves: string[], reminders: string[], unknowns: Doubts["unknowns"],
 *            steps: {server: string, purpose: string, sql: string[]}[]}} Runbook
 */
/**
 * @typedef {Doubts & {status: number, verdict: string, warning: string, gtids: boolean, errant: Transactions[],
 *                     source: {name: string, alive: boolean}, notes: string[], runbook?: Runbook,
 *                     diagnosis: {kind: string, servers: string[], doubts: string[]},
 *                     unread: {file: string, line: number, why: string}[],
 *                     servers: {name: string, source: string | null, release: string}[], candidates: Candidate[]}} Rehearsal
 */

const MOST_DRAWN = 16;
const MOST_COMPARED = 6;
/** @type {Record<string, Tone>} */
const FAILOVER_TONES = {"clean": "good", "catches-up": "good", "open": "wait", "unknown": "wait"};

/** @param {string} word A verdict or fate. @returns {[Tone, string]} */
function judged(word) {
  const tone = FAILOVER_TONES[word] ?? "bad";
  return [tone, `${SYMBOLS[tone]} ${word.replaceAll("-", " ")}`];
}

/** @param {Transactions} transactions @returns {Child} */
function drawTransactions({gtids, count, holders, made_on: maker, changes = []}) {
  return gtids && el("div", count === null ? "Transactions" : countOf(count, "transaction"), " ", el("code", gtids),
      maker && `, made on ${maker}`, holders && `, now on ${holders.join(", ")}`, changes.map((text) => el("div.dim", text)));
}

/** @param {Partial<Doubts>} doubts @returns {[string, Child][]} */
function doubtFields({hazards = [], unknowns}) {
  return [
    ["Hazards", hazards.map(({kind, text}) => el("div", text, " ", el("span.rule", kind)))],
    ["Unknown", unknowns.map(({server, what, query}) => el("div", `On ${server}: ${what}. Run there: `, el("code", query)))],
  ];
}

/** @param {Rehearsal} rehearsal @param {Candidate} candidate @returns {HTMLElement} */
function drawPromotion({servers, source, diagnosis}, candidate) {
  const dead = diagnosis.kind.startsWith("dead") ? diagnosis.servers : [];
  const box = (name, caption) => ({name, caption, down: dead.includes(name) || (name === source.name && !source.alive)});
  const releaseOf = (name) => servers.find((server) => server.name === name).release;
  const before = drawTopology(
      servers.slice(0, MOST_DRAWN).map(({name, release}) => box(name, name === source.name ? "old source" : release)),
      servers.map(({name, source: from}) => ({from, to: name, state: "idle", text: "follows", caption: ""})));
  const followers = candidate.followers.slice(0, MOST_DRAWN - 1);
  const after = drawTopology(
      [box(candidate.name, "promoted"), ...followers.map(({name}) => box(name, releaseOf(name)))],
      followers.map(({name, fate, io_errno: error, source: from}) => ({
        from: from ?? candidate.name, to: name, text: fate.replaceAll("-", " "), caption: error ? `error ${error}` : "",
        state: {good: "in-step", wait: "behind", bad: "failed"}[judged(fate)[0]],
      })));
  return el("div.now", el("div", el("div.label", "Now"), before), el("div", el("div.label", "After the promotion, with no repairs"), after),
      leftOut({more: servers.length - MOST_DRAWN}, "server"));
}

/** Those that fare alike share a line. @param {Follower[]} followers @returns {Child} */
function drawFollowers(followers) {
  const groups = new Map();
  for (const {name, fate, detail} of followers) {
    const key = `${fate} ${detail}`;
    if (!groups.has(key)) groups.set(key, {fate, detail, names: []});
    groups.get(key).names.push(name);
  }
  return [...groups.values()].map(({fate, detail, names}) => {
    const [tone] = judged(fate);
    return el("div", el(`strong.${tone}`, `${SYMBOLS[tone]} ${clipped(names.join(", "), 200)}: `), detail);
  });
}

/** @param {Runbook} runbook @returns {Child} */
function drawLeftBehind({leaves}) {
  return leaves.length > 0 ? leaves.map((text) => el("div.bad", `✗ ${text}`)) :
    el("div.good", "✓ No known transaction is lost, and every replica is replicating.");
}

/** @param {Rehearsal} rehearsal @param {Candidate} candidate @returns {[string, Child][]} */
function candidateFields({runbook, source}, candidate) {
  return [
    ["After the runbook", runbook?.candidate === candidate.name && drawLeftBehind(runbook)],
    ["Why", `${capitalised(candidate.reason)}.`],
    [runbook ? "Loses, with no repairs" : "Loses", candidate.loses],
    ["Its errant GTIDs", drawTransactions(candidate.errant)],
    ["Other replicas", drawFollowers(candidate.followers)],
    [`Can ${source.name} rejoin?`, capitalised(candidate.old_source.detail)],
    ...doubtFields(candidate),
  ];
}

/** A column for each. @param {Rehearsal} rehearsal @param {Candidate[]} candidates @param {(candidate: Candidate) => Child} drawHead
 * @returns {HTMLElement} */
function drawComparison(rehearsal, candidates, drawHead) {
  const columns = candidates.map((candidate) => candidateFields(rehearsal, candidate));
  const isFilled = (row) => columns.some((column) => nodesOf([column[row][1]]).length > 0);
  return el("div.scroll", el("table.grid.candidates", el("tr", el("td"), candidates.map((one) => el("th", drawHead(one)))),
      columns[0].map(([label], row) => isFilled(row) && el("tr", el("th", label), columns.map((column) => el("td", column[row][1]))))));
}

/** The best few side by side, and a drawing of the one that is chosen. @param {Element} parent @param {Rehearsal} rehearsal @returns {void} */
function showCandidates(parent, rehearsal) {
  const {candidates, runbook, source} = rehearsal;
  const compared = candidates.filter(({name}, rank) => rank < MOST_COMPARED || name === runbook?.candidate);
  const detail = el("section");
  const options = new Map(candidates.map((candidate, rank) => {
    const [tone, words] = judged(candidate.verdict);
    return [candidate, {key: candidate.name, button: el("button", el("strong", `${rank + 1}. ${candidate.name} `), el(`span.${tone}`, words)),
      show: () => replace(detail, el("h2", `If ${candidate.name} is promoted`), drawPromotion(rehearsal, candidate),
          !compared.includes(candidate) && fields(candidateFields(rehearsal, candidate)))}];
  }));
  const buttonOf = (candidate) => options.get(candidate).button;
  replace(parent, el("h2", runbook ? "The candidates, ranked before any repair" : "The candidates, best first"),
      source.alive && el("p", `While ${source.name} is alive, this ranking is only for a planned switchover.`),
      el("div.choices", drawComparison(rehearsal, compared, buttonOf), candidates.filter((one) => !compared.includes(one)).map(buttonOf)),
      detail);
  offerChoice("candidate", [...options.values()], runbook?.candidate, detail);
}

/** @param {Rehearsal} rehearsal @returns {Child} */
function drawRunbook({runbook, source, diagnosis, gtids}) {
  const title = runbook.candidate === source.name ? "re-pointing the orphans at" : runbook.planned ? "switchover to" : "failover to";
  return [el("h2", `The runbook: ${title} ${runbook.candidate}`),
    diagnosis.doubts.length > 0 && el("p", el("strong", `UNKNOWN: ${diagnosis.doubts.join("; ")}. Settle that before running any step.`)),
    el("p", gtids ? "These steps were tested in the simulator, against the status that you collected." :
      "The positions come from the binary logs and status that you collected.", " Run each step on the server that it names. " +
      "Stop if a statement fails, or if a wait function does not return 0."),
    fields([["Leaves behind", runbook.leaves.map((text) => el("div.bad", `✗ ${text}`))], ...doubtFields(runbook)]),
    el("ol.runbook", runbook.steps.map(({server, purpose, sql}, at) => el("li", el("strong", `${at + 1}. On ${server}: `),
        purpose, sql.length > 0 && el("pre", sql.map((statement) => `${statement};`).join("\n"))))),
    fields([["Remember", runbook.reminders.map((text) => el("div", text))]])];
}

/** @param {Element} parent @param {{report: Rehearsal}} page @returns {void} */
function showFailover(parent, {report}) {
  const candidates = el("section");
  const keepsPrimary = report.runbook?.candidate === report.source.name;
  const verdict = report.runbook && !keepsPrimary ? report.runbook.verdict : report.verdict;
  const isOnlyAWarning = report.status === 1 && !report.runbook && report.diagnosis.kind === "healthy";
  replace(parent, banner(isOnlyAWarning ? "wait" : toneOf(report.status), verdict), el("p", el("strong", report.warning)),
      fields([["Unread", report.unread.map(({file, line, why}) => el("div", `${file}${line ? `:${line}` : ""}: ${why}`))]]),
      keepsPrimary && drawRunbook(report), candidates,
      el("h2", report.source.alive ? "Whether or not you switch over" : "Whichever replica is promoted"), fields([["Errant", report.errant.map(drawTransactions)], ...doubtFields(report),
        ["Notes", report.notes.map((note) => el("div", note))]]),
      report.runbook && !keepsPrimary && drawRunbook(report));
  if (report.candidates.length > 0) showCandidates(candidates, report);
}
