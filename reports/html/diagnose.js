// The page of `replsim diagnose`.

/** @typedef {{table: string, columns: string[], key: boolean[], first: string[] | null, second: string[] | null}} RowPair */
/** @typedef {{label: string, text: string, sides: string[], rows: Few<RowPair>, sql: string[]}} IncidentEntry */
/** @typedef {{status: number, verdict: string, sections: {title: string, entries: IncidentEntry[]}[]}} Incident */

/** The key, and then the cells that differ; or every cell of a row that one server lacks.
 * @param {RowPair} row @param {string[]} sides @returns {Child} */
function drawRowPair({table, columns, key, first, second}, sides) {
  const all = [...columns.keys()];
  const keys = all.filter((at) => key[at]);
  const differs = (at) => !first || !second || first[at] !== second[at];
  const order = [...keys, ...all.filter((at) => !key[at] && (keys.length === 0 || differs(at)))];
  const pick = (cells) => cells && order.map((at) => cells[at]);
  return [el("div", el("strong", table)), drawDifference({columns: {shown: pick(columns), more: 0}, keyColumns: keys.length,
    rows: {shown: [[pick(first), pick(second)]], more: 0}}, sides)];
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
