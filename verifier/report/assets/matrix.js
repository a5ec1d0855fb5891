// A proof's obligations: actions down, conjuncts across. One cell is in the tab order, and arrow keys move it.
const MOST_CELLS = 3000; // past this, rows that are wholly proved wait to be asked for
const MARKS = { proved: "✓ proved", failed: "✕ failed", unknown: "? unknown" };

const lemmasOf = ({ uses }) => (uses ?? []).map((index) => data.texts[index]);

function lemmaList(obligation) {
  if (!obligation.uses) return quiet("not known");
  if (obligation.uses.length === 0) return "no other, apart from types";
  return html("ul", {}, lemmasOf(obligation).map((name) => html("li", {}, code(name))));
}

function openObligation(obligation) {
  const cell = document.getElementById("cell");
  const entry = (label, content) => content && [html("dt", {}, label), html("dd", {}, content)];
  cell.replaceChildren(
    html("h2", { id: "cell-title" }, html("span", { class: `verdict ${obligation.status}` }, obligation.status), " ", code(obligation.name)),
    html("dl", {},
      entry("Formula", html("pre", {}, obligation.formula)),
      obligation.quotes.map(([role, places]) => entry(role, places.map(sourceLines))),
      entry("Lemmas used", obligation.status === "proved" && obligation.mayUse && lemmaList(obligation)),
      obligation.facts.map(([label, text]) => entry(label, text))));
  document.querySelector("dialog").showModal();
  if (obligation.trace == null) return;
  cell.append(html("h3", {}, data.traces[obligation.trace].title));
  showTrace(cell, data.traces[obligation.trace]);
}

function cellButton(obligation) {
  const [first, ...rest] = lemmasOf(obligation);
  const label = `${obligation.name}: ${obligation.status}${first ? ` by ${[first, ...rest].join(", ")}` : ""}`;
  const attributes = { class: obligation.status, "aria-label": label, title: label, tabindex: -1 };
  return html("button", { ...attributes, onclick: () => openObligation(obligation) }, MARKS[obligation.status],
    first && html("small", {}, `by ${withoutMiddle(first, 16)}`, rest.length > 0 && ` +${rest.length}`));
}

// Names often differ only at their ends.
function withoutMiddle(text, most) {
  const [letters, tail] = [[...text], Math.floor(most / 3)];
  return letters.length > most ? [...letters.slice(0, most - tail - 1), "…", ...letters.slice(-tail)].join("") : text;
}

// A long name breaks between its words, as in Append|Entries.
const breakable = (name) => name.split(/(?<=[a-z])(?=[A-Z])|(?<=[_!])(?=[A-Za-z])/).map((word, n) => [n > 0 && html("wbr"), word]);

// Keeps the cell that gets the focus from sliding under the names.
function keepClearOfNames({ currentTarget: pane, target }) {
  const cell = target.closest("td");
  if (!cell || !target.matches(":focus-visible")) return;
  pane.style.scrollPaddingTop = `${pane.querySelector("thead")?.offsetHeight ?? 0}px`;
  pane.style.scrollPaddingLeft = `${cell.parentNode.cells[0].offsetWidth}px`;
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function moveInGrid(event) {
  const [down, across] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  const from = event.target.closest("td");
  if (down === undefined || !from) return;
  event.preventDefault();
  const rows = event.currentTarget.rows;
  for (let [r, c] = [from.parentNode.rowIndex + down, from.cellIndex + across]; rows[r]?.cells[c]; r += down, c += across) {
    const button = rows[r].cells[c].querySelector("button");
    if (!button) continue;
    [event.target.tabIndex, button.tabIndex] = [-1, 0];
    return button.focus();
  }
}

function grid(columns, rows) {
  const heading = (scope, text) => html("th", { scope, title: text }, code(breakable(withoutMiddle(text, scope === "col" ? 60 : 120))));
  const table = html("table", { onkeydown: moveInGrid },
    columns.length > 0 && html("thead", {}, html("tr", {}, html("td"), columns.map((name) => heading("col", name)))),
    html("tbody", {}, rows.map(([name, cells]) =>
      html("tr", {}, heading("row", name), cells.map((cell) => html("td", {}, cell && cellButton(cell)))))));
  table.querySelector("button")?.setAttribute("tabindex", 0);
  return html("div", { class: `matrix wide${columns.length ? "" : " list"}`, onfocusin: keepClearOfNames }, table);
}

function showObligations(host, { tally, columns, rows, others, othersLead }) {
  host.append(html("h3", {}, tally, " ", quiet("Open a cell for its formula and source.")));
  const tables = [[columns, rows], [[], others.map((each) => [each.name, [each]])]];
  for (const [headings, all] of othersLead ? tables.reverse() : tables) {
    if (all.length === 0) continue;
    const isLarge = all.length * all[0][1].length > MOST_CELLS;
    const first = isLarge ? all.filter(([, cells], n) => n < 10 || cells.some((cell) => cell && cell.status !== "proved")) : all;
    const table = grid(headings, first);
    const more = html("button", { onclick: () => { table.replaceWith(grid(headings, all)); more.remove(); } },
      `Show ${all.length - first.length} more rows, all proved`);
    filled(host, {}, [table, first.length < all.length && more]);
  }
}

// A link, a reload and the browser's Back each have a place of their own to go to.
function revealFirstFailure() {
  if (location.hash || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  const cell = document.querySelector(".matrix .failed");
  if (cell?.getBoundingClientRect().bottom > innerHeight) cell.closest(".matrix").scrollIntoView({ block: "nearest" });
}
addEventListener("DOMContentLoaded", revealFirstFailure);
