// Servers and their links, as a drawing.

/** @typedef {{name: string, caption: string, down: boolean}} Box */
/** @typedef {{from: string, to: string, state: string, text: string, caption: string}} Arrow */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */

const GAP = {x: 150, y: 34, lane: 7, floor: 48};
const NAME = {characters: 24, characterWidth: 9, lineHeight: 17};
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

/** The whole name, broken after a dot or dash where it can be. @param {string} name @returns {string[]} */
function linesOfName(name) {
  const most = NAME.characters;
  return name.match(new RegExp(`.{1,${most}}$|.{1,${most - 1}}[-._]|.{1,${most}}`, "gsu")) ?? [""];
}

/** Of every box, so that the longest name fits. @param {Box[]} boxes @returns {Size} */
function boxSize(boxes) {
  const names = boxes.map((box) => linesOfName(box.name));
  return {width: Math.max(124, ...names.flat().map((line) => 16 + NAME.characterWidth * line.length)),
    height: 29 + NAME.lineHeight * Math.max(...names.map((lines) => lines.length))};
}

/** @param {Box} box @param {Point} at Its centre. @param {Size} size @returns {SVGElement} */
function drawBox(box, at, size) {
  const top = at.y - size.height / 2;
  return svg("g", {class: box.down ? "down" : "up"},
      svg("rect", {x: at.x - size.width / 2, y: top, ...size, rx: 6}),
      linesOfName(box.name).map((line, row) => svg("text", {x: at.x, y: top + 21 + row * NAME.lineHeight, class: "name"}, line)),
      svg("text", {x: at.x, y: top + size.height - 8, class: "small"}, clipped(box.caption, 18)));
}

/** @param {Arrow} arrow @param {string} path It ends at `tip`, from the left. @param {Point} tip @param {Point} label @returns {SVGElement} */
function drawArrow(arrow, path, tip, label) {
  return svg("g", {class: `link ${arrow.state}`},
      svg("path", {d: `${path} V${tip.y} H${tip.x - 8}`}),
      svg("polygon", {points: "0 0 -11 -6 -11 6", transform: `translate(${tip.x} ${tip.y})`}),
      arrow.text.split(", ").reverse().map((line, at, lines) => svg("text", {x: label.x, y: label.y - 7 - 15 * at},
          at === lines.length - 1 ? `${LINK_SYMBOLS[arrow.state]} ${line}` : line)),
      svg("text", {x: label.x, y: label.y + 16, class: "small"}, clipped(arrow.caption, 22)));
}

/**
 * Places the boxes and routes the arrows. An arrow runs only in the gaps between columns and on a floor below them all,
 * so that it never passes behind a box. Each has a lane of its own there, except that a source's direct arrows share one.
 */
class TopologyLayout {
  /** @param {Box[]} boxes @param {Arrow[]} arrows */
  constructor(boxes, arrows) {
    const columns = columnsOf(boxes, arrows);
    this.size = boxSize(boxes);
    this.places = new Map(columns.flatMap((column, across) => column.map((name, down) => [name, {across, down}])));
    const isNext = ({from, to}) => this.places.get(to).across === this.places.get(from).across + 1;
    this.direct = arrows.filter((arrow) => arrow === arrows.find((one) => one.to === arrow.to && isNext(one)));
    this.detours = arrows.filter((arrow) => !this.direct.includes(arrow));
    this.rows = Math.max(...columns.map((column) => column.length));
    this.lengths = columns.map((column) => column.length);
    this.forks = columns.map((column) => column.filter((name) => this.direct.some((arrow) => arrow.from === name)));
    this.margin = this.detours.length > 0 ? 18 + GAP.lane * this.detours.length : 4;
    this.gap = GAP.x + 2 * this.margin + GAP.lane * Math.max(...this.forks.map((names) => names.length));
    this.width = 2 * this.margin + columns.length * (this.size.width + this.gap) - this.gap;
    this.height = this.rows * (this.size.height + GAP.y) + this.detours.length * GAP.floor;
  }

  /** @param {string} name @returns {Point} */
  centreOf(name) {
    const {across, down} = this.places.get(name);
    return {x: this.margin + this.size.width / 2 + across * (this.size.width + this.gap),
      y: (down + (this.rows - this.lengths[across] + 1) / 2) * (this.size.height + GAP.y)};
  }

  /** @param {Arrow} arrow @returns {SVGElement} */
  drawDirect(arrow) {
    const [from, to] = [this.centreOf(arrow.from), this.centreOf(arrow.to)];
    const start = from.x + this.size.width / 2;
    const lane = start + this.margin + GAP.lane * (1 + this.forks[this.places.get(arrow.from).across].indexOf(arrow.from));
    const tip = {x: to.x - this.size.width / 2, y: to.y};
    return drawArrow(arrow, `M${start},${from.y} H${lane}`, tip, {x: tip.x - this.margin - GAP.x / 2, y: tip.y});
  }

  /** @param {Arrow} arrow @param {number} number Among the detours. @returns {SVGElement} */
  drawDetour(arrow, number) {
    const [from, to] = [this.centreOf(arrow.from), this.centreOf(arrow.to)];
    const [offset, lowered] = [16 + GAP.lane * number, this.size.height / 3];
    const start = from.x + this.size.width / 2;
    const tip = {x: to.x - this.size.width / 2, y: to.y + lowered};
    const floor = this.rows * (this.size.height + GAP.y) + GAP.floor * (number + 0.5);
    return drawArrow(arrow, `M${start},${from.y + lowered} H${start + offset} V${floor} H${tip.x - offset}`, tip,
        {x: (start + tip.x) / 2, y: floor});
  }
}

/** It scrolls rather than shrink past reading. @param {Box[]} boxes @param {Arrow[]} links @returns {HTMLElement} */
function drawTopology(boxes, links) {
  const isDrawn = (name) => boxes.some((box) => box.name === name);
  const arrows = links.filter((arrow) => isDrawn(arrow.from) && isDrawn(arrow.to));
  const layout = new TopologyLayout(boxes, arrows);
  const words = arrows.map((arrow) => `${arrow.to} follows ${arrow.from}: ${arrow.text}`).join(". ");
  return el("div.scroll", svg("svg", {
    "class": "topology", "viewBox": `0 0 ${layout.width} ${layout.height}`,
    "style": `width: ${layout.width / 17}rem; min-width: ${layout.width * 0.75}px`,
    "role": "img", "aria-label": words || "No server follows another",
  }, layout.direct.map((arrow) => layout.drawDirect(arrow)), layout.detours.map((arrow, at) => layout.drawDetour(arrow, at)),
  boxes.map((box) => drawBox(box, layout.centreOf(box.name), layout.size))));
}
