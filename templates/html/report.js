// Filters and shows what src/render/report/html/ worked out. Users' text goes into the page only as text nodes.
"use strict";

/**
 * @typedef {{id: string, text: string, level: string, shownLevel: string, area: string, url: string}} Row
 * @typedef {{verb: string, name: string, key: number, url: string, result: string, message: string}} Source
 * @typedef {{row: Row, rev: string, role: string, status: string, result: string, scored: boolean,
 *   grounds: string, issueUrl: string, labels: string[], sources: Source[], layer: string, parents: string[],
 *   children: string[]}} Cell
 */

const PAGE_SIZE = 50;
const MOST_PRINTED = 5000;
const MOST_RELATIVES = 200;
/** Worst first, each with its tone and a mark that does not need colour. */
const STATES = new Map([
  ["failed", "bad ✕"], ["partial", "bad ✕"], ["missing", "bad ✕"], ["suspect", "bad ?"], ["gap", "warn ▲"],
  ["not-run", "warn ○"], ["skipped", "warn ○"], ["manual", "good ✎"], ["passed", "good ✓"], ["tested", "good ✓"],
  ["not scored", "none"], ["n/a", "none"],
]);

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement} */ (byId("filters"));
const data = JSON.parse(byId("data").textContent ?? "");
/** @type {string[]} */
const strings = data.strings;
/** @type {(indexes?: number[]) => string[]} */
const stringsAt = (indexes = []) => indexes.map((index) => strings[index]);
/** @type {Row[]} */
const rows = data.rows.map((/** @type {number[]} */ [id, text, level, shown, area, url]) => ({
  id: strings[id], text: strings[text], level: strings[level], shownLevel: strings[shown] === "other" ? "" : strings[shown],
  area: strings[area] || "(none)", url: strings[url],
}));
/** @type {Cell[]} */
const cells = data.cells.map((/** @type {any[]} */ it) => ({
  row: rows[it[0]], rev: data.revs[it[1]] ?? "", role: data.roles[it[2]] ?? "", status: strings[it[3]],
  result: strings[it[4]], scored: it[5] === 1, grounds: strings[it[6]], issueUrl: strings[it[7]],
  labels: stringsAt(it[8]), layer: String(it[10] ?? ""), parents: stringsAt(it[11]), children: stringsAt(it[12]),
  sources: it[9].map((/** @type {number[]} */ [verb, name, url, result, message]) => ({
    verb: strings[verb], name: strings[name], key: name, url: strings[url], result: strings[result], message: strings[message],
  })),
}));

/** @type {[string, Cell[]][]} */
let groups = [];
let shown = 0;

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @type {(text: string, url: string) => Node | string} */
function link(text, url) {
  return url ? Object.assign(element("a", "", text), { href: url, rel: "noreferrer" }) : text;
}

/** Text in which backticks mark code. @type {(text: string) => (Node | string)[]} */
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : part));
}

/** @type {(state: string, count?: number) => HTMLElement} */
function chip(state, count = 1) {
  const [tone, mark] = (STATES.get(state) ?? "none").split(" ");
  return element("span", `chip ${tone}`, [mark, count > 1 && count, state].filter(Boolean).join(" "));
}

/** @type {(states: string[]) => HTMLElement} */
function chips(states) {
  const counted = [...STATES.keys()].map((state) => ({ state, count: states.filter((it) => it === state).length }));
  return element("span", "chips", ...counted.filter((it) => it.count).map((it) => chip(it.state, it.count)));
}

/** The one word for a cell. A result outranks a status that it would make misleading. */
function stateOf(/** @type {Cell} */ { status, result, scored }) {
  if (status === "n/a" || !scored) return status === "n/a" ? status : "not scored";
  const isSettled = status === "manual" && result === "passed";
  const speaks = status === "tested" || status === "manual" || (status !== "gap" && ["failed", "partial"].includes(result));
  return result && speaks && !isSettled ? result : status;
}
const where = (/** @type {Cell} */ cell) => [cell.rev, cell.role && `as ${cell.role}`].filter(Boolean).join(" ");

/** @type {(source: Source) => HTMLElement} */
function sourceItem({ verb, name, url, result, message }) {
  const lead = result ? chip(result) : verb === "covers" ? "" : `${verb}: `;
  const reverse = verb === "covers" ? link("what else it covers", `#${new URLSearchParams({ view: "tests", q: name })}`) : "";
  const output = message ? element("pre", "", message) : "";
  return element("li", "", lead, element("code", "", link(name, url)), " ", element("small", "", reverse), output);
}

