// Fills the page. Past the first few, a trace is drawn only when it is opened.
const OPEN_TRACES = 3;

for (const host of document.querySelectorAll("[data-obligations]")) showObligations(host, data.proofs[host.dataset.obligations]);

const journal = stepJournal();
document.querySelectorAll("[data-trace]").forEach((host, n) => {
  const trace = data.traces[host.dataset.trace];
  const details = html("details", {}, html("summary", {}, trace.title));
  const open = journal.add(n + 1, details, (listeners) => showTrace(details, trace, listeners));
  host.append(details);
  details.addEventListener("toggle", () => details.open && open());
  if (n < OPEN_TRACES) open();
});
journal.follow();

addEventListener("beforeprint", () => {
  for (const rows of document.querySelectorAll(".printed")) rows.dispatchEvent(new Event("print"));
  for (const table of document.querySelectorAll(".matrix table")) table.style.setProperty("--fit", Math.min(1, PAPER / table.offsetWidth));
});
addEventListener("afterprint", () => document.querySelectorAll(".printed").forEach((each) => each.replaceChildren()));

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const isDark = root.className ? root.className === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.className = isDark ? "light" : "dark";
});
