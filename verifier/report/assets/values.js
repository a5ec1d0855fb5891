// A state, with what differs from the state before it marked.
const LONG_VALUE = 400; // characters; past this, unchanged stretches are folded
const CONTEXT = 60;
const tokens = (text) => text.match(/"(?:\\.|[^"\\])*"|-?\w+|[^]/g) ?? [];

// The value as stretches of [text, is changed].
function stretches(now, before) {
  if (before === undefined || before === now) return [[now, false]];
  const [ours, theirs] = [tokens(now), tokens(before)];
  let differs = (n) => ours[n] !== theirs[n];
  if (ours.length !== theirs.length) {
    const most = Math.min(ours.length, theirs.length);
    let [head, tail] = [0, 0];
    while (head < most && ours[head] === theirs[head]) head++;
    while (head + tail < most && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
    differs = (n) => n >= head && n < ours.length - tail;
  }
  const result = [];
  ours.forEach((token, n) => {
    if (result.at(-1)?.[1] === differs(n)) result.at(-1)[0] += token;
    else result.push([token, differs(n)]);
  });
  return result;
}

function folded(text, kept) {
  if (text.length <= 3 * kept) return text;
  // Cut at spaces, since part of a number reads as another number.
  const head = text.lastIndexOf(" ", kept) + 1 || kept;
  const tail = Math.max(text.indexOf(" ", text.length - kept), text.length - kept);
  const label = `… ${(tail - head).toLocaleString("en")} more characters`;
  const unfold = html("button", { onclick: () => unfold.replaceWith(text.slice(head, tail)) }, label);
  return [text.slice(0, head), unfold, text.slice(tail)];
}

function valueCell(now, before) {
  const parts = stretches(now, before).map(([text, changed]) =>
    changed ? html("mark", {}, folded(text, LONG_VALUE)) : now.length > LONG_VALUE ? folded(text, CONTEXT) : text);
  const isShortChange = before !== undefined && before !== now && before.length <= LONG_VALUE;
  return html("td", {}, parts, isShortChange && html("div", { class: "was" }, `was ${before}`));
}

// A state is a flat list of names and values, as indices into the table of texts.
function valuesOf(state = []) {
  const values = new Map();
  for (let n = 0; n < state.length; n += 2) values.set(data.texts[state[n]], data.texts[state[n + 1]]);
  return values;
}

function valueTable(state, stateBefore, changedFirst) {
  const before = valuesOf(stateBefore);
  const rows = [...valuesOf(state)].map(([name, now]) => {
    const changed = stateBefore && before.get(name) !== now;
    return html("tr", { class: changed ? "changed" : "" }, html("th", { scope: "row" }, name), valueCell(now, before.get(name)));
  });
  if (changedFirst) rows.sort((a, b) => b.className.length - a.className.length);
  return html("table", { class: "values" }, html("tbody", {}, rows));
}
