// Rows that two servers hold differently, with the cells that differ marked.

/** @typedef {(string | null)[] | null} Cells Null if the server has no such row. */
/** For two definitions, there is one column, which has no name.
 * @typedef {{columns: Few<string>, keyColumns: number, rows: Few<[Cells, Cells]>}} Difference */

const CONTEXT_CHARACTERS = 24;
const MOST_MARKED_CHARACTERS = 120;

/** The part in which it differs from the other, with a little on each side. @param {string} text @param {string} other @returns {Child} */
function drawDifferingText(text, other) {
  const [own, theirs] = [[...text], [...other]];
  const shortest = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shortest && own[start] === theirs[start]) ++start;
  while (end < shortest - start && own.at(-1 - end) === theirs.at(-1 - end)) ++end;
  const lead = start > 2 * CONTEXT_CHARACTERS ? ["…", ...own.slice(start - CONTEXT_CHARACTERS, start)] : own.slice(0, start);
  const middle = own.slice(start, own.length - end).join("");
  return [lead.join(""), middle && el("mark", clipped(middle, MOST_MARKED_CHARACTERS)),
    clipped(own.slice(own.length - end).join(""), 2 * CONTEXT_CHARACTERS)];
}

/** @param {string | null} cell @param {string | null} other @returns {HTMLElement} */
function drawComparedCell(cell, other) {
  if (cell === null) return el(other === null ? "td.null" : "td.null.differing", "NULL");
  if (cell === other) return el("td", clipped(cell, MOST_MARKED_CHARACTERS));
  return el("td.differing", drawDifferingText(cell, other ?? ""));
}

/** A line for each column, so that no width of table can push one out of view.
 * @param {string[]} columns @param {number} keyColumns @param {[Cells, Cells]} pair @returns {Child} */
function drawPairRows(columns, keyColumns, pair) {
  const key = columns.slice(0, keyColumns).map((name, at) => `${name} = ${clipped((pair[0] ?? pair[1])[at], MOST_MARKED_CHARACTERS)}`);
  const drawSide = (side, at, isFirst) => {
    if (pair[side]) return drawComparedCell(pair[side][at], (pair[1 - side] ?? pair[side])[at]);
    return isFirst && fill(el("td.differing.null", columns[0] ? "no such row" : "nothing"), {rowspan: 0}, []);
  };
  const shown = [...columns.keys()].slice(keyColumns < columns.length ? keyColumns : 0);
  return el("tbody", key.length > 0 && el("tr", fill(el("th.key", key.join(", ")), {colspan: 3}, [])),
      shown.map((at) => el("tr", el("th", columns[at]), [0, 1].map((side) => drawSide(side, at, at === shown[0])))));
}

/** @param {Difference} difference @param {string[]} sides The two headings. @returns {Child} */
function drawDifference({columns, keyColumns, rows}, sides) {
  return [el("table.difference", el("thead", el("tr", el("td"), sides.map((name) => el("th", name)))),
      rows.shown.map((pair) => drawPairRows(columns.shown, keyColumns, pair))),
  leftOut(rows, "more differing row"), leftOut(columns, "more differing column")];
}
