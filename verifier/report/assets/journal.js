// The address links to the step last chosen, and each entry of the browser's history knows where every stepper was.
const WRITE_PAUSE = 400; // milliseconds; browsers refuse to rewrite their history as fast as a held key repeats

function stepJournal() {
  const [openers, steppers] = [new Map(), new Map()]; // by the trace's number on the page
  let [pause, unwritten] = [null, null];

  function write(address) {
    const positions = new Map([...steppers].map(([number, stepper]) => [number, stepper?.position()]));
    history.replaceState(positions, "", address);
  }
  function endPause() {
    clearTimeout(pause);
    if (unwritten) write(unwritten);
    pause = unwritten = null;
  }
  function note(address) {
    if (pause) unwritten = address;
    else write(address);
    pause ??= setTimeout(endPause, WRITE_PAUSE);
  }
  function onjump() {
    endPause();
    history.pushState(history.state, "");
  }

  // Returns a function that opens the trace, and draws it the first time.
  function add(number, details, draw) {
    openers.set(number, () => {
      details.open = true;
      if (!steppers.has(number)) steppers.set(number, draw({ onjump, onmove: (n) => note(`#trace-${number}-step-${n}`) }));
      return steppers.get(number);
    });
    return openers.get(number);
  }

  // An entry has positions if the reader has come back to it. Otherwise it is new, and may link to a step.
  function follow() {
    unwritten = null;
    document.querySelector("dialog").close();
    if (history.state) {
      for (const number of history.state.keys()) if (!steppers.has(number)) openers.get(number)?.();
      for (const [number, stepper] of steppers) stepper?.restore(history.state.get(number));
      return;
    }
    const [, number, step] = location.hash.match(/^#trace-(\d+)-step-(\d+)$/)?.map(Number) ?? [];
    openers.get(number)?.()?.bringIntoView(step);
    write();
  }

  addEventListener("popstate", follow);
  addEventListener("click", (event) => event.target.closest("a") && endPause());
  return { add, follow };
}
