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
  if (runs.length === 1) return showRun(parent, runs[0], "report");
  const detail = el("section");
  const options = runs.map((run) => {
    const tone = toneOf(run.outcome.status);
    return {key: run.outcome.label, button: el("button", el(`span.${tone}`, `${SYMBOLS[tone]} `), run.outcome.label),
      show: () => showRun(detail, run, "report")};
  });
  replace(parent, el("div.choices", options.map((option) => option.button)), detail);
  offerChoice("run", options, runs.find((run) => run.outcome.status !== 0)?.outcome.label, detail);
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
  showRun(parent, runs[0], runs[0].quiz ? "quiz" : "example");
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

/** @param {{lane: string, text: string, line: number, waited: boolean, error: number}[]} timeline @returns {HTMLElement} */
function drawLanes(timeline) {
  const lanes = [...new Set(timeline.map((entry) => entry.lane))].sort();
  const cell = ({text, waited, error}) => [el("code", text), waited && el("div.wait", "‖ waits"),
    error > 0 && el("div.bad", `✗ error ${error}`)];
  return el("div.scroll", el("table.grid.lanes", el("tr", el("th", "Line"), lanes.map((lane) => el("th", lane))),
      timeline.map((entry) => el("tr", el("td.line.dim", entry.line || "added"),
          lanes.map((lane) => el("td", lane === entry.lane && cell(entry)))))));
}

/** @param {Element} parent @param {Page} page @returns {void} */
function showExploration(parent, {report, runs}) {
  const detail = el("section");
  const work = report.states !== undefined &&
      `${countOf(report.states, "state")}, and ${countOf(report.ends, "schedule")} run to the end`;
  const list = (items) => el("ul.bullets", items.map((text) => el("li", text)));
  replace(parent, banner(toneOf(report.status), report.verdict),
      report.timeline?.length > 0 && drawLanes(report.timeline),
      fields([["Bounds", list(report.bounds)], ["Assumed", !report.timeline && list(report.assumptions)], ["Visited", work]]),
      el("h2", runs[0].outcome.label), detail,
      report.counterexample && el("details", el("summary", "As a scenario"), el("pre", report.counterexample)));
  showRun(detail, runs[0], "report");
}

/** @param {Cell[]} cells Of one file. @param {(cell: Cell) => Child} drawCell @returns {HTMLElement} */
function drawGrid(cells, drawCell) {
  const [rows, formats] = ["row", "format"].map((key) => [...new Set(cells.map((cell) => cell[key]))]);
  const byPlace = new Map(cells.map((cell) => [`${cell.row} ${cell.format}`, cell]));
  return el("table.grid.matrix", el("caption", cells[0].file),
      el("tr", el("td"), formats.map((format) => el("th", format))),
      rows.map((row) => el("tr", el("th", row), formats.map((format) => {
        const cell = byPlace.get(`${row} ${format}`);
        return cell ? el(`td.${toneOfCell(cell)}`, drawCell(cell)) : el("td.dim", "no such format");
      }))));
}

/** @param {Element} parent @param {Page} page @returns {void} */
function showMatrix(parent, {report, runs}) {
  const [heading, player] = [el("h2"), el("div")];
  const detail = el("section", heading, player);
  const labelOf = ({file, row, format}) => `${file}, ${row} ${format}`;
  const showCell = (cell) => {
    const run = runs.find(({outcome}) => outcome.label === labelOf(cell));
    replace(heading, labelOf(cell));
    if (run) return showRun(player, run, "report");
    document.onkeydown = null;
    replace(player, banner(toneOfCell(cell), cell.verdict),
        cell.status < 2 && el("p.more", "Its steps are left out, to keep the page small. Run it alone to see them."));
  };
  const options = new Map(report.cells.map((cell) => [cell, {key: labelOf(cell), show: () => showCell(cell),
    button: el("button", `${SYMBOLS[toneOfCell(cell)]} ${cell.verdict.split(":")[0].toLowerCase()}`)}]));
  const files = [...new Set(report.cells.map((cell) => cell.file))];
  const grids = el("div.choices", files.map((file) =>
    el("div.scroll", drawGrid(report.cells.filter((cell) => cell.file === file), (cell) => options.get(cell).button))));
  const changes = report.changes.map((change) => [labelOf(change), [change.new && "The baseline has no such cell.",
    change.gone.map((text) => el("pre", `− ${text}`)), change.come.map((text) => el("pre", `+ ${text}`))]]);
  replace(parent, banner(toneOf(report.status), report.verdict), grids,
      changes.length > 0 && [el("h2", "Changed"), fields(changes)], detail);
  const faulty = report.cells.find((cell) => toneOfCell(cell) === "bad");
  offerChoice("cell", [...options.values()], faulty && labelOf(faulty), detail);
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

/** Draws it afresh, as the address says. @param {Page} page @returns {void} */
function showPage(page) {
  const views = {
    runs: showRuns, lesson: showLesson, quiz: (parent, {runs}) => showRun(parent, runs[0], "quiz"), course: showCourse,
    explore: showExploration, matrix: showMatrix, failover: showFailover, diagnose: showIncident,
  };
  const main = el("main");
  for (const old of document.querySelectorAll("header, main")) old.remove();
  document.body.append(el("header", el("h1", page.title)), main);
  views[page.kind](main, page);
}

document.addEventListener("DOMContentLoaded", () => {
  const page = readPage();
  document.title = `${page.title} · replsim`;
  addEventListener("popstate", () => showPage(page));
  showPage(page);
});
