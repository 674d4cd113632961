// Hands each element that Python mounts to the module that draws it.
import { acknowledge, slider } from "./slider.js";
import { chart } from "./chart.js";
import { deck } from "./deck/deck.js";
import "./menu.js";
import { diagram, link, readout } from "./small.js";

const KINDS = { acknowledge, chart, deck, diagram, link, readout, slider };
const views = new WeakMap();

export function render({ parentElement, data, setStateValue }) {
  const content = JSON.parse(data.json);
  let view = views.get(parentElement);
  if (!view) {
    const root = parentElement.appendChild(document.createElement("div"));
    root.className = `live-${content.kind}`;
    root.dataset.name = content.name;
    view = { root, ...KINDS[content.kind](root, (event) => view.report("event", event)) };
    views.set(parentElement, view);
  }
  view.report = setStateValue;
  view.update(content);
}

export function remove({ parentElement }) {
  const view = views.get(parentElement);
  views.delete(parentElement);
  view?.remove?.();
  view?.root.remove();
}
