
// Where the holes are: by revision and role, and by area. Each part follows every filter but its own.

/** @typedef {{name: string, title: string, applies: number, failing: number, musts: number, others: number}} Area */

const FIRST_AREAS = 100;
const FIRST_AREAS_IF_NARROW = 5;

let showsAllAreas = false;

/** @type {(holes: number, all: number) => string} */
const holesIn = (holes, all) => (holes ? `${counted(holes, "hole")} in ${all}` : `✓ all ${all}`);

/** @type {(name: string, ofArea: Cell[]) => Area} */
function areaOf(name, ofArea) {
  const holes = ofArea.filter(isHole);
  const musts = holes.filter(isMust).length;
  const failing = holes.filter((cell) => isFailure(cell.verdict.state)).length;
  return { name, title: ofArea[0].row.areaTitle, applies: ofArea.length, failing, musts, others: holes.length - musts };
}

/** A button that sets some filters, or clears them if they are set. @type {(filters: Filters, own: Filters, className: string, ...content: Content[]) => HTMLElement} */
function choice(filters, own, className, ...content) {
  const isChosen = Object.entries(own).every(([key, value]) => (filters[key] ?? "") === value);
  const button = element("button", className, content);
  button.dataset.sets = JSON.stringify(own);
  button.setAttribute("aria-pressed", String(isChosen));
  button.tabIndex = -1;
  return button;
}

/** @type {(area: Area, mostHoles: number, filters: Filters) => HTMLElement} */
function areaLine({ name, title, applies, failing, musts, others }, mostHoles, filters) {
  const segment = (/** @type {string} */ kind, /** @type {number} */ holes) => {
    const part = element("i", kind);
    part.style.width = `${(100 * holes) / mostHoles}%`;
    return holes ? [part] : [];
  };
  const label = element("span", "area", title ? [title, " ", element("small", "", name)] : name);
  const kinds = element("small", "number", [failing && `${failing} failing`, musts && `${musts} MUST`].filter(Boolean).join(", "));
  const holes = element("span", "number", holesIn(musts + others, applies));
  const bar = element("span", "holes", segment("must", musts), segment("other", others));
  return choice(filters, { area: name }, musts + others ? "line" : "line whole", label, holes, bar, kinds);
}

/** @type {(filters: Filters, shown: number) => void} */
function showAreas(filters, shown) {
  const counting = selectCells({ ...filters, area: "" }).filter(isCounted);
  const areas = [...groupBy(counting, (cell) => cell.row.area)].map(([name, ofArea]) => areaOf(name, ofArea));
  areas.sort((a, b) => b.failing - a.failing || b.musts - a.musts || b.others - a.others);
  const mostHoles = areas.reduce((most, area) => Math.max(most, area.musts + area.others), 1);
  const listed = areas.filter((area, at) => at < shown || area.name === filters.area);
  byId("areas").replaceChildren(element("div", "", listed.map((area) => areaLine(area, mostHoles, filters))));
  byId("all-areas").hidden = listed.length === areas.length;
  byId("all-areas").textContent = `Show all ${areas.length} areas`;
  keepOneStop(byId("areas"));
}

/** @type {(filters: Filters) => void} */
function showColumns(filters) {
  const [revs, roles] = [data.revs, data.roles].map((/** @type {string[]} */ names) => (names.length ? names : [""]));
  if (revs.length * roles.length === 1) return;
  const counting = selectCells({ ...filters, rev: "", role: "" }).filter(isCounted);
  const columns = groupBy(counting, (cell) => `${cell.rev}\n${cell.role}`);
  const figure = (/** @type {string} */ rev, /** @type {string} */ role) => {
    const all = columns.get(`${rev}\n${role}`) ?? [];
    const holes = all.filter(isHole);
    const tone = holes.some((cell) => TONES.get(cell.verdict.state) === "bad") ? "bad" : holes.length ? "warn" : "good";
    const text = holesIn(holes.length, all.length);
    return element("td", "", all.length ? choice(filters, { rev, role }, tone, text) : "");
  };
  const head = element("tr", "", element("td", ""), roles.map((role) => element("th", "", role)));
  const lines = revs.map((rev) => element("tr", "", element("th", "", rev), roles.map((role) => figure(rev, role))));
  byId("columns").replaceChildren(element("table", "", head, lines));
  keepOneStop(byId("columns"));
}

/** The Tab key stops once in a group of buttons. @type {(group: HTMLElement, stop?: Element | null) => void} */
function keepOneStop(group, stop = group.querySelector("[aria-pressed=true]") ?? group.querySelector("button")) {
  for (const button of group.querySelectorAll("button")) button.tabIndex = button === stop ? 0 : -1;
}

/** The arrow keys, Home and End move within it. @type {(event: KeyboardEvent) => void} */
function moveInGroup(event) {
  const group = /** @type {HTMLElement} */ (event.currentTarget);
  const buttons = [...group.querySelectorAll("button")];
  const at = buttons.findIndex((button) => button === event.target);
  const targets = { ArrowUp: at - 1, ArrowLeft: at - 1, ArrowDown: at + 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 };
  const next = buttons[new Map(Object.entries(targets)).get(event.key) ?? -1];
  if (!next || event.altKey || event.metaKey) return;
  event.preventDefault();
  keepOneStop(group, next);
  next.focus();
}

/** The buttons are made anew, so the focus is passed to the one that does the same. @type {(filters: Filters) => void} */
function showMap(filters) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement)?.dataset.sets;
  const isNarrow = matchMedia("(max-width: 60rem)").matches;
  showColumns(filters);
  showAreas(filters, showsAllAreas ? Infinity : isNarrow ? FIRST_AREAS_IF_NARROW : FIRST_AREAS);
  const same = [...byId("map").querySelectorAll("button")].find((button) => focused && button.dataset.sets === focused);
  same?.focus({ preventScroll: true });
}
