// A message sequence chart: a lifeline for each process, and a row for each step that another process could notice.
// A row has its arrow on a line, the label above that, and bands of their own below it for a fate and for stores.
const [LINE, ROW, FATE_BAND, STORE_BAND, HEAD_BAND] = [18, 32, 12, 22, 24];
const [LETTER, LEAST_LANE, MOST_LANE, MOST_BOX, MOST_HEAD_BANDS] = [6.7, 36, 260, 320, 3];
const isLost = (arrow) => arrow.fate === "discarded" || arrow.fate === "never received";
const hasFateNote = (arrow) => arrow.taken != null && arrow.fate !== "received";
const boxWidth = (words) => words.length * LETTER + 14;

// The messages, and an arrow for each `run`.
function arrowsOf(trace) {
  const starts = trace.steps.flatMap(({ actor, started }, n) =>
    started ? { label: "run", fate: "received", sent: n, taken: n, sender: actor, receiver: started, isStart: true } : []);
  return [...trace.arrows, ...starts];
}

// Lanes narrow until the chart fits. Names that are then too wide for a lane take turns on several lines.
function laneLayout(lanes, room, gutter) {
  const widest = Math.min(MOST_LANE, Math.max(0, ...lanes.map(boxWidth)) + 4);
  const margin = Math.max(8, (widest - Math.max(LEAST_LANE, (room - gutter) / (lanes.length + 1))) / 2);
  const left = Math.max(gutter, margin);
  const lane = Math.min(MOST_LANE, Math.max(LEAST_LANE, (room - left - margin) / Math.max(1, lanes.length)));
  return {
    lane,
    bands: Math.min(MOST_HEAD_BANDS, Math.ceil(widest / lane)),
    width: Math.max(room, Math.floor(left + lane * lanes.length + margin)),
    x: (actor) => left + lane * (lanes.indexOf(actor) + 0.5),
  };
}

