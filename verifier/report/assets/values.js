// A state, with what differs from the state before it. The differences come from `data.changes`.
const LONG_VALUE = 400; // characters; past this, unchanged stretches are folded
const CONTEXT = 60;

function folded(text) {
  if (text.length <= 3 * CONTEXT) return text;
  // Cut at spaces, since part of a number reads as another number.
  const head = text.lastIndexOf(" ", CONTEXT) + 1 || CONTEXT;
  const tail = Math.max(text.indexOf(" ", text.length - CONTEXT), text.length - CONTEXT);
  const label = `… ${(tail - head).toLocaleString("en")} more characters`;
  const unfold = html("button", { onclick: () => unfold.replaceWith(text.slice(head, tail)) }, label);
  return [text.slice(0, head), unfold, text.slice(tail)];
}

// Marks begin and end at the offsets. What is marked is never folded.
function markedValue(text, offsets) {
  const stretches = [0, ...offsets].map((start, n) => text.slice(start, offsets[n]));
  return html("div", { class: "value" }, stretches.map((stretch, n) =>
    n % 2 ? html("mark", {}, stretch) : text.length > LONG_VALUE ? folded(stretch) : stretch));
}

function editLine(name, [verb, place, items, more]) {
  const start = place !== name && `${place}: `;
  if (verb === "replaced") return html("li", {}, start, html("del", {}, more), " → ", html("ins", {}, items));
  return html("li", {}, start, `${verb} `, html(verb === "added" ? "ins" : "del", {}, items), more && ` ${more}`);
}

// The arguments are indices into the table of texts.
function valueCell(name, before, now) {
  const text = data.texts[now];
  if (before === undefined || before === now) return html("td", {}, markedValue(text, []));
  const change = data.changes[`${name},${before},${now}`];
  if (!change) return html("td", {}, markedValue(text, [0, text.length]), html("div", { class: "was" }, `was ${data.texts[before]}`));
  const [edits, offsets] = change;
  return html("td", {}, html("ul", { class: "edits" }, edits.map((edit) => editLine(data.texts[name], edit))), markedValue(text, offsets));
}

// A state is a flat list of names and values, as indices into the table of texts.
function valuesOf(state = []) {
  const values = new Map();
  for (let n = 0; n < state.length; n += 2) values.set(state[n], state[n + 1]);
  return values;
}

// What changed comes first. `variables` is the set of names to show, if a filter has chosen some.
function valueTable(state, stateBefore, variables) {
  const before = valuesOf(stateBefore);
  const rows = [...valuesOf(state)].filter(([name]) => !variables || variables.has(data.texts[name])).map(([name, now]) => {
    const changed = stateBefore && before.get(name) !== now;
    return html("tr", { class: changed ? "changed" : "" }, html("th", { scope: "row" }, data.texts[name]), valueCell(name, before.get(name), now));
  });
  rows.sort((a, b) => b.className.length - a.className.length);
  return html("table", { class: "values" }, html("tbody", {}, rows));
}
