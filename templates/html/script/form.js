
// The controls of the filters. They show what the address says, and say so where that is unknown.

const form = /** @type {HTMLFormElement} */ (byId("filters"));
const controls = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.querySelectorAll("[name]")]);

/** A filter that has nothing to choose between is hidden. @type {(name: string, options: [string, string][], least: number) => void} */
function offer(name, options, least) {
  const select = /** @type {HTMLElement} */ (form.querySelector(`[name=${name}]`));
  for (const [value, text] of options) select.append(new Option(text, value));
  /** @type {HTMLElement} */ (select.parentElement).hidden = options.length < least;
}

/** @type {(options: Map<string, string>) => [string, string][]} */
function inOrder(options) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return [...options].sort(([a], [b]) => compare(a, b));
}

function fillOptions() {
  /** @type {(values: string[]) => [string, string][]} */
  const plain = (values) => values.map((value) => [value, value]);
  offer("level", plain(LEVELS), 0);
  offer("state", plain(["hole", ...TONES.keys(), "not scored"]), Infinity);
  offer("layer", HAS_LAYERS ? data.layers.map((/** @type {string} */ name, /** @type {number} */ at) => [String(at + 1), name]) : [], 1);
  offer("area", inOrder(new Map(rows.map((row) => [row.area, `${row.area} ${row.areaTitle}`]))), 2);
  offer("label", inOrder(new Map(plain(cells.flatMap((cell) => cell.labels)))), 1);
  byId("map").hidden = new Set(rows.map((row) => row.area)).size < 2 && data.revs.length < 2 && data.roles.length < 2;
}

/** @type {(filter: [string, string]) => boolean} */
function isUnknown([key, value]) {
  const control = controls.find((it) => it.name === key);
  return control instanceof HTMLSelectElement ? ![...control.options].some((option) => option.value === value) : !control;
}

/** @type {(filters: Filters) => void} */
function showFilters(filters) {
  for (const control of controls) {
    const value = filters[control.name] ?? "";
    if (control.value !== value) control.value = value;
    // These are set by links. They are shown only then, so that they can be cleared.
    if (control.parentElement?.classList.contains("when-set")) control.parentElement.hidden &&= !value;
  }
  const unknown = Object.entries(filters).filter(isUnknown).map(([key, value]) => `${key} “${value}”`);
  byId("unknown").textContent = unknown.length ? `This link asks for ${unknown.join(" and ")}, which the report does not have.` : "";
}