/** @type {(id: string) => HTMLElement} */
const idLink = (id) => element("code", "", link(id, `#${new URLSearchParams({ id })}`));

/** @type {(title: string, ids: string[]) => HTMLElement[]} */
function relativesItem(title, ids) {
  const links = ids.slice(0, MOST_RELATIVES).flatMap((id) => [" ", idLink(id)]);
  const more = ids.length > MOST_RELATIVES ? ` and ${ids.length - MOST_RELATIVES} more` : "";
  return ids.length ? [element("li", "", title, ...links, more)] : [];
}

/** @type {(cell: Cell) => HTMLElement} */
function cellLine(cell) {
  // A green "tested" beside a failure would mislead.
  const states = [...new Set([cell.status === "tested" && cell.result ? "" : cell.status, cell.result])].filter(Boolean);
  const issue = cell.issueUrl ? [" ", link("Open the issue", cell.issueUrl)] : [];
  const labels = cell.labels.map((label) => element("span", "level", label));
  const relatives = [...relativesItem("parents:", cell.parents), ...relativesItem("children:", cell.children)];
  const sources = element("ul", "", ...cell.sources.map(sourceItem), ...relatives);
  const account = element("div", "", ...states.map((state) => chip(state)), ...prose(cell.grounds), ...issue, ...labels, sources);
  return element("div", "cell", element("div", "", where(cell)), account);
}

/** A requirement opens to all its wordings, and to those of its cells that the filters let through. */
function requirementBody(/** @type {string} */ id, /** @type {Cell[]} */ selected) {
  const all = cells.filter((cell) => cell.row.id === id);
  return [...new Set(all.map((cell) => cell.row))].flatMap((row) => {
    const ofRow = all.filter((cell) => cell.row === row);
    const about = [[...new Set(ofRow.map((cell) => cell.rev))].join(", "), row.shownLevel, row.area].filter(Boolean).join(" · ");
    const source = row.url ? [" · ", link("specification", row.url)] : [];
    const quote = element("blockquote", "", element("small", "", about, ...source), ...prose(row.text));
    return [quote, ...selected.filter((cell) => cell.row === row).map(cellLine)];
  });
}

function testBody(/** @type {string} */ name, /** @type {Cell[]} */ covered) {
  const source = covered[0].sources.find((it) => it.name === name);
  const line = (/** @type {Cell} */ cell) => {
    const id = idLink(cell.row.id);
    return element("div", "cell", element("div", "", where(cell)), element("div", "", chip(stateOf(cell)), id, " ", ...prose(cell.row.text)));
  };
  return [link(source?.url ? "Open the test" : "", source?.url ?? ""), source?.message ? element("pre", "", source.message) : "", ...covered.map(line)];
}

/** @type {(group: [string, Cell[]], byTest: boolean) => HTMLElement} */
function entry([name, members], byTest) {
  const latest = members[members.length - 1].row;
  const ids = [...new Set(members.map((cell) => cell.row.id))];
  const title = element("span", "", element("span", "id", name), element("span", "level", byTest ? "" : latest.shownLevel));
  const ownState = (/** @type {Cell} */ cell) => cell.sources.find((it) => it.name === name)?.result || cell.status;
  const text = element("span", "text", ...(byTest ? [`covers ${ids.join(", ")}`] : prose(latest.text)));
  const details = element("details", "", element("summary", "", title, chips(members.map(byTest ? ownState : stateOf)), text));
  // Most rows are never opened, so their bodies are not built until they are.
  const fill = () => details.append(element("div", "body", ...(byTest ? testBody : requirementBody)(name, members)));
  details.addEventListener("toggle", fill, { once: true });
  details.toggleAttribute("open", groups.length === 1);
  return details;
}

function showMore(/** @type {number} */ most) {
  const byTest = new FormData(form).get("view") === "tests";
  byId("rows").append(...groups.slice(shown, shown + most).map((group) => entry(group, byTest)));
  shown = Math.min(groups.length, shown + most);
  byId("more").hidden = shown === groups.length;
  byId("more").textContent = `Show more (${groups.length - shown} not shown)`;
}

