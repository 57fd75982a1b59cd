// Stepping through one run.

/** @typedef {{outcome: Outcome, blamed: number | null, frames: Frame[], quiz?: Quiz}} Run */
/** @typedef {"report" | "example" | "quiz"} Purpose An example is for a learner too, but asks no question. */

/** The frames at which something goes wrong: those that a lesson marks, or else each that brings a new fault.
 * @param {Run} run @returns {number[]} */
function faultyFrames({frames, outcome}) {
  const marked = [...frames.keys()].filter((at) => frames[at].role === "fault");
  if (marked.length > 0 && outcome.status === 0) return marked;
  const identity = ({kind, table, servers}) => JSON.stringify([kind, table, servers]);
  return [...frames.keys()].filter((at) => {
    const before = new Set(at > 0 ? faultsOf(frames[at - 1]).map(identity) : []);
    return faultsOf(frames[at]).some((fault) => !before.has(identity(fault))) ||
        frames[at].checks.shown.some((check) => check.failure);
  });
}

/** A fault that shows after steps that were left out may have begun earlier, at the step that is blamed.
 * @param {Run} run @param {number[]} faulty @returns {number | null} */
function firstFault({blamed, frames}, [first]) {
  if (first === undefined) return blamed;
  return frames[first].leftOut > 0 ? Math.min(first, blamed ?? first) : first;
}

class Player {
  /** @param {Run} run @param {Purpose} purpose */
  constructor(run, purpose) {
    this.run = run;
    this.purpose = purpose;
    this.faulty = faultyFrames(run);
    this.at = 0;
    this.last = run.frames.length - 1;
    let count = 0;
    this.stepNumbers = run.frames.map((frame) => count += frame.leftOut + 1);
    this.verdict = el("div.verdict");
    this.slider = fill(el("input"), {"type": "range", "min": 0, "max": this.last, "aria-label": "Step"}, []);
    this.slider.addEventListener("input", () => this.show(this.slider.valueAsNumber));
    this.slider.addEventListener("change", () => this.go(this.at));
    this.back = button("← Back", () => this.go(this.at - 1));
    this.forward = button("Next →", () => this.go(this.at + 1));
    this.counter = fill(el("span.counter"), {"aria-live": "polite"}, []);
    this.timeline = el("ol.timeline");
    this.stage = el("div.stage");
    this.controls = el("div.controls", this.back, this.forward, this.slider, this.counter, el("span.dim", "Keys: ← → Home End"));
    this.element = el("div", this.verdict, this.controls, el("div.trace", this.timeline, this.stage));
  }

  /** Until the learner has guessed. @returns {boolean} */
  get isHidden() {
    return this.purpose === "quiz" && !Object.hasOwn(GUESSES, chosen("guess"));
  }

  /** Once its element is on the page. @returns {void} */
  start() {
    const step = chosen("step") ?? (this.purpose === "report" ? "end" : "1");
    const at = this.stepNumbers.findIndex((number) => number >= Number(step));
    this.redraw(at < 0 ? this.last : at);
    document.onkeydown = (event) => this.onKey(event);
  }

  /** @param {number} at @returns {void} */
  redraw(at) {
    replace(this.verdict, this.drawBanner());
    this.drawTimeline();
    this.show(at);
  }

  /** Page Up and Page Down are what a presenter's clicker sends. @param {KeyboardEvent} event @returns {void} */
  onKey(event) {
    const target = {
      ArrowLeft: this.at - 1, PageUp: this.at - 1, ArrowRight: this.at + 1, PageDown: this.at + 1, Home: 0, End: this.last,
    }[event.key];
    const {top, bottom} = this.controls.getBoundingClientRect();
    const shouldScroll = !event.key.startsWith("Arrow") && (top < -1 || bottom > innerHeight);
    if (target === undefined || shouldScroll || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!event.repeat) return this.go(target);
    // Browsers limit how often the history may change, so a key that is held down counts when it is released.
    this.show(target);
    document.onkeyup = () => {
      document.onkeyup = null;
      this.go(this.at);
    };
  }

  /** Shows a step, and puts it in the address. @param {number} wanted @returns {void} */
  go(wanted) {
    this.show(wanted);
    remember({step: this.at === this.last ? "end" : String(this.stepNumbers[this.at])});
  }

  /** @param {number} wanted @returns {void} */
  show(wanted) {
    const at = this.at = Math.max(0, Math.min(wanted, this.last));
    this.slider.value = String(at);
    this.back.disabled = at === 0;
    this.forward.disabled = at === this.last;
    const [done, total] = [this.stepNumbers[at], this.stepNumbers[this.last] - 1].map((count) => count.toLocaleString("en"));
    this.counter.textContent = at === this.last ? "The end" : `Step ${done} of ${total}`;
    replace(this.stage, drawFrame(this.run, at, {showsFaults: !this.isHidden, showsChecks: this.purpose === "report"}));
    this.timeline.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = this.timeline.querySelectorAll("li")[at];
    item.setAttribute("aria-current", "step");
    this.timeline.scrollTop = item.offsetTop - (this.timeline.clientHeight - item.offsetHeight) / 2;
  }

  /** @returns {void} */
  drawTimeline() {
    const flagged = new Set(this.isHidden ? [] : this.faulty);
    replace(this.timeline, this.run.frames.map((frame, at, frames) => {
      const item = el("li", el("span.flag.bad", flagged.has(at) && "✗"), el("span.line.dim", frame.line || ""),
          el("code", drawStatement(frame)));
      item.title = frame.place;
      item.addEventListener("click", () => this.go(at));
      const beginsFix = !this.isHidden && frame.role === "fix" && frames[at - 1]?.role !== "fix";
      return [leftOut({more: frame.leftOut}, "step"), beginsFix && el("div.label.good", "The fix"), item];
    }));
  }

  /** @returns {Child} */
  drawJump() {
    const first = firstFault(this.run, this.faulty);
    return first !== null && fill(button("Go to the first fault", () => this.go(first)), {class: "jump"}, []);
  }

  /** @returns {Child} */
  drawBanner() {
    const {status, verdict} = this.run.outcome;
    if (this.purpose === "quiz" && !this.isHidden) return drawQuizAnswer(quizOf(this.run), chosen("guess"), this.drawJump());
    if (this.purpose === "quiz") {
      return drawQuestion(quizOf(this.run), (guess) => {
        remember({guess});
        this.redraw(this.at);
      });
    }
    if (this.purpose === "report" || status !== 0) return banner(toneOf(status), verdict, this.drawJump());
    return el("div.banner.guess", el("strong", "Step through this example with Next, or the arrow keys."), this.drawJump());
  }
}

/** @param {Element} parent @param {Run} run @param {Purpose} purpose @returns {void} */
function showRun(parent, run, purpose) {
  const {outcome, frames} = run;
  document.onkeydown = null;
  if (frames.length === 0) {
    replace(parent, banner(toneOf(outcome.status), outcome.verdict), drawOutcome(run),
        !outcome.refusal && el("p.more", "Its steps are left out, to keep the page small. Run it alone to see them."));
    return;
  }
  const player = new Player(run, purpose);
  replace(parent, player.element);
  player.start();
}
