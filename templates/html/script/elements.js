
// Small pieces of the page. Users' text goes into it only as text nodes.

/** @typedef {Node | string} Content */

/** They tell the states apart where there is no colour. */
const MARKS = new Map([
  ["failed", "✕"], ["partial", "✕"], ["missing", "∅"], ["suspect", "?"], ["gap", "▲"], ["warning", "▲"],
  ["not-run", "○"], ["skipped", "○"], ["manual", "✎"], ["passed", "✓"], ["tested", "✓"],
]);

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, className: string, ...children: (Content | Content[])[]) => HTMLElement} */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children.flat()) made.append(child);
  return made;
}

/** @type {(text: string, url: string) => Content} */
function link(text, url) {
  return url ? Object.assign(element("a", "", text), { href: url, rel: "noreferrer" }) : text;
}

/** Text in which backticks mark code. @type {(text: string) => Content[]} */
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : part));
}

/** @type {(state: string, count?: number) => HTMLElement} */
function chip(state, count = 1) {
  const tone = state === "warning" ? "warn" : (TONES.get(state) ?? "none");
  return element("span", `chip ${tone}`, [MARKS.get(state), count > 1 && count, state].filter(Boolean).join(" "));
}

/** One for each of the states, worst first. @type {(states: string[]) => HTMLElement[]} */
function chips(states) {
  const groups = [...groupBy(states, (state) => state)].sort(([a], [b]) => rankOf(a) - rankOf(b));
  return groups.map(([state, alike]) => chip(state, alike.length));
}

/** @type {(number: number, noun: string) => string} */
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

const where = (/** @type {Cell} */ cell) => [cell.rev, cell.role && `as ${cell.role}`].filter(Boolean).join(" ");
