// A proof's obligations: actions down, conjuncts across. One cell is in the tab order, and arrow keys move it.
const MOST_CELLS = 3000; // past this, rows that are wholly proved wait to be asked for
const MARKS = { proved: "✓ proved", failed: "✕ failed", unknown: "? unknown" };

function openObligation(obligation) {
  const cell = document.getElementById("cell");
  const entry = (label, content) => content && [html("dt", {}, label), html("dd", {}, content)];
  cell.replaceChildren(
    html("h2", { id: "cell-title" }, html("span", { class: `verdict ${obligation.status}` }, obligation.status), " ", code(obligation.name)),
    html("dl", {},
      entry("Formula", html("pre", {}, obligation.formula)),
      entry("Action", sourceLines(obligation.actionAt)), entry("Conjunct", sourceLines(obligation.conjunctAt)),
      obligation.facts.map(([label, text]) => entry(label, text))));
  document.querySelector("dialog").showModal();
  if (obligation.trace == null) return;
  cell.append(html("h3", {}, data.traces[obligation.trace].title));
  showTrace(cell, data.traces[obligation.trace]);
}

function cellButton(obligation) {
  const attributes = { class: obligation.status, "aria-label": `${obligation.name}: ${obligation.status}`, tabindex: -1 };
  return html("button", { ...attributes, onclick: () => openObligation(obligation) }, MARKS[obligation.status]);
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
  const heading = (scope, text) => html("th", { scope, title: text }, code(cut(text, scope === "col" ? 60 : 120)));
  const table = html("table", { onkeydown: moveInGrid },
    columns.length > 0 && html("thead", {}, html("tr", {}, html("td"), columns.map((name) => heading("col", name)))),
    html("tbody", {}, rows.map(([name, cells]) =>
      html("tr", {}, heading("row", name), cells.map((cell) => html("td", {}, cell && cellButton(cell)))))));
  table.querySelector("button")?.setAttribute("tabindex", 0);
  return html("div", { class: "matrix wide" }, table);
}

function showObligations(host, { tally, columns, rows, others }) {
  host.append(html("h3", {}, tally, " ", quiet("Open a cell for its formula and source.")));
  for (const [headings, all] of [[columns, rows], [[], others.map((each) => [each.name, [each]])]]) {
    if (all.length === 0) continue;
    const isLarge = all.length * all[0][1].length > MOST_CELLS;
    const first = isLarge ? all.filter(([, cells], n) => n < 10 || cells.some((cell) => cell && cell.status !== "proved")) : all;
    const table = grid(headings, first);
    const more = html("button", { onclick: () => { table.replaceWith(grid(headings, all)); more.remove(); } },
      `Show ${all.length - first.length} more rows, all proved`);
    filled(host, {}, [table, first.length < all.length && more]);
  }
}
