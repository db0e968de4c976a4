
// The rows of the list: a requirement or a test, which opens to its evidence.

/**
 * How rows are built. `path` names the rows above, since a child is in the tree once for each parent.
 * @typedef {{path: string, isOpen: (key: string) => boolean, nests: boolean, filters: Filters}} Place
 */

/** The most children that one row opens to. A link leads to the rest. */
const MOST_CHILDREN = 500;
const MOST_IDS_IN_SUMMARY = 8;

/** @type {(id: string) => HTMLElement} */
const idLink = (id) => element("code", "", link(id, addressOf({ id })));

/** @type {(problem: Problem) => HTMLElement} */
function problemItem({ name, outcome, message }) {
  const title = name || outcome === "warning" ? [chip(outcome), element("code", "", name)] : [];
  return element("li", "problem", title, message && element("pre", "", message));
}

/** @type {(source: Source) => Content[]} */
const outcomeOf = ({ note, problems }) => [element("small", "", note), element("ul", "", problems.map(problemItem))];

/** @type {(source: Source) => HTMLElement} */
function sourceItem(source) {
  const { verb, name, url, result } = source;
  const lead = result ? chip(result) : verb === "covers" ? "" : `${verb}: `;
  const reverse = verb === "covers" ? link("what else it covers", addressOf({ view: "tests", test: name })) : "";
  return element("li", "", lead, element("code", "", link(name, url)), element("small", "reverse", reverse), outcomeOf(source));
}

/** A failure in a gap, or a pass by a manual record, needs both words. @type {(verdict: Verdict) => HTMLElement[]} */
function verdictChips({ state, status, result, isScored }) {
  const others = status === "tested" || status === "missing" || result === "not-run" ? [status] : [status, result];
  const words = [state, ...others.filter((word) => word !== "tested"), isScored ? "" : "not scored"];
  return [...new Set(words)].filter(Boolean).map((word) => chip(word));
}

/** @type {(cell: Cell, ...content: (Content | Content[])[]) => HTMLElement} */
const cellLine = (cell, ...content) => element("div", "cell", element("div", "", where(cell)), element("div", "", ...content));

/** @type {(cell: Cell) => HTMLElement} */
function cellEvidence(cell) {
  const { verdict, labels, sources } = cell;
  const issue = verdict.issueUrl ? [" ", element("span", "issue", link("Open the issue", verdict.issueUrl))] : [];
  const tags = labels.map((label) => element("span", "level", label));
  return cellLine(cell, verdictChips(verdict), prose(verdict.explanation), issue, tags, element("ul", "", sources.map(sourceItem)));
}

/** A wording, with a link to its text in each revision. @type {(row: Row, ofRow: Cell[]) => HTMLElement} */
function wording(row, ofRow) {
  const urls = new Map(ofRow.map((cell) => [cell.rev, cell.url]));
  const revs = [...urls].filter(([rev, url]) => rev || url).map(([rev, url]) => link(rev || "specification", url));
  const about = [...revs, row.shownLevel, row.area !== NO_AREA && row.area, row.areaTitle].flatMap((it) => (it ? [" · ", it] : []));
  return element("blockquote", "", element("small", "", about.slice(1)), prose(row.text));
}

/** @type {(selected: Cell[], kind: "parents" | "children") => string[]} */
const relativesOf = (selected, kind) => [...new Set(selected.flatMap((cell) => cell[kind]))];

/** @type {(title: string, ids: string[]) => HTMLElement[]} */
const idList = (title, ids) => (ids.length ? [element("p", "relatives", title, ids.flatMap((id) => [" ", idLink(id)]))] : []);

/** The children that the report has are rows of their own. @type {(ids: string[], place: Place) => HTMLElement[]} */
function childEntries(ids, place) {
  const { rev, role } = place.filters;
  const inScope = (/** @type {Cell} */ cell) => (!rev || cell.rev === rev) && (!role || cell.role === role);
  const cellsOf = (/** @type {string} */ id) => cellsById.get(id)?.filter(inScope) ?? [];
  const nested = new Set(place.nests ? ids.filter((id) => cellsOf(id).length).slice(0, MOST_CHILDREN) : []);
  const entries = [...nested].map((id) => requirementEntry(cellsOf(id), place));
  const others = ids.filter((id) => !nested.has(id));
  return [...(entries.length ? [element("div", "children", entries)] : []), ...idList("Children:", others)];
}

