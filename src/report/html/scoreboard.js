// @ts-check
const table = /** @type {HTMLTableElement} */ (document.getElementById("scores"));
const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const shown = /** @type {HTMLElement} */ (document.getElementById("shown"));
const headers = [...table.rows[0].cells];
const rows = [...table.tBodies[0].rows];

/** @param {HTMLTableCellElement} header */
function sortBy(header) {
  const column = header.cellIndex;
  const current = header.getAttribute("aria-sort");
  // Names begin from A, and scores from the top.
  const ascending = current ? current === "descending" : column === 0;
  for (const other of headers) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  /** @param {HTMLTableRowElement} row */
  const value = (row) => Number(row.cells[column].dataset.value) * (ascending ? 1 : -1);
  table.tBodies[0].append(...[...rows].sort((a, b) => value(a) - value(b)));
}

for (const header of headers) header.addEventListener("click", () => sortBy(header));

search.addEventListener("input", () => {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = (row.textContent ?? "").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  shown.textContent = String(rows.filter((row) => !row.hidden).length);
});
