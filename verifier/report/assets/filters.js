// The controls that filter a trace. A step passes if, in each group with a ticked box, it is one of a ticked name's steps.

// `onchange` gets a test of a step's number and the set of variables to show. Each is null if it would let all through.
function stepFilter(trace, onchange) {
  const total = trace.steps.length - 1;
  if (total === 0) return null;
  const legends = { movers: trace.actors.length ? "Process" : "Action", arguments: "With argument", messages: "Messages", variables: "Variable" };
  const ticked = Object.fromEntries(Object.keys(legends).map((kind) => [kind, new Map()]));
  const status = html("span", { class: "quiet", role: "status" });

  function apply() {
    const chosen = Object.values(ticked).filter((names) => names.size > 0);
    const groups = chosen.map((names) => new Set([...names.values()].flat()));
    const passes = (n) => groups.every((steps) => steps.has(n));
    const names = cut(chosen.flatMap((names) => [...names.keys()]).join(", "), 60);
    const count = [...trace.steps.keys()].filter(passes).length;
    status.textContent = names && ` ${count.toLocaleString("en")} of ${total.toLocaleString("en")} steps: ${names}`;
    onchange(groups.length > 0 ? passes : null, ticked.variables.size > 0 ? new Set(ticked.variables.keys()) : null);
  }
  function choice(kind, [name, steps]) {
    function toggle({ target }) {
      if (target.checked) ticked[kind].set(name, steps);
      else ticked[kind].delete(name);
      apply();
    }
    return html("label", {}, html("input", { type: "checkbox", autocomplete: "off", onchange: toggle }), code(name));
  }
  function onreset() {
    Object.values(ticked).forEach((names) => names.clear());
    apply();
  }
  // The arrow keys scroll the choices here, and do not step.
  const form = () => html("form", { onreset, onkeydown: (event) => event.stopPropagation() },
    Object.entries(legends).map(([kind, legend]) => trace.filters[kind].length > 0 &&
      html("fieldset", {}, html("legend", {}, legend), html("div", {}, trace.filters[kind].map((each) => choice(kind, each))))),
    html("button", { type: "reset" }, "Show all"));
  const details = html("details", { class: "filters", ontoggle: () => details.children.length === 1 && details.append(form()) },
    html("summary", {}, "Filter", status));
  return details;
}
