// One step: its story, its statement, what came of it, and the findings.

/**
 * @typedef {{kind: string, servers: string[], table?: string, file?: string, line?: number, statement?: string,
 *            fault: boolean, resolved: boolean, summary: string, rule: string, why: string, fix: string,
 *            details?: Record<string, string>, difference?: Difference}} Finding
 */
/** @typedef {{line: number, text: string, failure: string}} Check */
/** @typedef {{to: string, text: string, error: boolean, warnings: Few<string>, columns: Few<string>, rows: Few<Row>}} Answer */
/** @typedef {{server: string, subject: string, rulings: Ruling[]}} Decision */
/**
 * @typedef {{leftOut: number, place: string, line: number, role: "" | "fault" | "fix", prompt: string, text: string,
 *            story: string, waits: boolean,
 *            answers: Few<Answer>, decisions: Few<Decision>, checks: Few<Check>, notes: Few<string>,
 *            loggedBefore: number[], servers: Few<Server>, findings: Few<Finding>}} Frame
 */
/**
 * @typedef {{label: string, file: string, title: string, status: number, verdict: string, findings: Few<Finding>,
 *            failures: Few<Check>, errors: Few<{line: number, text: string}>, notes: Few<{line: number, text: string}>,
 *            refusal?: {line: number, text: string, hint: string}}} Outcome
 */

/** @param {Frame} frame @returns {Child} */
function drawStatement(frame) {
  if (!frame.text) return "The end";
  return frame.prompt ? [el("span.prompt", `${frame.prompt}> `), `${frame.text};`] : frame.text;
}

/** @param {Answer} answer @param {boolean} isFix An error is then part of the cure. @returns {HTMLElement} */
function drawAnswer(answer, isFix) {
  const error = isFix ? el("p.wait", el("strong", answer.text)) : el("p.bad", el("strong", `✗ ${answer.text}`));
  return el("div.answer", answer.to && el("p", "The wait is over for ", el("code", answer.to)),
      answer.rows.shown.length > 0 && drawRows(answer),
      answer.error ? error : el("p.dim", answer.text),
      each(answer.warnings, "warning", (text) => el("p.wait", `! ${text}`)));
}

/** @param {Decision} decision @param {boolean} isObvious Its subject is just the step's statement. @returns {HTMLElement} */
function drawDecision({server, subject, rulings}, isObvious) {
  return el("li", !isObvious && el("code", el("span.prompt", `${server}: `), subject),
      rulings.map(({rule, why}) => el("div", why, " ", el("span.rule", rule))));
}

/** @param {Check} check @returns {HTMLElement} */
function drawCheck({text, failure}) {
  return el(failure ? "p.bad" : "p.good", failure ? "✗ failed: " : "✓ held: ", el("code", text), failure && ` ${failure}`);
}

/** A line with ${...} is taken from the frames that played it, which have the values.
 * @param {Finding} finding @param {Run} run @returns {Child} */
function drawPlace({file, line, statement}, {outcome, frames}) {
  if (!line) return null;
  const place = file === outcome.file ? `line ${line}` : `${file} line ${line}`;
  const played = statement.includes("${") ? frames.filter((frame) => frame.place === place) : [];
  return [`${place}: `, el("code", played.length > 0 ? played.map((frame) => [drawStatement(frame), " "]) : statement)];
}

/** @param {Finding} finding @returns {Child} */
function drawDifferenceOf({difference, servers}) {
  return difference && drawDifference(difference, servers.slice(0, 2).map((name) => `on ${name}`));
}

/** @param {Finding} finding @param {Run} run @returns {HTMLElement} */
function drawCause(finding, run) {
  return fields([
    ["Where", drawPlace(finding, run)],
    ...Object.entries(finding.details ?? {}).map(([name, text]) => [capitalised(name), text]),
    ["Why", [finding.why, " ", el("span.rule", finding.rule)]],
    ["Fix", finding.fix],
  ]);
}

/** @param {Finding} finding @param {Run} run @returns {HTMLElement} */
function drawFinding(finding, run) {
  const isMended = run.outcome.status === 0 && run.frames.some((frame) => frame.role === "fix");
  return el(isMended ? "section.finding.mended" : "section.finding",
      el("strong", isMended ? `What this lesson showed: ${finding.summary}` : `✗ ${finding.kind}: ${finding.summary}`),
      drawDifferenceOf(finding), drawCause(finding, run));
}

/** One that is there at a step. @param {Finding} fault @param {Run} run @param {boolean} isFix @returns {HTMLElement} */
function drawStandingFault(fault, run, isFix) {
  return el(isFix ? "section.finding.unrepaired" : "section.finding",
      el("strong", `${isFix ? "Not repaired yet:" : "✗"} ${fault.summary}`),
      drawDifferenceOf(fault),
      el("details", el("summary", "Why, and how to fix it"), drawCause(fault, run)));
}

/** @param {Run} run @returns {Child} */
function drawOutcome(run) {
  const {findings, failures, errors, notes, refusal} = run.outcome;
  const remark = (label) => ({line, text}) => el("p", el("strong", label), line > 0 && ` at line ${line}`, `: ${text}`);
  return [
    refusal && [el("pre", refusal.line > 0 && `line ${refusal.line}: ${refusal.text}`), el("p", refusal.hint)],
    each(failures, "failed check", drawCheck), each(findings, "fault", (finding) => drawFinding(finding, run)),
    each(errors, "error", remark("Error")), each(notes, "note", remark("Note")),
  ];
}

/** @param {Frame} frame @returns {Finding[]} */
function faultsOf(frame) {
  return frame.findings.shown.filter((finding) => finding.fault && !finding.resolved);
}

/**
 * @param {Run} run
 * @param {number} at
 * @param {{showsFaults: boolean, showsChecks: boolean}} view A learner is not shown the checks that held.
 * @returns {Child}
 */
function drawFrame(run, at, {showsFaults, showsChecks}) {
  const frame = run.frames[at];
  const isEnd = !frame.text;
  const isFix = frame.role === "fix";
  const isObvious = ({server, subject}) => frame.prompt.split("/")[0] === server && subject.endsWith(frame.text);
  const step = el("div.step", el("pre.statement", drawStatement(frame)),
      isEnd && el("p.dim", "The connections have closed, and each replica is compared with its source."),
      frame.waits && el("p.wait", el("strong", "‖ It waits, and the script goes on.")),
      each(frame.answers, "answer", (answer) => drawAnswer(answer, isFix)),
      each(frame.notes, "note", (text) => el("p", `Note: ${text}`)),
      el("ul.decisions", each(frame.decisions, "decision", (one) => drawDecision(one, isObvious(one)))));
  const faults = showsFaults && !isEnd ? faultsOf(frame) : [];
  return [
    frame.leftOut > 0 && el("p.more", `${countOf(frame.leftOut, "step")} left out before this one, to keep the page small`),
    frame.story && el("p.story", frame.story),
    el("div.now", step, drawLinks(frame.servers.shown)),
    showsFaults && isEnd && drawOutcome(run),
    faults.map((fault) => drawStandingFault(fault, run, isFix)),
    showsFaults && frame.checks.shown.filter((check) => check.failure).map(drawCheck),
    drawServers(frame.servers, frame.loggedBefore),
    showsChecks && [frame.checks.shown.filter((check) => !check.failure).map(drawCheck), leftOut(frame.checks, "check")],
    showsFaults && leftOut(frame.findings, "finding"),
  ];
}
