// Servers and their links, as a drawing.

/** @typedef {{name: string, caption: string, down: boolean}} Box */
/** @typedef {{from: string, to: string, state: string, text: string, caption: string}} Arrow */
/** @typedef {{x: number, y: number}} Point */

const BOX = {width: 124, height: 46, gapX: 170, gapY: 30, margin: 4};
/** @type {Record<string, string>} */
const LINK_SYMBOLS = {"in-step": "✓", "behind": "…", "idle": "‖", "failed": "✗"};

/**
 * Each server stands one column right of its nearest source. A ring starts at its first member.
 * @param {Box[]} boxes @param {Arrow[]} arrows @returns {string[][]}
 */
function columnsOf(boxes, arrows) {
  const columns = [];
  const depths = new Map();
  const names = boxes.map((box) => box.name);
  const place = (name, depth) => {
    depths.set(name, depth);
    (columns[depth] ??= []).push(name);
  };
  for (const start of [...names.filter((name) => !arrows.some((arrow) => arrow.to === name)), ...names]) {
    if (!depths.has(start)) place(start, 0);
    for (const [name, depth] of depths) {
      for (const arrow of arrows) {
        if (arrow.from === name && !depths.has(arrow.to)) place(arrow.to, depth + 1);
      }
    }
  }
  return columns;
}

/** @param {string} text @param {number} most @returns {string} */
function clipped(text, most) {
  return [...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text;
}

/** @param {Box} box @param {Point} at Its centre. @returns {SVGElement} */
function drawBox(box, at) {
  const corner = {x: at.x - BOX.width / 2, y: at.y - BOX.height / 2};
  return svg("g", {class: box.down ? "down" : "up"},
      svg("title", {}, box.name),
      svg("rect", {...corner, width: BOX.width, height: BOX.height, rx: 6}),
      svg("text", {x: at.x, y: at.y - 2, class: box.name.length > 10 ? "name long" : "name"}, clipped(box.name, 15)),
      svg("text", {x: at.x, y: at.y + 15, class: "small"}, clipped(box.caption, 18)));
}

/**
 * One that does not run to the right goes round underneath, at the height `floor`.
 * @param {Arrow} arrow @param {Point} from @param {Point} to @param {number} floor @returns {SVGElement}
 */
function drawArrow(arrow, from, to, floor) {
  const isForward = to.x > from.x;
  const tip = isForward ? {x: to.x - BOX.width / 2, y: to.y} : {x: to.x - 20, y: to.y + BOX.height / 2};
  const bend = from.x + BOX.width / 2 + 12;
  const path = isForward ? `M${from.x + BOX.width / 2},${from.y} H${bend} V${tip.y} H${tip.x - 8}` :
                           `M${from.x + 20},${from.y + BOX.height / 2} V${floor} H${tip.x} V${tip.y + 8}`;
  const head = isForward ? [0, 0, -11, -6, -11, 6] : [0, 0, -6, 11, 6, 11];
  const label = isForward ? {x: tip.x - BOX.gapX / 2, y: tip.y} : {x: (from.x + to.x) / 2, y: floor};
  return svg("g", {class: `link ${arrow.state}`},
      svg("path", {d: path}),
      svg("polygon", {points: head.join(" "), transform: `translate(${tip.x} ${tip.y})`}),
      arrow.text.split(", ").reverse().map((line, at, lines) => svg("text", {x: label.x, y: label.y - 7 - 15 * at},
          at === lines.length - 1 ? `${LINK_SYMBOLS[arrow.state]} ${line}` : line)),
      svg("text", {x: label.x, y: label.y + 16, class: "small"}, clipped(arrow.caption, 24)));
}

/** @param {Box[]} boxes @param {Arrow[]} links @returns {SVGElement} */
function drawTopology(boxes, links) {
  const isDrawn = (name) => boxes.some((box) => box.name === name);
  const arrows = links.filter((arrow) => isDrawn(arrow.from) && isDrawn(arrow.to));
  const columns = columnsOf(boxes, arrows);
  const rows = Math.max(...columns.map((column) => column.length));
  const centres = new Map(columns.flatMap((column, across) => column.map((name, down) => [name, {
    x: BOX.margin + BOX.width / 2 + across * (BOX.width + BOX.gapX),
    y: BOX.gapY / 2 + BOX.height / 2 + (down + (rows - column.length) / 2) * (BOX.height + BOX.gapY),
  }])));
  let height = rows * (BOX.height + BOX.gapY) - BOX.gapY / 3;
  const drawn = arrows.map((arrow) => {
    const [from, to] = [centres.get(arrow.from), centres.get(arrow.to)];
    if (to.x <= from.x) height += 48;
    return drawArrow(arrow, from, to, height - 22);
  });
  const width = 2 * BOX.margin + columns.length * (BOX.width + BOX.gapX) - BOX.gapX;
  const words = arrows.map((arrow) => `${arrow.to} follows ${arrow.from}: ${arrow.text}`).join(". ");
  return svg("svg", {
    "class": "topology", "viewBox": `0 0 ${width} ${height}`, "style": `width: ${width / 17}rem`,
    "role": "img", "aria-label": words || "No server follows another",
  }, drawn, boxes.map((box) => drawBox(box, centres.get(box.name))));
}
