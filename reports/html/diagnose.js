// The page of `replsim diagnose`.

/** @typedef {{table: string, columns: string[], key: boolean[], first: string[] | null, second: string[] | null}} RowPair */
/** @typedef {{label: string, text: string, sides: string[], rows: Few<RowPair>, sql: string[]}} IncidentEntry */
/** @typedef {{status: number, verdict: string, sections: {title: string, entries: IncidentEntry[]}[]}} Incident */

/** The key comes first, and then the cells that differ. @param {RowPair} row @param {string[]} sides @returns {HTMLElement} */
function drawRowPair({table, columns, key, first, second}, sides) {
  const differs = (at) => Boolean(first && second) && first[at] !== second[at];
  const rank = (at) => (key[at] ? 0 : differs(at) ? 1 : 2);
  const order = columns.map((_, at) => at).sort((a, b) => rank(a) - rank(b));
  const drawCells = (cells) => (cells ? order.map((at) => el(differs(at) ? "td.bad" : "td", el("code", cells[at])))
    : fill(el("td.bad"), {colspan: columns.length}, ["no such row"]));
  return el("div.scroll", el("table.grid",
    el("tr", el("th", table), order.map((at) => el("th", columns[at]))),
    [first, second].map((cells, side) => el("tr", el("th", sides[side]), drawCells(cells)))));
}

/** @param {Element} parent @param {{report: Incident}} page @returns {void} */
function showIncident(parent, {report}) {
  const drawEntry = ({label, text, sides, rows, sql}) => [label, [
    text,
    each(rows, "row", (row) => drawRowPair(row, sides)),
    sql.length > 0 && el("pre", sql.map((statement) => `${statement};`).join("\n")),
  ]];
  replace(parent, banner(toneOf(report.status), report.verdict),
    report.sections.map(({title, entries}) => [el("h2", title), fields(entries.map(drawEntry))]));
}
