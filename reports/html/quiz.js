// The question that a learner answers before a run shows its faults.

/** @typedef {{question: string, right: string[], explanation: string}} Quiz */

/** The choices of reports/quiz.hpp, each with the kinds of finding that bear it out.
 * @type {Record<string, {label: string, kinds: string[]}>} */
const GUESSES = {
  "data-differs": {label: "Data differs silently",
    kinds: ["divergence", "schema-difference", "dropped-events", "auto-increment-collision", "scheduled-event"]},
  "replication-stops": {label: "Replication or replay stops", kinds: ["replication-stopped", "replay-failed", "orphan", "no-writable"]},
  "event-loops": {label: "An event loops", kinds: ["loop"]},
  "write-lost": {label: "A write is lost", kinds: ["lost-write", "two-writable"]},
  "gtids-wrong": {label: "GTIDs go wrong", kinds: ["errant-gtid", "gtid-reused"]},
  "statement-fails": {label: "A statement fails", kinds: ["statement-error"]},
  "other": {label: "Something else, or nothing", kinds: []},
};

/** For a scenario that states no question of its own. @param {Run} run @returns {Quiz} */
function quizFromFindings({outcome, frames}) {
  const faults = [...outcome.findings.shown, ...frames.flatMap(faultsOf)];
  const kinds = new Set(faults.filter((fault) => fault.kind !== "schema-difference").map((fault) => fault.kind));
  if (faults.length > 0 && kinds.size === 0) kinds.add("schema-difference");
  const hasFailed = (frame) => !frame.text.startsWith(".replay") && frame.answers.shown.some((answer) => answer.error);
  if (frames.some(hasFailed)) kinds.add("statement-error");
  const right = Object.keys(GUESSES).filter((name) => GUESSES[name].kinds.some((kind) => kinds.has(kind)));
  const found = faults.length > 0 ? `${faults[0].summary}.` : "The run shows no fault of replication.";
  return {question: "What will go wrong?", right: right.length > 0 ? right : ["other"],
    explanation: outcome.status === 0 ? found : outcome.verdict};
}

/** A stated answer is not trusted once the scenario's own checks fail. @param {Run} run @returns {Quiz} */
function quizOf(run) {
  return run.quiz && run.outcome.failures.shown.length === 0 ? run.quiz : quizFromFindings(run);
}

/** @param {Quiz} quiz @param {(guess: string) => void} answer @returns {HTMLElement} */
function drawQuestion({question}, answer) {
  return el("div.banner.guess", el("strong", question),
      Object.entries(GUESSES).map(([name, {label}]) => button(label, () => answer(name))));
}

/** @param {Quiz} quiz @param {string} guess @param {Child} jump @returns {HTMLElement} */
function drawQuizAnswer({right, explanation}, guess, jump) {
  const isRight = right.includes(guess);
  const taught = `${right.map((name) => GUESSES[name].label).join(". ")}.`;
  return banner(isRight ? "good" : "bad", `${isRight ? "Right." : `Not "${GUESSES[guess].label}".`} ${taught}`, jump,
      el("p.explanation", explanation));
}
