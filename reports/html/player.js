// Stepping through one run.

/** @typedef {{outcome: Outcome, blamed: number | null, frames: Frame[]}} Run */

/** What a learner can expect, each with the kinds of finding that bear it out. @type {[string, string[]][]} */
const GUESSES = [
  ["Data differs silently", ["divergence", "schema-difference", "dropped-events", "auto-increment-collision", "scheduled-event"]],
  ["Replication or replay stops", ["replication-stopped", "replay-failed", "orphan", "no-writable"]],
  ["An event loops", ["loop"]],
  ["A write is lost", ["lost-write", "two-writable"]],
  ["GTIDs go wrong", ["errant-gtid", "gtid-reused"]],
  ["A statement fails", ["statement-error"]],
  ["None of these", []],
];

/** @param {Run} run @returns {string[]} */
function rightGuesses({outcome, frames}) {
  const faults = [...outcome.findings.shown, ...frames.flatMap(faultsOf)];
  const kinds = new Set(faults.filter((fault) => fault.kind !== "schema-difference").map((fault) => fault.kind));
  if (faults.length > 0 && kinds.size === 0) kinds.add("schema-difference");
  const hasFailed = (frame) => !frame.text.startsWith(".replay") && frame.answers.shown.some((answer) => answer.error);
  if (frames.some(hasFailed)) kinds.add("statement-error");
  const right = GUESSES.filter(([, proofs]) => proofs.some((kind) => kinds.has(kind)));
  return (right.length > 0 ? right : GUESSES.slice(-1)).map(([label]) => label);
}

/** @param {Frame} frame @returns {boolean} */
function isTroubled(frame) {
  return faultsOf(frame).length > 0 || frame.checks.shown.some((check) => check.failure);
}

/** The step at which the trouble first shows; or -1. @param {Run} run @returns {number} */
function firstTroubled({blamed, frames}) {
  if (blamed === null) return frames.findIndex(isTroubled);
  const shown = frames.findIndex((frame, at) => at >= blamed && isTroubled(frame));
  return shown < 0 || frames[shown].leftOut > 0 ? blamed : shown;
}

class Player {
  /** @param {Run} run @param {boolean} isQuiz */
  constructor(run, isQuiz) {
    this.run = run;
    this.isHidden = isQuiz;
    this.at = 0;
    this.last = run.frames.length - 1;
    this.verdict = el("div.verdict");
    this.slider = fill(el("input"), {"type": "range", "min": 0, "max": this.last, "aria-label": "Step"}, []);
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    this.back = button("← Back", () => this.go(this.at - 1));
    this.forward = button("Next →", () => this.go(this.at + 1));
    this.counter = fill(el("span.counter"), {"aria-live": "polite"}, []);
    this.timeline = el("ol.timeline");
    this.stage = el("div.stage");
    this.element = el("div", this.verdict,
        el("div.controls", this.back, this.forward, this.slider, this.counter, el("span.dim", "Keys: ← → Home End")),
        el("div.trace", this.timeline, this.stage));
    replace(this.verdict, isQuiz ? this.drawQuestion() : this.drawVerdict());
    this.drawTimeline();
  }

  /** Once its element is on the page. @returns {void} */
  start() {
    this.go(this.isHidden ? 0 : this.last);
    document.onkeydown = (event) => this.onKey(event);
  }

  /** Page Up and Page Down are what a presenter's clicker sends. @param {KeyboardEvent} event @returns {void} */
  onKey(event) {
    const target = {
      ArrowLeft: this.at - 1, PageUp: this.at - 1, ArrowRight: this.at + 1, PageDown: this.at + 1, Home: 0, End: this.last,
    }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.go(target);
  }

  /** @param {number} wanted @returns {void} */
  go(wanted) {
    const at = this.at = Math.max(0, Math.min(wanted, this.last));
    const {frames, outcome} = this.run;
    const stepsThrough = (end) => frames.slice(0, end + 1).reduce((sum, frame) => sum + frame.leftOut + 1, 0);
    this.slider.value = String(at);
    this.back.disabled = at === 0;
    this.forward.disabled = at === this.last;
    const [done, total] = [stepsThrough(at), stepsThrough(this.last) - 1].map((count) => count.toLocaleString("en"));
    this.counter.textContent = at === this.last ? "The end" : `Step ${done} of ${total}`;
    replace(this.stage, drawFrame(frames[at], this.isHidden ? null : outcome));
    this.timeline.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = this.timeline.querySelectorAll("li")[at];
    item.setAttribute("aria-current", "step");
    this.timeline.scrollTop = item.offsetTop - this.timeline.clientHeight / 2;
  }

  /** @returns {void} */
  drawTimeline() {
    replace(this.timeline, this.run.frames.map((frame, at) => {
      const item = el("li", el("span.flag.bad", !this.isHidden && isTroubled(frame) && "✗"),
          el("span.line.dim", frame.place.match(/\d+$/)?.[0]), el("code", drawStatement(frame)));
      item.title = frame.place;
      item.addEventListener("click", () => this.go(at));
      return [leftOut({more: frame.leftOut}, "step"), item];
    }));
  }

  /** @returns {Child} */
  drawJump() {
    const first = firstTroubled(this.run);
    return first >= 0 && fill(button("Go to the first fault", () => this.go(first)), {class: "jump"}, []);
  }

  /** @returns {HTMLElement} */
  drawVerdict() {
    const {status, verdict} = this.run.outcome;
    return banner(toneOf(status), verdict, this.drawJump());
  }

  /** @returns {HTMLElement} */
  drawQuestion() {
    return el("div.banner.guess", el("strong", "What will go wrong?"),
        GUESSES.map(([label]) => button(label, () => this.reveal(label))));
  }

  /** @param {string} guess @returns {void} */
  reveal(guess) {
    const right = rightGuesses(this.run);
    const isRight = right.includes(guess);
    const answer = `${isRight ? "Right." : `Not "${guess}".`} ${right.join(". ")}.`;
    this.isHidden = false;
    replace(this.verdict, banner(isRight ? "good" : "bad", answer, el("span", this.run.outcome.verdict), this.drawJump()));
    this.drawTimeline();
    this.go(this.at);
  }
}

/** @param {Element} parent @param {Run} run @param {boolean} isQuiz @returns {void} */
function showRun(parent, run, isQuiz) {
  const {outcome, frames} = run;
  document.onkeydown = null;
  if (frames.length === 0) {
    replace(parent, banner(toneOf(outcome.status), outcome.verdict), drawOutcome(outcome),
        !outcome.refusal && el("p.more", "Its steps are left out, to keep the page small. Run it alone to see them."));
    return;
  }
  const player = new Player(run, isQuiz);
  replace(parent, player.element);
  player.start();
}
