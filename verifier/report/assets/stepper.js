// A trace, one step at a time. Step n leads to state n; a lasso's last step leads back into the loop.
const MOST_LOST = 12; // messages that get a button

function stepList(trace, go) {
  const { steps, loop } = trace;
  const rows = steps.map((step, n) => {
    const isBack = loop != null && n === steps.length - 1;
    const kinds = loop == null || n < loop ? "" : `looping ${n === loop ? "loop-start" : isBack ? "loop-end" : ""}`;
    return html("div", { class: `step ${kinds}`, role: "option", onclick: () => go(n) },
      code(`${isBack ? `back to ${loop}:` : n}  ${cut(step.action, 120)}`), quiet(step.summary));
  });
  const element = html("div", { class: "steps", tabindex: 0, role: "listbox", "aria-label": "Steps" }, rows);
  function select(current) {
    rows.forEach((row, n) => row.setAttribute("aria-selected", n === current));
    reveal(element, rows[current].offsetTop, rows[current].offsetHeight);
  }
  return { element, select, stops: [...steps.keys()] };
}

function stateView(trace, n) {
  const [step, before] = [trace.steps[n], trace.steps[n - 1]];
  const isBack = trace.loop != null && n === trace.steps.length - 1;
  const concrete = valueTable(step.values, before?.values, trace.actors.length > 0);
  const stutters = before && `${before.abstract}` === `${step.abstract}`;
  return [
    html("p", {}, html("b", {}, step.actor ? `${step.actor}: ` : "", code(step.action)), " ", quiet(step.details.join(", "))),
    step.output.map((line) => html("p", { class: "output" }, quiet("prints "), code(line))),
    isBack && html("p", { class: "back" }, `Back to state ${trace.loop}, for ever.`),
    trace.actors.length > 0 && sourceLines(step.place),
    step.abstract.length === 0 ? concrete : html("div", { class: "sides" },
      html("div", {}, html("h4", {}, "Concrete state"), concrete),
      html("div", {}, html("h4", {}, "Abstract state", stutters && " (unchanged)"), valueTable(step.abstract, before?.abstract))),
    trace.actors.length === 0 && sourceLines(step.place),
  ];
}

function ending(trace) {
  if (!trace.broken && trace.remarks.length === 0) return null;
  return html("div", { class: "ending" },
    trace.broken && html("p", {}, html("b", {}, "Fails: "), code(trace.broken)), sourceLines(trace.brokenAt),
    trace.remarks.map((remark) => html("p", { class: "quiet" }, remark)));
}

function showTrace(host, trace) {
  filled(host, {}, [ending(trace)]);
  if (trace.steps.length === 0) return;
  const last = trace.steps.length - 1;
  const isCharted = trace.actors.length > 0;
  let [current, view] = [0, null];
  const state = html("div", { class: "state", tabindex: 0, role: "group", "aria-label": "State" });
  const position = html("output");
  const slider = html("input", { type: "range", max: last, "aria-label": "Step", oninput: () => go(slider.valueAsNumber) });
  const panes = html("div", { class: isCharted ? "panes charted" : "panes" }, html("div"), state);

  function go(n) {
    current = slider.value = n;
    position.value = `Step ${n} of ${last}`;
    state.replaceChildren(html("div", {}, stateView(trace, n)));
    view.select(n);
  }
  function draw(everyStep) {
    view = isCharted ? sequenceChart(trace, everyStep, panes.firstChild.offsetWidth, go) : stepList(trace, go);
    panes.firstChild.replaceWith(view.element);
    go(current);
  }
  const moves = {
    First: () => go(0),
    Previous: () => go(view.stops.findLast((n) => n < current) ?? 0),
    Next: () => go(view.stops.find((n) => n > current) ?? (trace.loop == null ? last : trace.loop + 1)),
    Last: () => go(last),
  };
  const keys = { Home: "First", ArrowLeft: "Previous", ArrowUp: "Previous", ArrowRight: "Next", ArrowDown: "Next", End: "Last" };
  function onkeydown(event) {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target === slider || state.contains(event.target)) return;
    event.preventDefault();
    moves[keys[event.key]]();
  }

  const lost = trace.arrows.filter(isLost).sort((a, b) => (a.taken == null) - (b.taken == null));
  host.append(html("div", { class: "stepper", onkeydown },
    html("div", { class: "controls" },
      Object.entries(moves).map(([name, onclick]) => html("button", { onclick }, name)), slider, position,
      isCharted && checkbox("Show local steps", (event) => draw(event.target.checked))),
    lost.length > 0 && html("div", { class: "controls" },
      lost.slice(0, MOST_LOST).map((arrow) => html("button", { class: arrow.taken == null ? "lost unread" : "lost", onclick: () => go(arrow.taken ?? arrow.sent) },
        `✕ ${cut(arrow.label, 40)} ${arrow.fate}`, arrow.receiver ? ` by ${arrow.receiver}` : "", `, step ${arrow.taken ?? arrow.sent}`)),
      lost.length > MOST_LOST && quiet(`and ${lost.length - MOST_LOST} more`)),
    panes));
  current = trace.startsAnywhere ? last : 0;
  draw(false);
}
