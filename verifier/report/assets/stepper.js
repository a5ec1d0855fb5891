// A trace, one step at a time. Step n leads to state n; a lasso's last step leads back into the loop.
const MOST_LOST = 12; // messages that get a button
const STEP_HEIGHT = 50;

function stepList(trace, passes) {
  const { steps, loop } = trace;
  const stops = [...steps.keys()].filter((n) => n === 0 || !passes || passes(n));
  function row(n) {
    const isBack = loop != null && n === steps.length - 1;
    const kinds = loop == null || n < loop ? "" : `looping ${n === loop ? "loop-start" : isBack ? "loop-end" : ""}`;
    const place = { "data-steps": n, "aria-posinset": n + 1, "aria-setsize": steps.length };
    return html("div", { class: `step ${kinds}`, role: "option", ...place },
      code(`${isBack ? `back to ${loop}:` : n}  ${cut(steps[n].action, 120)}`), quiet(steps[n].summary));
  }
  return { stops, tops: rowTops(stops.map(() => STEP_HEIGHT)), tile: (from, to) => html("div", {}, stops.slice(from, to).map(row)) };
}

function stateView(trace, n, variables) {
  const [step, before] = [trace.steps[n], trace.steps[n - 1]];
  const isBack = trace.loop != null && n === trace.steps.length - 1;
  const concrete = valueTable(step.values, before?.values, variables);
  const stutters = before && `${before.abstract}` === `${step.abstract}`;
  return [
    html("p", {}, html("b", {}, step.actor ? `${step.actor}: ` : "", code(step.action)), " ", quiet(step.details.join(", "))),
    step.output.map((line) => html("p", { class: "output" }, quiet("prints "), code(line))),
    isBack && html("p", { class: "back" }, `Back to state ${trace.loop}, for ever.`),
    trace.actors.length > 0 && sourceLines(step.place),
    step.abstract.length === 0 ? concrete : html("div", { class: "sides" },
      html("div", {}, html("h4", {}, "Concrete state"), concrete),
      html("div", {}, html("h4", {}, "Abstract state", stutters && " (unchanged)"), valueTable(step.abstract, before?.abstract, variables))),
    trace.actors.length === 0 && sourceLines(step.place),
  ];
}

function ending(trace) {
  if (!trace.broken && trace.remarks.length === 0) return null;
  return html("div", { class: "ending" },
    trace.broken && html("p", {}, html("b", {}, "Fails: "), code(trace.broken)), sourceLines(trace.brokenAt),
    trace.remarks.map((remark) => html("p", { class: "quiet" }, remark)));
}

function lostMessages(trace, jump) {
  const lost = trace.arrows.filter(isLost).sort((a, b) => (a.taken == null) - (b.taken == null));
  const button = ({ label, fate, sent, taken, receiver }) =>
    html("button", { class: taken == null ? "lost unread" : "lost", onclick: () => jump(taken ?? sent) },
      `✕ ${cut(label, 40)} ${fate}`, receiver ? ` by ${receiver}` : "", `, step ${taken ?? sent}`);
  return lost.length > 0 && html("div", { class: "controls" },
    lost.slice(0, MOST_LOST).map(button), lost.length > MOST_LOST && quiet(`and ${lost.length - MOST_LOST} more`));
}

function showState(pane, trace, n, variables) {
  // A pane that shrank could scroll the page or the dialog, and take the buttons from under the mouse.
  pane.style.setProperty("--reached", `${pane.offsetHeight}px`);
  pane.replaceChildren(html("div", {}, stateView(trace, n, variables)));
  pane.scrollTop = 0;
  pane.dataset.step = n;
  const change = pane.querySelector(".changed :is(mark, ins, del)")?.getClientRects()[0];
  if (change) reveal(pane, change.top - pane.getBoundingClientRect().top, change.height);
}

