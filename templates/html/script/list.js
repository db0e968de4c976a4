
// The list of requirements or tests, on the screen and on paper.

/** @typedef {{key: string, rank: number, build: (place: Place) => HTMLElement}} Item */

const FIRST_PAGE = 50;
const LATER_PAGES = 500;

const list = {
  /** @type {Filters} */
  filters: {},
  /** @type {Item[]} */
  items: [],
  shown: 0,
  /** The keys of the rows that are open. @type {Set<string>} */
  open: new Set(),
};

/** A hole that is not scored comes after those that are. Of two that are as bad, a MUST is first. */
function cellRank(/** @type {Cell} */ cell) {
  const { state, isScored } = cell.verdict;
  const rank = isScored ? rankOf(state) : Math.max(rankOf(state), rankOf("gap")) + 0.5;
  return 4 * rank + (isMust(cell) ? 0 : 1);
}

/** @type {<T>(items: T[], rank: (item: T) => number) => number} */
const worstOf = (items, rank) => items.reduce((worst, item) => Math.min(worst, rank(item)), Infinity);

/** In a tree, a requirement whose parent is selected too is found under that. @type {(selected: Cell[], isTree: boolean) => Item[]} */
function requirementItems(selected, isTree) {
  const groups = groupBy(selected, (cell) => cell.row.id);
  const isRoot = (/** @type {Cell[]} */ ofId) => ofId.some((cell) => !cell.parents.some((parent) => groups.has(parent)));
  const listed = [...groups].filter(([, ofId]) => !isTree || isRoot(ofId));
  return listed.map(([key, ofId]) => ({ key, rank: worstOf(ofId, cellRank), build: (place) => requirementEntry(ofId, place) }));
}

/** @type {(filters: Filters, selected: Cell[]) => Item[]} */
function testItems(filters, selected) {
  const tests = selectTests(filters, selected).sort((a, b) => (a.name < b.name ? -1 : 1));
  const rank = (/** @type {Test} */ test) => 2 * worstOf(test.sources, (it) => rankOf(it.result)) + (test.cells.length ? 0 : 1);
  return tests.map((test) => ({ key: test.name, rank: rank(test), build: (place) => testEntry(test, place) }));
}

/** @type {(filters: Filters, selected: Cell[], view: string) => Item[]} */
function itemsOf(filters, selected, view) {
  const items = view === "tests" ? testItems(filters, selected) : requirementItems(selected, view === "tree");
  return filters.order ? items : items.sort((a, b) => a.rank - b.rank);
}

/** Returns the first of the new rows. @type {(most: number) => HTMLElement | undefined} */
function showMore(most) {
  const place = { path: "", isOpen: (/** @type {string} */ key) => list.open.has(key), nests: true, filters: list.filters };
  const entries = list.items.slice(list.shown, list.shown + most).map((item) => item.build(place));
  for (const it of entries) byId("rows").append(it);
  list.shown += entries.length;
  byId("more").hidden = list.shown === list.items.length;
  byId("more").textContent = `Show more (${list.items.length - list.shown} not shown)`;
  return entries[0];
}

/** @type {(filters: Filters, shown: number) => void} */
function showList(filters, shown) {
  const [selected, view] = [selectCells(filters), viewOf(filters)];
  Object.assign(list, { filters, items: itemsOf(filters, selected, view), shown: 0 });
  if (list.items.length === 1) list.open.add(`\n${list.items[0].key}`);
  const idCount = () => new Set(selected.map((cell) => cell.row.id)).size;
  const count = view === "tests" ? counted(list.items.length, "test") : counted(idCount(), "requirement");
  const active = Object.entries(filters).filter(([key, value]) => value && !SETTINGS.includes(key));
  const described = active.map(([key, value]) => ` · ${key}: ${key === "layer" ? (data.layers[Number(value) - 1] ?? value) : value}`);
  byId("count").textContent = `${count}, ${counted(selected.length, "cell")}${described.join("")}`;
  byId("rows").replaceChildren();
  showMore(shown);
  const byTest = { ...filters, view: "tests" };
  if (!list.items.length && filters.q && view !== "tests" && selectTests(byTest, []).length) {
    byId("rows").append(element("p", "", link("A test that covers nothing has those words", addressOf(byTest))));
  }
}

/** Paper has every row of the current filter, open. It has no tree, which would repeat some. */
function fillPrintout() {
  const { filters } = list;
  const items = itemsOf(filters, selectCells(filters), viewOf(filters) === "tests" ? "tests" : "list");
  const place = { path: "", isOpen: () => true, nests: false, filters };
  byId("printout").replaceChildren(element("div", "", items.map((item) => item.build(place))));
}
