// A message sequence chart: a lifeline for each process, and a row for each step that another process could notice.
const [ROW, GUTTER, HEAD, LETTER, LEAST_LANE, MOST_LANE] = [27, 56, 38, 6.7, 140, 260];
const isLost = (arrow) => arrow.fate === "discarded" || arrow.fate === "never received";

function sequenceChart(trace, everyStep, room, go) {
  const { steps, arrows, loop } = trace;
  const last = steps.length - 1;
  const ends = new Set(arrows.flatMap((arrow) => [arrow.sent, arrow.taken]));
  const isShown = (n) => everyStep || ends.has(n) || steps[n].stores.length || steps[n].started || n === last || n - 1 === loop;
  const shown = [...steps.keys()].filter((n) => n > 0 && isShown(n));
  const lanes = trace.actors.filter((actor) =>
    shown.some((n) => steps[n].actor === actor || steps[n].started === actor) || arrows.some((arrow) => arrow.receiver === actor));
  const lane = Math.min(MOST_LANE, Math.max(LEAST_LANE, (room - GUTTER - 50) / lanes.length));
  const width = Math.max(room - 18, GUTTER + lane * lanes.length + 30);
  const x = (actor) => GUTTER + lane * (lanes.indexOf(actor) + 0.5);
  const rowOf = new Map(shown.map((n, row) => [n, row]));
  const y = (n) => ROW * (rowOf.get(n) + 1);
  const height = ROW * (shown.length + 1.5);
  const text = (left, top, words, kind = "") => svg("text", { x: left, y: top + 4, class: kind }, words);

  function box(centre, top, words, kind, most = lane * 1.4) {
    const label = cut(words, Math.floor(most / LETTER));
    const span = label.length * LETTER + 14;
    const left = Math.max(GUTTER, Math.min(centre - span / 2, width - span - 2));
    return svg("g", { class: kind }, svg("rect", { x: left, y: top - 10, width: span, height: 20, rx: 5 }), text(left + span / 2, top, label));
  }

  function tip(left, top, angle) {
    return svg("polygon", { points: "0,0 -9,-4 -9,4", transform: `translate(${left} ${top}) rotate(${angle})` });
  }

  function drawArrow(arrow) {
    const [hasStart, hasEnd] = [arrow.sent != null, arrow.taken != null];
    const inward = (actor) => (x(actor) > (GUTTER + lane * lanes.length) / 2 ? -1 : 1);
    const x1 = hasStart ? x(arrow.sender) : x(arrow.receiver) + inward(arrow.receiver) * lane * 0.4;
    const x2 = hasEnd ? x(arrow.receiver) : x1 + inward(arrow.sender) * 26;
    const [y1, y2] = [y(arrow.sent ?? arrow.taken), y(arrow.taken ?? arrow.sent)];
    const way = Math.sign(x2 - x1) || 1;
    // It leaves and arrives level, so that each end is plainly in its own step's row.
    const bend = x1 === x2 ? 50 : (x2 - x1) * 0.6;
    const shaft = `M${x1} ${y1} C${x1 + bend} ${y1} ${x1 === x2 ? x2 + bend : x2 - bend} ${y2} ${x2} ${y2}`;
    const kind = isLost(arrow) ? `dropped ${hasEnd ? "" : "unread"}` : hasEnd ? "" : "waiting";
    const side = way > 0 ? "start" : "end";
    const label = cut(arrow.label, 40);
    return svg("g", { class: `arrow ${kind}` },
      svg("path", { class: "shaft", d: shaft }),
      svg("circle", { cx: x1, cy: y1, r: 3 }),
      isLost(arrow) ? svg("path", { d: `M${x2 - 6} ${y2 - 6}l12 12m0 -12l-12 12` }) : tip(x2, y2, x1 !== x2 && way > 0 ? 0 : 180),
      hasEnd ? text(x1 + way * 8, y1 - 8, label, side) : text(x2 + way * 10, y1, `${label}: ${arrow.fate}`, side),
      hasEnd && arrow.fate !== "received" && text(x2 - way * 12, y2 + 11, `${label} ${arrow.fate}`, way > 0 ? "end" : "start"));
  }

  function drawStep(n) {
    const step = steps[n];
    if (!step.actor) return box(width / 2, y(n), "no process can move: this state repeats for ever", "failure", width);
    const fails = step.details.includes("fails");
    if (ends.has(n) || step.started) {
      return step.stores.length > 0 && box(x(step.actor), y(n) + 14, step.stores.join(", "), "store");
    }
    return box(x(step.actor), y(n), step.stores.join(", ") || step.action, fails ? "failure" : step.stores.length ? "store" : "statement");
  }

  function drawLoop() {
    const [top, bottom] = [y(loop + 1) - ROW / 2, y(last) + ROW / 2];
    return svg("g", { class: "loop" },
      svg("path", { d: `M${width} ${bottom}H14q-8 0 -8 -8V${top + 8}q0 -8 8 -8H${width}` }), tip(26, top, 0),
      text(GUTTER, bottom + 11, "repeats for ever", "start"));
  }

  const starts = shown.filter((n) => steps[n].started).map((n) =>
    ({ label: "run", fate: "received", sent: n, taken: n, sender: steps[n].actor, receiver: steps[n].started }));
  const drawn = new Map([...arrows, ...starts].map((arrow) => [arrow, drawArrow(arrow)]));
  const rows = new Map(shown.map((n) => [n,
    svg("rect", { class: "row", y: y(n) - ROW / 2, width, height: ROW, onclick: () => go(n) }, svg("title", {}, steps[n].action))]));
  const born = new Map(starts.map((start) => [start.receiver, y(start.sent)]));
  const element = html("div", { class: "chart", tabindex: 0, role: "group", "aria-label": "Message sequence chart" },
    svg("svg", { class: "heads", width, height: HEAD }, lanes.map((actor) => box(x(actor), HEAD / 2, actor, "", lane - 16))),
    svg("svg", { width, height }, [...rows.values()], svg("g", { class: "drawing" },
      lanes.map((actor) => svg("line", { class: "lifeline", x1: x(actor), x2: x(actor), y1: born.get(actor) ?? 0, y2: height })),
      shown.map((n) => text(GUTTER - 10, y(n), `${n}`, "number")),
      loop != null && drawLoop(), [...drawn.values()], shown.map(drawStep))));

  function select(current) {
    for (const [n, row] of rows) row.classList.toggle("current", n === current);
    for (const [arrow, group] of drawn) group.classList.toggle("current", arrow.sent === current || arrow.taken === current);
    const nearest = shown.findLast((n) => n <= current);
    reveal(element, nearest ? HEAD + y(nearest) - ROW : 0, 2 * ROW, HEAD);
    const left = steps[current].actor ? x(steps[current].actor) : element.scrollLeft;
    if (left < element.scrollLeft || left > element.scrollLeft + element.clientWidth) element.scrollLeft = left - element.clientWidth / 2;
  }
  return { element, select, stops: [0, ...shown] };
}
