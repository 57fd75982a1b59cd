// The kinds of page, and the start.

/** @typedef {{kind: string, title: string, report: any, runs: Run[]}} Page */
/** @typedef {{number: number, name: string, title: string}} Lesson */
/** @typedef {{file: string, row: string, format: string, status: number, verdict: string,
 *             statement_failed: boolean}} Cell */

/** @param {Cell} cell @returns {Tone} */
function toneOfCell(cell) {
  return cell.statement_failed ? "wait" : toneOf(cell.status);
}


/** @param {Element} parent @param {Page} page @returns {void} */
function showRuns(parent, {runs}) {
  if (runs.length === 1) return showRun(parent, runs[0], false);
  const detail = el("section");
  const choices = el("div.choices");
  const buttons = runs.map((run, at) => {
    const tone = toneOf(run.outcome.status);
    return button([el(`span.${tone}`, `${SYMBOLS[tone]} `), run.outcome.label], () => {
      press(choices, buttons[at]);
      showRun(detail, run, false);
    });
  });
  replace(parent, fill(choices, {}, buttons), detail);
  buttons[Math.max(runs.findIndex((run) => run.outcome.status !== 0), 0)].click();
}

/** @param {Lesson} lesson @param {string} label @returns {HTMLElement} */
function lessonLink(lesson, label) {
  return fill(el("a"), {href: `${encodeURIComponent(lesson.name)}.html`}, [label]);
}

/** In the course's site, `report` is the lesson's place there. @param {Element} parent @param {Page} page @returns {void} */
function showLesson(parent, {report, runs}) {
  if (report) {
    document.querySelector("header").append(el("nav", el("span.dim", `${report.number} · ${report.topic}`),
        report.previous && lessonLink(report.previous, "Previous lesson"), lessonLink({name: "index"}, "All lessons"),
        report.next && lessonLink(report.next, "Next lesson")));
  }
  showRun(parent, runs[0], true);
}

/** @param {Element} parent @param {Page} page @returns {void} */
function showCourse(parent, {report: {topics}}) {
  const list = (topic) => el("ol", topic.lessons.map((lesson) =>
    el("li", el("span.number", lesson.number), lessonLink(lesson, lesson.title))));
  const appendix = topics.at(-1);
  replace(parent, el("p", "Each lesson shows a fault of MySQL or MariaDB replication, and then its fix. Read its " +
      "statements, guess what goes wrong, and step through it with the arrow keys."),
  el("div.course", topics.slice(0, -1).map((topic) =>
    el("section", el("h2", topic.title), el("p.dim", topic.summary), list(topic)))),
  el("details", el("summary", el("strong", appendix.title), `: ${appendix.summary}`), el("div.course", list(appendix))));
}

/** @param {{lane: string, text: string, waited: boolean, error: number}[]} timeline @returns {HTMLElement} */
function drawLanes(timeline) {
  const lanes = [...new Set(timeline.map((entry) => entry.lane))].sort();
  const cell = ({text, waited, error}) => [el("code", text), waited && el("div.wait", "‖ waits"),
    error > 0 && el("div.bad", `✗ error ${error}`)];
  return el("table.grid", el("tr", lanes.map((lane) => el("th", lane))), timeline.map((entry) =>
    el("tr", lanes.map((lane) => el("td", lane === entry.lane && cell(entry))))));
}

/** @param {Element} parent @param {Page} page @returns {void} */
function showExploration(parent, {report, runs}) {
  const detail = el("section");
  const work = report.states !== undefined &&
      `${countOf(report.states, "state")}, and ${countOf(report.ends, "schedule")} run to the end`;
  const limits = fields([["Bounds", report.bounds.join("; ")], ["Given", report.assumptions.join("; ")], ["Work", work]]);
  replace(parent, banner(toneOf(report.status), report.verdict),
      report.timeline ? report.timeline.length > 0 && drawLanes(report.timeline) : limits,
      el("h2", runs[0].outcome.label), detail,
      report.counterexample && el("details", el("summary", "As a scenario"), el("pre", report.counterexample)));
  showRun(detail, runs[0], false);
}

/** @param {Cell[]} cells Of one file. @param {(cell: Cell) => Child} drawCell @returns {HTMLElement} */
function drawGrid(cells, drawCell) {
  const [rows, formats] = ["row", "format"].map((key) => [...new Set(cells.map((cell) => cell[key]))]);
  const byPlace = new Map(cells.map((cell) => [`${cell.row} ${cell.format}`, cell]));
  return el("table.grid", el("tr", el("th", cells[0].file), formats.map((format) => el("th", format))),
      rows.map((row) => el("tr", el("th", row), formats.map((format) => {
        const cell = byPlace.get(`${row} ${format}`);
        return cell ? el(`td.${toneOfCell(cell)}`, drawCell(cell)) : el("td.dim", "no such format");
      }))));
}

/** @param {Element} parent @param {Page} page @returns {void} */
function showMatrix(parent, {report, runs}) {
  const [grids, heading, detail] = [el("div.choices"), el("h2"), el("section")];
  const labelOf = ({file, row, format}) => `${file}, ${row} ${format}`;
  const drawCell = (cell) => {
    const words = `${SYMBOLS[toneOfCell(cell)]} ${cell.verdict.split(":")[0].toLowerCase()}`;
    const made = button(words, () => {
      const run = runs.find(({outcome}) => outcome.label === labelOf(cell));
      press(grids, made);
      replace(heading, labelOf(cell));
      if (run) return showRun(detail, run, false);
      replace(detail, banner(toneOfCell(cell), cell.verdict),
          cell.status < 2 && el("p.more", "Its steps are left out, to keep the page small. Run it alone to see them."));
    });
    return made;
  };
  const files = [...new Set(report.cells.map((cell) => cell.file))];
  replace(grids, files.map((file) => drawGrid(report.cells.filter((cell) => cell.file === file), drawCell)));
  const changes = report.changes.map((change) => [labelOf(change), [change.new && "The baseline has no such cell.",
    change.gone.map((text) => el("pre", `− ${text}`)), change.come.map((text) => el("pre", `+ ${text}`))]]);
  replace(parent, banner(toneOf(report.status), report.verdict), grids,
      changes.length > 0 && [el("h2", "Changed"), fields(changes)], heading, detail);
  (grids.querySelector("td.bad button") ?? grids.querySelector("button")).click();
}

/** Puts back what html_page.cpp has pooled. An entry refers only to earlier ones. @returns {Page} */
function readPage() {
  const {page, pool} = JSON.parse(document.getElementById("data").textContent);
  const resolve = (value) => {
    if (value === null || typeof value !== "object") return value;
    if ("$" in value) return pool[value.$];
    for (const key of Object.keys(value)) value[key] = resolve(value[key]);
    return value;
  };
  pool.forEach(resolve);
  return resolve(page);
}

document.addEventListener("DOMContentLoaded", () => {
  const page = readPage();
  const main = el("main");
  document.title = `${page.title} · replsim`;
  document.body.append(el("header", el("h1", page.title)), main);
  const views = {
    runs: showRuns, lesson: showLesson, course: showCourse, explore: showExploration, matrix: showMatrix,
    failover: showFailover,
    diagnose: showIncident,
  };
  views[page.kind](main, page);
});