/** @type {(filters: Record<string, string>) => (cell: Cell) => boolean} */
function matcher({ q, id, rev, role, level, layer, area, status, result, label }) {
  const literal = (/** @type {string} */ text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
  const glob = id && new RegExp(`^${literal(id).replaceAll("\\*", ".*").replaceAll("\\?", ".")}$`, "i");
  const words = (q ?? "").split(/\s+/).filter(Boolean).map((word) => new RegExp(literal(word), "i"));
  const has = (/** @type {Cell} */ cell, /** @type {RegExp} */ word) =>
    word.test(cell.row.id) || word.test(cell.row.text) || word.test(cell.grounds) || cell.sources.some((it) => word.test(it.name));
  return (cell) =>
    (!rev || cell.rev === rev) && (!role || cell.role === role) && (!status || cell.status === status) &&
    (!layer || cell.layer === layer) &&
    (!result || cell.result === result) && (!area || cell.row.area === area) && (!label || cell.labels.includes(label)) &&
    (!level || cell.row.level.startsWith(level)) && (!glob || glob.test(cell.row.id)) && words.every((word) => has(cell, word));
}

/** Names are looked up by their index in `strings`, which is several times faster than a map of them. */
function groupByTest(/** @type {Cell[]} */ selected) {
  /** @type {[string, Cell[]][]} */
  const tests = [];
  const places = new Uint32Array(strings.length);
  for (const cell of selected) {
    for (const { verb, name, key } of cell.sources) {
      if (verb !== "covers") continue;
      if (places[key]) tests[places[key] - 1][1].push(cell);
      else places[key] = tests.push([name, [cell]]);
    }
  }
  return tests;
}

function render() {
  const filters = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
  const selected = cells.filter(matcher(filters));
  const byTest = filters.view === "tests";
  if (byTest) {
    groups = groupByTest(selected);
    const named = groups.filter(([name]) => name === filters.q);
    if (named.length) groups = named;
  } else {
    // Cells come in order of id, so neighbours are grouped without a map.
    groups = [];
    for (const cell of selected) {
      const last = groups[groups.length - 1];
      if (last?.[0] === cell.row.id) last[1].push(cell);
      else groups.push([cell.row.id, [cell]]);
    }
  }
  const counted = (/** @type {number} */ number, /** @type {string} */ noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const active = Object.entries(filters).filter(([key, value]) => value && key !== "view").map(([key, value]) => ` · ${key}: ${value}`);
  byId("count").textContent = `${counted(groups.length, byTest ? "test" : "requirement")}, ${counted(selected.length, "cell")}${active.join("")}`;
  byId("rows").replaceChildren();
  shown = 0;
  showMore(PAGE_SIZE);
}

/** @type {(filters: Iterable<[string, unknown]>) => string} */
const address = (filters) => `#${new URLSearchParams([...filters].filter(([, value]) => value).map(([key, value]) => [key, String(value)]))}`;

function goToList() {
  byId("list").scrollIntoView();
  byId("list-title").focus({ preventScroll: true });
}

function readAddress() {
  const filters = new URLSearchParams(location.hash.slice(1));
  for (const control of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    control.value = filters.get(control.name) ?? "";
  }
  render();
  if (location.hash.length > 1) goToList();
}

/** @type {(name: string, values: Set<string>) => void} */
function offer(name, values) {
  const select = /** @type {HTMLElement} */ (form.querySelector(`[name=${name}]`));
  for (const value of [...values].sort(new Intl.Collator(undefined, { numeric: true }).compare)) select.append(new Option(value));
  /** @type {HTMLElement} */ (select.parentElement).hidden = values.size === 0;
}

offer("area", new Set(rows.map((row) => row.area)));
offer("label", new Set(cells.flatMap((cell) => cell.labels)));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  history.replaceState(null, "", address(new FormData(form)));
  render();
});
form.addEventListener("reset", () => setTimeout(() => form.dispatchEvent(new Event("input"))));
byId("heat").addEventListener("click", (event) => {
  const cell = /** @type {HTMLElement} */ (event.target).closest("button")?.closest("td");
  if (!cell) return;
  const column = byId("heat").querySelectorAll("thead th")[cell.cellIndex];
  location.hash = address(Object.entries({ ...cell.parentElement?.dataset, .../** @type {HTMLElement} */ (column).dataset }));
  goToList();
});
byId("skip").addEventListener("click", goToList);
byId("more").addEventListener("click", () => showMore(10 * PAGE_SIZE));
addEventListener("beforeprint", () => showMore(Math.max(0, MOST_PRINTED - shown)));
addEventListener("hashchange", readAddress);
readAddress();
// Where the heat map is too wide, it opens on the latest revision.
byId("heat").parentElement?.scrollTo({ left: byId("heat").scrollWidth });
