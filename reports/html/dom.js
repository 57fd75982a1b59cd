// Building elements. Text only ever becomes a text node, so nothing in the data can be markup.

/** @typedef {Node | string | number | null | undefined | false | Child[]} Child */
/** @template T @typedef {{shown: T[], more: number}} Few */
/** @typedef {"good" | "bad" | "wait"} Tone */

/** @type {Record<Tone, string>} */
const SYMBOLS = {good: "✓", bad: "✗", wait: "?"};

/** @param {Child[]} children @returns {(Node | string)[]} */
function nodesOf(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

/**
 * @template {Element} T
 * @param {T} element @param {Record<string, string | number>} attributes @param {Child[]} children @returns {T}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const node of nodesOf(children)) element.append(node);
  return element;
}

/** @param {string} name A tag and its classes, as in "p.dim". @param {...Child} children @returns {HTMLElement} */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".").filter(Boolean);
  return fill(document.createElement(tag), classes.length ? {class: classes.join(" ")} : {}, children);
}

/**
 * @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Element} parent @param {...Child} children @returns {void} */
function replace(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
}

/** @param {Child} label @param {() => void} act @returns {HTMLElement} */
function button(label, act) {
  const made = el("button", label);
  made.addEventListener("click", act);
  return made;
}

/** @param {number} count @param {string} noun @returns {string} */
function countOf(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Few<unknown>} few @param {string} noun @returns {Child} */
function leftOut(few, noun) {
  return few.more > 0 && el("p.more", `${countOf(few.more, noun)} left out`);
}

/** @template T @param {Few<T>} few @param {string} noun @param {(item: T) => Child} draw @returns {Child} */
function each(few, noun, draw) {
  return [few.shown.map((item) => draw(item)), leftOut(few, noun)];
}

/** Pairs with no value are dropped. @param {[string, Child][]} pairs @returns {HTMLElement} */
function fields(pairs) {
  const filled = pairs.filter(([, value]) => nodesOf([value]).length > 0);
  return el("dl.fields", filled.map(([name, value]) => [el("dt", name), el("dd", value)]));
}

/** @param {string} text @returns {string} */
function capitalised(text) {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** @param {string} text @param {number} most @returns {string} */
function clipped(text, most) {
  return [...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text;
}

/** @param {number} status An exit status. @returns {Tone} */
function toneOf(status) {
  return ["good", "bad"][status] ?? "wait";
}

/** @param {Tone} tone @param {string} text @param {...Child} extras @returns {HTMLElement} */
function banner(tone, text, ...extras) {
  return el(`div.banner.${tone}`, el("strong", `${SYMBOLS[tone]} ${text}`), extras);
}