/** All its wordings, and those of its cells that the filters let through. @type {(selected: Cell[], place: Place) => HTMLElement[]} */
function requirementBody(selected, place) {
  const all = cellsById.get(selected[0].row.id) ?? [];
  const wordings = [...new Set(all.map((cell) => cell.row))].flatMap((row) => [
    wording(row, all.filter((cell) => cell.row === row)),
    ...selected.filter((cell) => cell.row === row).map(cellEvidence),
  ]);
  return [...wordings, ...idList("Parents:", relativesOf(selected, "parents")), ...childEntries(relativesOf(selected, "children"), place)];
}

/** @type {(test: Test) => Content[]} */
function testBody({ sources, cells }) {
  const covered = cells.map((cell, at) => {
    const only = sources[at].isOnlyCover ? chip("only here") : "";
    return cellLine(cell, chip(cell.verdict.state), only, idLink(cell.row.id), " ", prose(cell.row.text));
  });
  // Its results may differ between revisions and roles, so each distinct outcome is shown once.
  const outcomes = groupBy(sources.keys(), (at) => JSON.stringify([sources[at].note, sources[at].problems]));
  const results = [...outcomes.values()].map((positions) => {
    const source = sources[positions[0]];
    const scopes = outcomes.size > 1 ? [...new Set(positions.filter((at) => cells[at]).map((at) => where(cells[at])))] : [];
    return element("div", "outcome", source.note || source.problems.length ? scopes.join(", ") : "", outcomeOf(source));
  });
  return [sources[0].url && link("Open the test", sources[0].url), ...results, ...covered];
}

/**
 * Most rows are never opened, so the body of one is not built until it is.
 * @type {(name: string, summary: Content[], body: (inside: Place) => Content[], place: Place) => HTMLElement}
 */
function entry(name, summary, body, place) {
  const key = `${place.path}\n${name}`;
  const details = element("details", "", element("summary", "", summary));
  details.dataset.key = key;
  const fill = () => details.append(element("div", "body", body({ ...place, path: key })));
  if (place.isOpen(key)) {
    details.toggleAttribute("open");
    fill();
  } else {
    details.addEventListener("toggle", fill, { once: true });
  }
  return details;
}

/** The first line of the first failure, so that a closed row says why it failed. @type {(sources: Source[]) => Content} */
function firstFailure(sources) {
  const problems = [...new Set(sources)].flatMap((source) => source.problems);
  const first = problems.find((problem) => problem.outcome === "failed") ?? problems[0];
  if (!first) return "";
  const more = problems.length > 1 ? ` (and ${problems.length - 1} more)` : "";
  return element("span", "why", element("span", "", [first.name, first.message.split("\n")[0]].filter(Boolean).join(": ")), more);
}

/** @type {(selected: Cell[], place: Place) => HTMLElement} */
function requirementEntry(selected, place) {
  const { id, shownLevel, text } = selected[selected.length - 1].row;
  const childCount = relativesOf(selected, "children").length;
  const children = childCount ? `${childCount} ${childCount === 1 ? "child" : "children"}` : "";
  const title = element("span", "", element("span", "id", id), [shownLevel, children].map((it) => element("span", "level", it)));
  const unscored = selected.filter((cell) => !cell.verdict.isScored).map(() => "not scored");
  const states = element("span", "chips", chips([...selected.map((cell) => cell.verdict.state), ...unscored]));
  const summary = [title, states, element("span", "text", prose(text)), firstFailure(selected.flatMap((cell) => cell.sources))];
  return entry(id, summary, (inside) => requirementBody(selected, inside), place);
}

/** @type {(title: string, cells: Cell[]) => string} */
function namedIds(title, cells) {
  const ids = [...new Set(cells.map((cell) => cell.row.id))];
  const more = ids.length > MOST_IDS_IN_SUMMARY ? ` and ${ids.length - MOST_IDS_IN_SUMMARY} more` : "";
  return ids.length ? `${title} ${ids.slice(0, MOST_IDS_IN_SUMMARY).join(", ")}${more}.` : "";
}

/** @type {(test: Test, place: Place) => HTMLElement} */
function testEntry(test, place) {
  const { name, sources, cells } = test;
  const alone = namedIds("The only test of", cells.filter((_, at) => sources[at].isOnlyCover));
  const shared = namedIds("With others, covers", cells.filter((_, at) => !sources[at].isOnlyCover));
  const results = [...new Set(sources.map((source) => source.result))].filter(Boolean);
  const text = element("span", "text", cells.length ? `${alone} ${shared}` : "Covers no requirement.");
  const summary = [element("span", "id", name), element("span", "chips", chips(results)), text, firstFailure(sources)];
  return entry(name, summary, () => testBody(test), place);
}
