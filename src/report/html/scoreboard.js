// @ts-check
/**
 * How the reader left the page. It lasts as long as the tab, so every way back restores it.
 * @typedef {object} View
 * @property {string} query
 * @property {number} column
 * @property {boolean} ascending
 * @property {boolean} showsAll
 * @property {boolean[]} [open] For each part that folds.
 * @property {number[]} [place] How far the page and the table were scrolled.
 * @property {number} [focus] The row that had it.
 */

const FIRST_ROWS = 300;
const VERDICT = /^(ac|wa|tle|mle|ole|rte|ce|je)$/;
/** @type {Record<string, string>} Letters that Unicode does not split into a base and an accent. */
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const table = /** @type {HTMLTableElement} */ (byId("scores"));
const frame = /** @type {HTMLElement} */ (table.parentElement);
const search = /** @type {HTMLInputElement} */ (byId("search"));
const headers = [...table.rows[0].cells];
const folds = [...document.querySelectorAll("details")];
const rows = [...table.tBodies[0].rows].map((element) => {
  const name = wordsOf(element.querySelector("a")?.textContent ?? "");
  const words = [...name, ...wordsOf(element.dataset.terms ?? "")];
  return { element, words, text: [...words, name.join("")].join(" ") };
});
const view = recall();

/** Without accents, letter case, joiners or punctuation. @param {string} text */
function wordsOf(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}]/gu, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** A word may be part of a longer one, but "CE" is not in "Alice", nor "100" in "1001" if there is a 100. */
function matchingRows() {
  let found = rows;
  for (const word of wordsOf(view.query)) {
    const whole = found.filter((row) => row.words.includes(word));
    const mustBeWhole = VERDICT.test(word) || (/\d$/.test(word) && whole.length > 0);
    found = mustBeWhole ? whole : found.filter((row) => row.text.includes(word));
  }
  return found.map((row) => row.element);
}

/** An unknown score comes last in both directions. @param {HTMLTableRowElement} row */
function rank(row) {
  const value = row.cells[view.column].dataset.value;
  return value ? Number(value) * (view.ascending ? 1 : -1) : Number.MAX_VALUE;
}

/** A large class is laid out only as far as it is asked for. */
function show(showsAll = view.showsAll) {
  const ranked = matchingRows().map((row) => ({ row, rank: rank(row) }));
  const found = ranked.sort((a, b) => a.rank - b.rank).map(({ row }) => row);
  table.tBodies[0].replaceChildren();
  table.tBodies[0].append(...(showsAll ? found : found.slice(0, FIRST_ROWS)));
  table.hidden = false;
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[view.column].setAttribute("aria-sort", view.ascending ? "ascending" : "descending");
  byId("more").hidden = showsAll || found.length <= FIRST_ROWS;
  byId("more").textContent = `Show the other ${found.length - FIRST_ROWS}`;
  byId("status").textContent = `${found.length} of ${rows.length}` + (view.query && ` match “${view.query}”`);
}

/** @returns {View} */
function recall() {
  const fresh = { query: "", column: 0, ascending: true, showsAll: false };
  try {
    const kept = { ...fresh, ...JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}") };
    return kept.column < headers.length ? kept : fresh;
  } catch {
    return fresh;
  }
}

function remember() {
  view.open = folds.map((fold) => fold.open);
  view.place = [scrollX, scrollY, frame.scrollLeft];
  view.focus = rows.findIndex((row) => row.element.contains(document.activeElement));
  try {
    sessionStorage.setItem(location.pathname, JSON.stringify(view));
  } catch {
    // A browser that refuses storage starts afresh each time.
  }
}

function restorePlace() {
  if (view.open?.length === folds.length) view.open.forEach((open, index) => (folds[index].open = open));
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const followsLinkToSection = location.hash && visit?.type === "navigate";
  if (!view.place || followsLinkToSection) return;
  rows[view.focus ?? -1]?.element.querySelector("a")?.focus({ preventScroll: true });
  scrollTo(view.place[0], view.place[1]);
  frame.scrollLeft = view.place[2];
}

for (const header of headers) {
  header.addEventListener("click", () => {
    view.ascending = header.cellIndex === view.column ? !view.ascending : header.matches(".from-least");
    view.column = header.cellIndex;
    show();
  });
}
search.addEventListener("input", () => {
  view.query = search.value;
  show();
});
byId("more").addEventListener("click", () => {
  view.showsAll = true;
  show();
  table.tBodies[0].rows[FIRST_ROWS].querySelector("a")?.focus();
});
addEventListener("pagehide", remember);
addEventListener("beforeprint", () => show(true));
addEventListener("afterprint", () => show());
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--header", `${table.rows[0].offsetHeight}px`);
}).observe(table.rows[0]);

search.value = view.query;
show();
restorePlace();
