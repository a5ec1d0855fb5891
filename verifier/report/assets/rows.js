// A pane with a row for each step, which draws only the rows in view, a tile of them at a time.
// A sheet says what to draw: `stops` are the steps that have a row, `tops` the rows' edges, `tile(from, to)` draws
// some rows, and an element's `data-steps` lists the steps that it belongs to. A chart also has `heads()` and `span(n)`.
const TILE = 20; // rows
const MOST_DRAWN_WHOLE = 200; // rows; up to here, the browser's search finds them all
const MOST_PRINTED = 1000; // rows
const PAPER = 700; // pixels across

// The index of the last of these ascending numbers that is at most `value`, or 0.
function lastAtMost(numbers, value) {
  let [low, high] = [0, numbers.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (numbers[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

function rowTops(heights) {
  const tops = [0];
  for (const height of heights) tops.push(tops.at(-1) + height);
  return tops;
}

function rowPane(attributes, go) {
  let sheet, current, body, tiles;
  const stepsOf = (part) => part.dataset.steps.split(" ").map(Number);
  const onclick = ({ target }) => target.closest("[data-steps]") && go(stepsOf(target.closest("[data-steps]"))[0]);
  const element = html("div", { ...attributes, tabindex: 0, onclick, onscroll: fill });

  function fill() {
    const { stops, tops } = sheet;
    const reach = stops.length > MOST_DRAWN_WHOLE ? innerHeight : Infinity;
    const tileAt = (y) => Math.floor(Math.min(lastAtMost(tops, y), stops.length - 1) / TILE);
    const [first, last] = [tileAt(element.scrollTop - reach / 2), tileAt(element.scrollTop + reach * 1.5)];
    for (const [n, tile] of tiles) {
      if (n >= first && n <= last) continue;
      tile.remove();
      tiles.delete(n);
    }
    for (let n = last; n >= first; n--) {
      if (tiles.has(n)) continue;
      tiles.set(n, sheet.tile(n * TILE, Math.min((n + 1) * TILE, stops.length)));
      tiles.get(n).style.top = `${tops[n * TILE]}px`;
      body.insertBefore(tiles.get(n), tiles.get(n + 1) ?? null);
    }
    for (const part of body.querySelectorAll("[data-steps]")) {
      const isCurrent = stepsOf(part).includes(current);
      part.classList.toggle("current", isCurrent);
      if (part.role === "option") part.ariaSelected = isCurrent;
    }
  }

  function show(newSheet) {
    const { scrollTop } = element;
    [sheet, tiles, body] = [newSheet, new Map(), html("div", { class: "tiles" })];
    body.style.height = `${sheet.tops.at(-1)}px`;
    element.replaceChildren(sheet.heads?.() ?? "", body);
    element.scrollTop = scrollTop;
  }

  function select(n) {
    current = n;
    const row = lastAtMost(sheet.stops, n);
    reveal(element, body.offsetTop + sheet.tops[row], sheet.tops[row + 1] - sheet.tops[row], body.offsetTop);
    const [left, right] = sheet.span?.(n) ?? [];
    if (left < element.scrollLeft || right > element.scrollLeft + element.clientWidth) {
      element.scrollLeft = (left + right - element.clientWidth) / 2;
    }
    fill();
  }
  return { element, show, select };
}

// On paper the tiles follow each other, each under its own heads, so that a page can end after any of them.
function printedRows(sheet, current) {
  const { stops } = sheet;
  const end = Math.min(stops.length, Math.max(MOST_PRINTED, lastAtMost(stops, current) + MOST_PRINTED / 2));
  const start = Math.max(0, end - MOST_PRINTED);
  const parts = [];
  for (let from = start; from < end; from += TILE) {
    parts.push(html("div", {}, sheet.heads?.(), sheet.tile(from, Math.min(from + TILE, end))));
  }
  const note = `Only steps ${stops[start]} to ${stops[end - 1]} are printed. Choose another step to print those around it.`;
  return [end - start < stops.length && html("p", { class: "note" }, note), parts];
}
