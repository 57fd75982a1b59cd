// What the reader has chosen is kept after the # of the address, so that Back, reload and links work.

/** @param {string} name @returns {string | null} */
function chosen(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name);
}

/** Adds an entry to the history, unless nothing changes. @param {Record<string, string | null>} choices @returns {void} */
function remember(choices) {
  const all = new URLSearchParams(location.hash.slice(1));
  const before = all.toString();
  for (const [name, value] of Object.entries(choices)) {
    if (value === null) all.delete(name);
    else all.set(name, value);
  }
  if (all.toString() !== before) history.pushState(null, "", `#${all}`);
}

/**
 * Makes buttons into alternatives, of which the address holds one under `name`. It shows that one, or else `usual`.
 * @param {string} name
 * @param {{key: string, button: HTMLElement, show: () => void}[]} options
 * @param {string | undefined} usual
 * @param {Element} detail Where they show themselves. A click brings it into view.
 * @returns {void}
 */
function offerChoice(name, options, usual, detail) {
  const open = (option) => {
    for (const {button: other} of options) other.setAttribute("aria-pressed", String(other === option.button));
    option.show();
  };
  for (const option of options) {
    option.button.addEventListener("click", () => {
      remember({[name]: option.key, step: null});
      open(option);
      bringIntoView(detail);
    });
  }
  const first = [chosen(name), usual].map((key) => options.find((option) => option.key === key)).find(Boolean);
  if (first ?? options[0]) open(first ?? options[0]);
  if (chosen(name) !== null) bringIntoView(detail);
}

/** Scrolls, unless it starts in the upper half of the window. @param {Element} element @returns {void} */
function bringIntoView(element) {
  const {top} = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) element.scrollIntoView();
}
