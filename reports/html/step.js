// One step: its story, its statement, what came of it, and the findings.

/**
 * @typedef {{kind: string, servers: string[], table?: string, line?: number, statement?: string, event?: string,
 *            fault: boolean, summary: string, rule: string, why: string, fix: string,
 *            details?: Record<string, string>}} Finding
 */
/** @typedef {{line: number, text: string, failure: string}} Check */
/** @typedef {{to: string, text: string, error: boolean, warnings: Few<string>, columns: Few<string>, rows: Few<Row>}} Answer */
/** @typedef {{server: string, subject: string, rulings: Ruling[]}} Decision */
/**
 * @typedef {{leftOut: number, place: string, prompt: string, text: string, story: string, waits: boolean,
 *            answers: Few<Answer>, decisions: Few<Decision>, checks: Few<Check>, notes: Few<string>,
 *            loggedBefore: number[], servers: Few<Server>, findings: Few<Finding>}} Frame
 */
/**
 * @typedef {{label: string, title: string, status: number, verdict: string, findings: Few<Finding>,
 *            failures: Few<Check>, errors: Few<{line: number, text: string}>, notes: Few<{line: number, text: string}>,
 *            refusal?: {line: number, text: string, hint: string}}} Outcome
 */

/** @param {Frame} frame @returns {Child} */
function drawStatement(frame) {
  if (!frame.text) return "The end";
  return frame.prompt ? [el("span.prompt", `${frame.prompt}> `), `${frame.text};`] : frame.text;
}

/** @param {Answer} answer @returns {HTMLElement} */
function drawAnswer(answer) {
  return el("div.answer", answer.to && el("p", "The wait is over for ", el("code", answer.to)),
      answer.rows.shown.length > 0 && drawRows(answer),
      answer.error ? el("p.bad", el("strong", `✗ ${answer.text}`)) : el("p.dim", answer.text),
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

/** @param {Finding} finding @returns {HTMLElement} */
function drawFinding(finding) {
  return el("section.finding", el("strong", `✗ ${finding.kind}: ${finding.summary}`), fields([
    ["Where", finding.line && [`line ${finding.line}: `, el("code", finding.statement)]],
    ...Object.entries(finding.details ?? {}).map(([name, text]) => [name[0].toUpperCase() + name.slice(1), text]),
    ["Why", [finding.why, " ", el("span.rule", finding.rule)]],
    ["Fix", finding.fix],
  ]));
}

/** @param {Outcome} outcome @returns {Child} */
function drawOutcome({findings, failures, errors, notes, refusal}) {
  const remark = (label) => ({line, text}) => el("p", el("strong", label), line > 0 && ` at line ${line}`, `: ${text}`);
  return [
    refusal && [el("pre", refusal.line > 0 && `line ${refusal.line}: ${refusal.text}`), el("p", refusal.hint)],
    each(failures, "failed check", drawCheck), each(findings, "fault", drawFinding),
    each(errors, "error", remark("Error")), each(notes, "note", remark("Note")),
  ];
}

/** @param {Frame} frame @returns {Finding[]} */
function faultsOf(frame) {
  return frame.findings.shown.filter((finding) => finding.fault);
}

/**
 * @param {Frame} frame
 * @param {Outcome | null} outcome Null while it is to be guessed.
 * @returns {Child}
 */
function drawFrame(frame, outcome) {
  const isEnd = !frame.text;
  const isObvious = ({server, subject}) => frame.prompt.split("/")[0] === server && subject.endsWith(frame.text);
  const step = el("div.step", el("pre.statement", drawStatement(frame)),
      isEnd && el("p.dim", "The connections have closed, and each replica is compared with its source."),
      frame.waits && el("p.wait", el("strong", "‖ It waits, and the script goes on.")),
      each(frame.answers, "answer", drawAnswer), each(frame.notes, "note", (text) => el("p", `Note: ${text}`)),
      el("ul.decisions", each(frame.decisions, "decision", (one) => drawDecision(one, isObvious(one)))));
  const faults = outcome && !isEnd ? faultsOf(frame) : [];
  return [
    frame.leftOut > 0 && el("p.more", `${countOf(frame.leftOut, "step")} left out before this one, to keep the page small`),
    frame.story && el("p.story", frame.story),
    el("div.now", step, drawLinks(frame.servers.shown)),
    outcome && isEnd && drawOutcome(outcome),
    faults.map((fault) => el("details.finding", el("summary.bad", el("strong", `✗ ${fault.summary}`), " (why?)"),
        drawFinding(fault).lastChild)),
    outcome && frame.checks.shown.filter((check) => check.failure).map(drawCheck),
    drawServers(frame.servers, frame.loggedBefore),
    outcome && [frame.checks.shown.filter((check) => !check.failure).map(drawCheck), leftOut(frame.checks, "check"),
      leftOut(frame.findings, "finding")],
  ];
}
