
// Starts the page, and keeps its state in the browser's history, so that Back undoes a change.

/** @typedef {{open: string[], shown: number, scroll: number}} Visit */

/** Browsers limit how often the history may be written. */
const SAVE_DELAY_MS = 150;

let saveTimer = 0;
/** The text field whose last keystroke made the present entry of the history. @type {EventTarget | null} */
let typingIn = null;

function saveVisit() {
  clearTimeout(saveTimer);
  history.replaceState({ open: [...list.open], shown: list.shown, scroll: scrollY }, "");
}

function saveVisitSoon() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(saveVisit, SAVE_DELAY_MS);
}

function show(shown = FIRST_PAGE) {
  const filters = filtersOf(location.hash);
  showFilters(filters);
  showMap(filters);
  showList(filters, Math.max(shown, FIRST_PAGE));
}

function goToList() {
  byId("list").scrollIntoView();
  byId("list-title").focus({ preventScroll: true });
}

/** Shows the address as it was left or, if it is new, from the top of its list. */
function restoreVisit() {
  clearTimeout(saveTimer);
  typingIn = null;
  const visit = /** @type {Visit | null} */ (history.state);
  list.open = new Set(visit?.open);
  show(visit?.shown);
  if (visit) scrollTo(0, visit.scroll);
  else if (location.hash.length > 1) goToList();
}

/** A run of keystrokes in one `field` is one step of the history. @type {(filters: Filters, field?: EventTarget | null) => void} */
function navigate(filters, field = null) {
  if (field && field === typingIn) {
    history.replaceState(null, "", addressOf(filters));
  } else {
    saveVisit();
    history.pushState(null, "", addressOf(filters));
  }
  typingIn = field;
  show();
  saveVisitSoon();
}

/** @type {(event: MouseEvent) => void} */
function followClick(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const address = target.closest("a")?.getAttribute("href");
  const button = target.closest("button");
  if (address?.startsWith("#") && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    navigate(filtersOf(address));
    goToList();
  } else if (button?.dataset.sets) {
    const own = Object.entries(JSON.parse(button.dataset.sets));
    const isChosen = button.getAttribute("aria-pressed") === "true";
    navigate({ ...list.filters, ...Object.fromEntries(own.map(([key, value]) => [key, isChosen ? "" : value])) });
    if (byId("list").getBoundingClientRect().top < 0) byId("list").scrollIntoView();
  }
}

/** @type {(event: Event) => void} */
function noteToggle({ target }) {
  if (!(target instanceof HTMLDetailsElement) || !target.dataset.key || !byId("rows").contains(target)) return;
  if (target.open) list.open.add(target.dataset.key);
  else list.open.delete(target.dataset.key);
  saveVisitSoon();
}

/** @type {(isPrinting: boolean) => void} */
function setPrinting(isPrinting) {
  for (const details of document.querySelectorAll(".notes details")) details.toggleAttribute("open", isPrinting);
  const isFiltered = Object.entries(list.filters).some(([key, value]) => value && !SETTINGS.includes(key));
  byId("printed").textContent = isPrinting && isFiltered ? `The totals are of the whole report. The rows are a part: ${byId("count").textContent}` : "";
  if (isPrinting) fillPrintout();
  else byId("printout").replaceChildren();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  navigate({ ...list.filters, [name]: value }, target instanceof HTMLInputElement ? target : null);
});
form.addEventListener("reset", (event) => {
  event.preventDefault();
  navigate({ view: list.filters.view, order: list.filters.order });
});
byId("more").addEventListener("click", () => {
  showMore(LATER_PAGES)?.querySelector("summary")?.focus();
  saveVisitSoon();
});
byId("all-areas").addEventListener("click", () => {
  const firstNew = byId("areas").querySelectorAll("button").length;
  showsAllAreas = true;
  showMap(list.filters);
  byId("areas").querySelectorAll("button")[firstNew]?.focus();
});
byId("areas").addEventListener("keydown", moveInGroup);
byId("columns").addEventListener("keydown", moveInGroup);
byId("skip").addEventListener("click", goToList);
addEventListener("click", followClick);
addEventListener("toggle", noteToggle, { capture: true });
addEventListener("scroll", saveVisitSoon);
addEventListener("popstate", restoreVisit);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));

history.scrollRestoration = "manual";
fillOptions();
restoreVisit();