// `onmove` hears of each step that the reader goes to, and `onjump` comes before it if the reader follows a link.
function showTrace(host, trace, { onmove, onjump } = {}) {
  filled(host, {}, [ending(trace)]);
  if (trace.steps.length === 0) return null;
  const last = trace.steps.length - 1;
  const isCharted = trace.actors.length > 0;
  const start = { step: trace.startsAnywhere ? last : 0, everyStep: false };
  let [current, sheet, room] = [start.step, null, 0];
  let [passes, variables] = [null, null]; // the steps and variables that a filter lets through
  const kind = isCharted ? "chart" : "steps";
  const rows = rowPane({ class: kind, role: isCharted ? "group" : "listbox", "aria-label": isCharted ? "Message sequence chart" : "Steps" }, go);
  const printed = html("div", { class: `printed ${kind}` });
  const state = html("div", { class: "state", tabindex: 0, role: "group", "aria-label": "State" });
  const counter = html("output");
  counter.style.minWidth = `${`Step ${last} of ${last}`.length}ch`; // so that the slider keeps its length
  // Left to itself, a browser restores the inputs after Back without telling the page.
  const slider = html("input", { type: "range", max: last, autocomplete: "off", "aria-label": "Step", oninput: () => go(slider.valueAsNumber) });
  const locals = html("input", { type: "checkbox", autocomplete: "off", onchange: () => { draw(); onmove?.(current); } });
  const sheetFor = (width) => (isCharted ? sequenceChart(trace, locals.checked, width, passes) : stepList(trace, passes));

  function select(n) {
    current = slider.value = n;
    counter.value = `Step ${n} of ${last}`;
    showState(state, trace, n, variables);
    rows.select(n);
  }
  function go(n) {
    select(n);
    onmove?.(n);
  }
  function draw() {
    room = rows.element.clientWidth;
    rows.show(sheet = sheetFor(room));
    select(current);
  }
  function restore({ step, everyStep } = start) {
    [current, locals.checked] = [Math.min(step, last), everyStep];
    draw();
  }
  function bringIntoView(step) {
    restore({ step, everyStep: locals.checked || !sheet.stops.includes(Math.min(step, last)) });
    stepper.scrollIntoView({ block: "nearest" });
  }
  function jump(n) {
    onjump?.();
    bringIntoView(n);
    onmove?.(n);
  }

  const stopAfter = (step) => sheet.stops.find((n) => n > step);
  const moves = {
    First: () => go(0),
    Previous: () => go(sheet.stops.findLast((n) => n < current) ?? 0),
    Next: () => go(stopAfter(current) ?? stopAfter(trace.loop ?? last) ?? current),
    Last: () => go(last),
  };
  const keys = { Home: "First", ArrowLeft: "Previous", ArrowUp: "Previous", ArrowRight: "Next", ArrowDown: "Next", End: "Last" };
  function onkeydown(event) {
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target === slider || state.contains(event.target)) return;
    event.preventDefault();
    moves[keys[event.key]]();
    stepper.scrollIntoView({ block: "nearest" });
  }

  const stepper = html("div", { class: "stepper" },
    html("div", { class: "controls" },
      Object.entries(moves).map(([name, onclick]) => html("button", { onclick }, name)), slider, counter,
      isCharted && html("label", {}, locals, " Show local steps")),
    html("div", { class: isCharted ? "panes charted" : "panes" }, rows.element, printed, state));
  const filter = stepFilter(trace, (...chosen) => { [passes, variables] = chosen; draw(); });
  host.append(html("div", { onkeydown }, lostMessages(trace, jump), filter, stepper));
  draw();

  // It draws in the next frame, since an observer may not resize what it observes.
  const redraw = () => rows.element.clientWidth > 0 && rows.element.clientWidth !== room && draw();
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(rows.element);
  printed.addEventListener("print", () => printed.replaceChildren(html("div", {}, printedRows(sheetFor(PAPER), current))));
  return { position: () => ({ step: current, everyStep: locals.checked }), restore, bringIntoView };
}
