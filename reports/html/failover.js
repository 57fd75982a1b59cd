// The page of `replsim failover`, from the data of its --json.

/** @typedef {{gtids: string, count: number | null, holders?: string[], made_on?: string | null,
 *            changes?: string[]}} Transactions */
/** @typedef {{name: string, fate: string, detail: string, io_errno: number | null, source: string | null}} Follower */
/** @typedef {{hazards: {kind: string, text: string}[], unknowns: {server: string, what: string, query: string}[]}} Doubts */
/**
 * @typedef {Doubts & {name: string, verdict: string, reason: string, lost: Transactions, errant: Transactions,
 *                     old_source: {detail: string}, followers: Follower[]}} Candidate
 */
/**
 * @typedef {{candidate: string, planned: boolean, leaves: string[], reminders: string[], unknowns: Doubts["unknowns"],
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
  return el("div.now", el("div", el("div.label", "Now"), before), el("div", el("div.label", "After the promotion"), after),
      leftOut({more: servers.length - MOST_DRAWN}, "server"));
}

/** @param {Rehearsal} rehearsal @param {Candidate} candidate @returns {Child} */
function drawCandidate(rehearsal, candidate) {
  const followers = candidate.followers.map(({name, fate, detail}) => {
    const [tone, words] = judged(fate);
    return el("tr", el("th", name), el(`td.${tone}`, words), el("td", detail));
  });
  return [el("h2", `If ${candidate.name} is promoted`), drawPromotion(rehearsal, candidate), fields([
    ["Why", candidate.reason],
    ["Loses", rehearsal.gtids && (drawTransactions(candidate.lost) || "nothing that any of these servers has")],
    ["Errant", drawTransactions(candidate.errant)],
    ["Others", followers.length > 0 && el("table.grid", followers)],
    ["Rejoin", `${rehearsal.source.name}: ${candidate.old_source.detail}`],
    ...doubtFields(candidate),
  ])];
}

/** @param {Rehearsal} rehearsal @returns {Child} */
function drawRunbook({runbook, source, diagnosis, gtids}) {
  const title = runbook.candidate === source.name ? "Re-pointing the orphans at" : runbook.planned ? "Switchover to" : "Failover to";
  return [el("h2", `${title} ${runbook.candidate}`),
    diagnosis.doubts.length > 0 && el("p", el("strong", `UNKNOWN: ${diagnosis.doubts.join("; ")}. Settle that before running any step.`)),
    el("p", gtids ? "It has been run in the model, on the status as it was sampled." :
      "Its positions come from the logs and status as they were collected.", " Run each step on the server that it names. " +
      "Stop if a statement fails, or a wait does not give 0."),
    fields([["Leaves behind", runbook.leaves.map((text) => el("div.bad", `✗ ${text}`))], ...doubtFields(runbook)]),
    el("ol.runbook", runbook.steps.map(({server, purpose, sql}, at) => el("li", el("strong", `${at + 1}. On ${server}: `),
        purpose, sql.length > 0 && el("pre", sql.map((statement) => `${statement};`).join("\n"))))),
    fields([["Remember", runbook.reminders.map((text) => el("div", text))]])];
}

/** @param {Element} parent @param {{report: Rehearsal}} page @returns {void} */
function showFailover(parent, {report}) {
  const detail = el("section");
  const choices = el("div.choices");
  const buttons = report.candidates.map((candidate, rank) => {
    const [tone, words] = judged(candidate.verdict);
    return button([el("strong", `${rank + 1}. ${candidate.name} `), el(`span.${tone}`, words)], () => {
      press(choices, buttons[rank]);
      replace(detail, drawCandidate(report, candidate));
    });
  });
  replace(choices, buttons);
  const tone = judged(report.status === 0 ? "clean" : report.status === 3 ? "open" : "not-clean")[0];
  const runbook = report.runbook && drawRunbook(report);
  const keepsPrimary = report.runbook?.candidate === report.source.name;
  replace(parent, banner(tone, report.verdict), el("p", el("strong", report.warning)),
      fields([["Unread", report.unread.map(({file, line, why}) => el("div", `${file}${line ? `:${line}` : ""}: ${why}`))]]),
      keepsPrimary && runbook,
      report.source.alive && el("p", `While ${report.source.name} is alive, this ranking is only for a planned switchover.`),
      choices, detail,
      el("h2", "Whichever is promoted"), fields([["Errant", report.errant.map(drawTransactions)], ...doubtFields(report),
        ["Notes", report.notes.map((note) => el("div", note))]]),
      !keepsPrimary && runbook);
  buttons[Math.max(report.candidates.findIndex(({name}) => name === report.runbook?.candidate), 0)]?.click();
}
