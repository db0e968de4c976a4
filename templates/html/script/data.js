// Unpacks the records that src/render/report/html/records.rs describes.
"use strict";

/**
 * @typedef {{id: string, text: string, level: string, shownLevel: string, area: string, areaTitle: string}} Row
 * @typedef {{state: string, status: string, result: string, isScored: boolean, explanation: string, issueUrl: string}} Verdict
 * @typedef {{name: string, outcome: string, message: string}} Problem
 * @typedef {{verb: string, name: string, url: string, result: string, note: string, isOnlyCover: boolean,
 *   problems: Problem[]}} Source
 * @typedef {{row: Row, rev: string, role: string, verdict: Verdict, url: string, labels: string[], sources: Source[],
 *   layer: string, parents: string[], children: string[]}} Cell
 */

const NO_AREA = "(none)";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
/** @type {string[]} */
const strings = data.strings;
/** The tone of each state, worst first. @type {Map<string, string>} */
const TONES = new Map(data.states);
const RANKS = new Map([...TONES.keys()].map((state, rank) => [state, rank]));

/** @type {(indexes: number[]) => string[]} */
const stringsAt = (indexes) => indexes.map((index) => strings[index]);

/** @type {Row[]} */
const rows = data.rows.map(stringsAt).map((/** @type {string[]} */ [id, text, level, shownLevel, area, areaTitle]) => ({
  id, text, level, shownLevel: shownLevel === "other" ? "" : shownLevel, area: area || NO_AREA, areaTitle,
}));

/** @type {Verdict[]} */
const verdicts = data.verdicts.map((/** @type {any[]} */ [state, status, result, isScored, explanation, issueUrl]) => ({
  state: strings[state], status: strings[status], result: strings[result], isScored,
  explanation: strings[explanation], issueUrl: strings[issueUrl],
}));

/** @type {Source[]} */
const sources = data.sources.map((/** @type {any[]} */ [verb, name, url, result, note, isOnlyCover, problems]) => ({
  verb: strings[verb], name: strings[name], url: strings[url], result: strings[result], note: strings[note], isOnlyCover,
  problems: problems.map(stringsAt).map((/** @type {string[]} */ [name, outcome, message]) => ({ name, outcome, message })),
}));

/** @type {(indexes: number[]) => Source[]} */
const sourcesAt = (indexes) => indexes.map((index) => sources[index]);

/** In the order of their ids. @type {Cell[]} */
const cells = data.cells.map((/** @type {any[]} */ [row, rev, role, verdict, url, labels, ofCell, layer, parents, children]) => ({
  row: rows[row], rev: data.revs[rev] ?? "", role: data.roles[role] ?? "", verdict: verdicts[verdict], url: strings[url],
  labels: stringsAt(labels), sources: sourcesAt(ofCell), layer: String(layer),
  parents: stringsAt(parents), children: stringsAt(children),
}));

/** The tests that cover nothing. */
const untraced = sourcesAt(data.untraced);

/** @type {<T>(items: Iterable<T>, keyOf: (item: T) => string) => Map<string, T[]>} */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const cellsById = groupBy(cells, (cell) => cell.row.id);

const isFailure = (/** @type {string} */ state) => state === "failed" || state === "partial";
const isMust = (/** @type {Cell} */ cell) => cell.row.level.startsWith("MUST");
const isCounted = (/** @type {Cell} */ { verdict }) => verdict.isScored && verdict.state !== "n/a";
const isHole = (/** @type {Cell} */ cell) => isCounted(cell) && TONES.get(cell.verdict.state) !== "good";
const rankOf = (/** @type {string} */ state) => RANKS.get(state) ?? RANKS.size;
