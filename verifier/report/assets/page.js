// Fills the page. Past the first few, a trace is drawn only when it is opened.
const OPEN_TRACES = 3;

for (const host of document.querySelectorAll("[data-obligations]")) showObligations(host, data.proofs[host.dataset.obligations]);

document.querySelectorAll("[data-trace]").forEach((host, n) => {
  const trace = data.traces[host.dataset.trace];
  const details = html("details", {}, html("summary", {}, trace.title));
  const draw = () => details.open && details.children.length === 1 && showTrace(details, trace);
  host.append(details);
  details.open = n < OPEN_TRACES;
  details.addEventListener("toggle", draw);
  draw();
});

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const isDark = root.className ? root.className === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.className = isDark ? "light" : "dark";
});
