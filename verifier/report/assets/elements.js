// A model's text enters the page only as text nodes and attribute values.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const code = (text) => html("code", {}, text);
const quiet = (text) => html("span", { class: "quiet" }, text);
const cut = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

function sourceLines(index) {
  if (index == null) return null;
  const { name, first, lines } = data.places[index];
  const numbered = lines.map((line, n) => [html("span", {}, `${first + n}`.padStart(4), "  "), `${line}\n`]);
  return html("div", {}, quiet(name), html("pre", { class: "source", tabindex: 0 }, numbered));
}

// Scrolls one pane, and never the page.
function reveal(pane, top, height, covered = 0) {
  if (top < pane.scrollTop + covered || top + height > pane.scrollTop + pane.clientHeight) {
    pane.scrollTop = top + (height - covered - pane.clientHeight) / 2;
  }
}
