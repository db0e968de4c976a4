
// The filters, which the page's address holds, and what they let through.

/**
 * @typedef {Record<string, string>} Filters
 * @typedef {{name: string, sources: Source[], cells: Cell[]}} Test
 */

const LEVELS = ["MUST", "MUST NOT", "SHOULD", "SHOULD NOT", "MAY", "other"];
const HAS_LAYERS = cells.some((cell) => cell.layer !== "0");

/** @type {(result: string, wanted: string) => boolean} */
const hasResult = (result, wanted) => (wanted === "failing" ? isFailure(result) : result === wanted);

/** The states that the headline and the map count, and groups of them. @type {(cell: Cell, wanted: string) => boolean} */
function hasState(cell, wanted) {
  if (wanted === "hole") return isHole(cell);
  return cell.verdict.isScored ? cell.verdict.state === wanted : wanted === "not scored";
}

const literal = (/** @type {string} */ text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** @type {(glob: string) => (cell: Cell) => boolean} */
function idTest(glob) {
  if (cellsById.has(glob)) return (cell) => cell.row.id === glob;
  const pattern = new RegExp(`^${literal(glob).replaceAll("\\*", ".*").replaceAll("\\?", ".")}$`, "i");
  return (cell) => pattern.test(cell.row.id);
}

/** For each filter on cells, the test that a value of it makes. @type {Record<string, (value: string) => (cell: Cell) => boolean>} */
const CELL_FILTERS = {
  id: idTest,
  rev: (value) => (cell) => cell.rev === value,
  role: (value) => (cell) => cell.role === value,
  level: (value) => (cell) => cell.row.level.startsWith(value),
  layer: (value) => (cell) => cell.layer === value,
  area: (value) => (cell) => cell.row.area === value,
  status: (value) => (cell) => cell.verdict.status === value,
  label: (value) => (cell) => cell.labels.includes(value),
  state: (value) => (cell) => hasState(cell, value),
  test: (value) => (cell) => cell.sources.some((source) => source.name === value),
};
/** In the view by test, these are about the test. */
const OWN_FILTERS = ["q", "result"];
/** They say how the list is shown, and not what is in it. */
const SETTINGS = ["view", "order"];

const viewOf = (/** @type {Filters} */ { view }) => view || (HAS_LAYERS ? "tree" : "list");

/** @type {(query?: string) => RegExp[]} */
const searchWords = (query = "") => query.split(/\s+/).filter(Boolean).map((word) => new RegExp(literal(word), "i"));

/** @type {(source: Source, word: RegExp) => boolean} */
function sourceHas({ name, problems }, word) {
  return word.test(name) || problems.some((problem) => word.test(problem.name) || word.test(problem.message));
}

/** @type {(cell: Cell, word: RegExp) => boolean} */
function cellHas({ row, verdict, sources }, word) {
  const texts = [row.id, row.text, row.areaTitle, verdict.explanation];
  return texts.some((text) => word.test(text)) || sources.some((source) => sourceHas(source, word));
}

/** @type {(filters: Filters) => (source: Source) => boolean} */
function sourceTest({ q, result, test }) {
  const words = searchWords(q);
  return (source) =>
    source.verb === "covers" && (!test || source.name === test) && (!result || hasResult(source.result, result)) &&
    words.every((word) => sourceHas(source, word));
}

/** @type {(filters: Filters) => Cell[]} */
function selectCells(filters) {
  const active = Object.keys(CELL_FILTERS).filter((key) => filters[key]);
  const tests = active.map((key) => CELL_FILTERS[key](filters[key]));
  if (viewOf(filters) === "tests") {
    const admits = sourceTest(filters);
    if (OWN_FILTERS.some((key) => filters[key])) tests.push((cell) => cell.sources.some(admits));
  } else {
    const words = searchWords(filters.q);
    tests.push((cell) => !filters.result || hasResult(cell.verdict.result, filters.result));
    tests.push((cell) => words.every((word) => cellHas(cell, word)));
  }
  return cells.filter((cell) => tests.every((test) => test(cell)));
}

/** A test that covers nothing has no cell, so any filter on cells leaves it out. @type {(filters: Filters, selected: Cell[]) => Test[]} */
function selectTests(filters, selected) {
  const admits = sourceTest(filters);
  /** @type {Map<string, Test>} */
  const tests = new Map();
  const add = (/** @type {Source} */ source) => {
    const test = tests.get(source.name) ?? { name: source.name, sources: [], cells: [] };
    tests.set(source.name, test);
    test.sources.push(source);
    return test;
  };
  for (const cell of selected) {
    for (const source of cell.sources.filter(admits)) add(source).cells.push(cell);
  }
  if (!Object.keys(CELL_FILTERS).some((key) => key !== "test" && filters[key])) untraced.filter(admits).forEach(add);
  return [...tests.values()];
}

/** @type {(filters: Filters) => string} */
const addressOf = (filters) => `#${new URLSearchParams(Object.entries(filters).filter(([, value]) => value))}`;

/** @type {(address: string) => Filters} */
const filtersOf = (address) => Object.fromEntries(new URLSearchParams(address.slice(1)));