function sequenceChart(trace, everyStep, room, passes) {
  const { steps, loop } = trace;
  const last = steps.length - 1;
  const arrows = arrowsOf(trace).filter(({ sent, taken }) => !passes || passes(sent ?? taken) || passes(taken ?? sent));
  const ends = new Set(arrows.flatMap((arrow) => [arrow.sent, arrow.taken]));
  const arriving = new Map(arrows.map((arrow) => [arrow.taken, arrow]));
  const isShown = passes ?? ((n) => everyStep || steps[n].stores.length || n === last || n - 1 === loop);
  const stops = [...steps.keys()].filter((n) => n === 0 || ends.has(n) || isShown(n));
  const active = new Set([...stops.map((n) => steps[n].actor), ...arrows.map((arrow) => arrow.receiver)]);
  const lanes = trace.actors.filter((actor) => active.has(actor));
  const gutter = 26 + `${last}`.length * LETTER;
  const { lane, bands, width, x } = laneLayout(lanes, room, gutter);

  const fateBand = (n) => (arriving.has(n) && hasFateNote(arriving.get(n)) ? FATE_BAND : 0);
  const storeBand = (n) => (ends.has(n) && steps[n].stores.length > 0 ? STORE_BAND : 0);
  const tops = rowTops(stops.map((n) => ROW + fateBand(n) + storeBand(n) + (n === stops.at(-1) && loop != null ? STORE_BAND : 0)));
  const top = (n) => tops[lastAtMost(stops, n)];
  const y = (n) => top(n) + LINE;
  const born = new Map(arrows.filter((arrow) => arrow.isStart).reverse().map((start) => [start.receiver, start.sent]));
  // The stores of a rendezvous are the receiver's, though the step is the sender's.
  const storer = (n) => (arriving.has(n) && !arriving.get(n).isStart ? arriving.get(n).receiver : steps[n].actor);

  const text = (left, middle, words, kind = "") => svg("text", { x: left, y: middle + 4, class: kind }, words);
  const inside = (left, span, edge = gutter) => Math.max(edge, Math.min(left, width - span - 2));
  const fitted = (words, most) => cut(words, Math.floor((Math.min(most, width - gutter - 2) - 14) / LETTER));

  function box(centre, middle, words, kind, most = MOST_BOX, edge = gutter) {
    const label = fitted(words, most);
    const span = boxWidth(label);
    const left = inside(centre - span / 2, span, edge);
    return svg("g", { class: kind }, svg("rect", { x: left, y: middle - 10, width: span, height: 20, rx: 5 }), text(left + span / 2, middle, label));
  }

  // Words that run from a point to the right (1) or the left (-1), unless that would leave the chart.
  function caption(from, way, middle, words) {
    const label = fitted(words, Infinity);
    const span = label.length * LETTER;
    return text(inside(way > 0 ? from : from - span, span), middle, label, "start");
  }

  function tip(left, middle, angle) {
    return svg("polygon", { points: "0,0 -9,-4 -9,4", transform: `translate(${left} ${middle}) rotate(${angle})` });
  }

  // Each tile that an arrow crosses draws its shaft, and only the tile of an end draws that end's words.
  function drawArrow(arrow, isInTile) {
    const [hasStart, hasEnd] = [arrow.sent != null, arrow.taken != null];
    const [from, to] = [arrow.sent ?? arrow.taken, arrow.taken ?? arrow.sent];
    const inward = (actor) => (x(actor) > width / 2 ? -1 : 1);
    const x1 = hasStart ? x(arrow.sender) : x(arrow.receiver) + inward(arrow.receiver) * lane * 0.4;
    const x2 = hasEnd ? x(arrow.receiver) : x1 + inward(arrow.sender) * 26;
    const [y1, y2] = [y(from), y(to)];
    const way = Math.sign(x2 - x1) || 1;
    // It leaves and arrives level, so that each end is plainly in its own step's row.
    const bend = x1 === x2 ? Math.min(50, lane * 0.6) : (x2 - x1) * 0.6;
    const shaft = `M${x1} ${y1} C${x1 + bend} ${y1} ${x1 === x2 ? x2 + bend : x2 - bend} ${y2} ${x2} ${y2}`;
    const kind = isLost(arrow) ? `dropped ${hasEnd ? "" : "unread"}` : hasEnd ? "" : "waiting";
    const label = cut(arrow.label, 40);
    const fate = from === to ? arrow.fate : `${label} ${arrow.fate}`;
    return svg("g", { class: `arrow ${kind}`, "data-steps": `${from} ${to}` },
      svg("path", { class: "shaft", d: shaft }),
      svg("circle", { cx: x1, cy: y1, r: 3 }),
      isLost(arrow) ? svg("path", { d: `M${x2 - 5} ${y2 - 5}l10 10m0 -10l-10 10` }) : tip(x2, y2, x1 !== x2 && way > 0 ? 0 : 180),
      isInTile(from) && caption(x1 + way * 8, way, y1 - 11, hasEnd ? label : `${label}: ${arrow.fate}`),
      isInTile(to) && hasFateNote(arrow) && caption(x2 - way * 10, -way, y2 + 12, fate));
  }

  function drawStep(n) {
    const { actor, action, details, stores } = steps[n];
    if (n === 0) return box(gutter, y(n), action, "statement");
    if (!actor) return box(width / 2, y(n), "no process can move: this state repeats for ever", "failure", width);
    if (ends.has(n)) return stores.length > 0 && box(x(storer(n)), y(n) + fateBand(n) + STORE_BAND - 2, stores.join(", "), "store");
    return box(x(actor), y(n), stores.join(", ") || action, details.includes("fails") ? "failure" : stores.length ? "store" : "statement");
  }

  function drawLoop(hasEnd) {
    const [start, end] = [tops[lastAtMost(stops, loop) + 1] + 2, tops.at(-1) - STORE_BAND];
    return svg("g", { class: "loop" },
      svg("path", { d: `M${width} ${end}H12q-8 0 -8 -8V${start + 8}q0 -8 8 -8H${width}` }), tip(22, start, 0),
      hasEnd && text(gutter, end + 11, "repeats for ever", "start"));
  }

  function tile(from, to) {
    const own = stops.slice(from, to);
    const isInTile = (n) => n >= own[0] && n <= own.at(-1);
    const crossing = arrows.filter(({ sent, taken }) => (sent ?? taken) <= own.at(-1) && (taken ?? sent) >= own[0]);
    const height = tops[to] - tops[from];
    const birth = (actor) => (born.has(actor) ? y(born.get(actor)) : 0);
    return svg("svg", { width, height, viewBox: `0 ${tops[from]} ${width} ${height}` },
      own.map((n, row) => svg("rect", { class: "row", "data-steps": n, y: top(n), width, height: tops[from + row + 1] - top(n) },
        svg("title", {}, steps[n].action))),
      svg("g", { class: "drawing" },
        lanes.filter((actor) => birth(actor) < tops[to]).map((actor) =>
          svg("line", { class: "lifeline", x1: x(actor), x2: x(actor), y1: Math.max(tops[from], birth(actor)), y2: tops[to] })),
        own.map((n) => text(gutter - 10, y(n), `${n}`, "number")),
        loop != null && loop < stops.at(-1) && drawLoop(to === stops.length), crossing.map((arrow) => drawArrow(arrow, isInTile)), own.map(drawStep)));
  }

  function heads() {
    const height = bands * HEAD_BAND + 10;
    const middle = (n) => 5 + HEAD_BAND * ((n % bands) + 0.5);
    return svg("svg", { class: "heads", width, height, viewBox: `0 0 ${width} ${height}` },
      lanes.map((actor, n) => svg("line", { class: "lifeline", x1: x(actor), x2: x(actor), y1: middle(n), y2: height })),
      lanes.map((actor, n) => box(x(actor), middle(n), actor, "", bands * lane, 2)));
  }

  const span = (n) => (lanes.includes(steps[n].actor) ? [x(steps[n].actor) - MOST_LANE / 2, x(steps[n].actor) + MOST_LANE / 2] : []);
  return { stops, tops, tile, heads, span };
}
