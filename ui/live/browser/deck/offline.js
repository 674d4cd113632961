// Stands in for Python in an exported file: it looks each link up among the screens that the file holds.
import { deck } from "./deck.js";

const packed = Uint8Array.from(atob(document.getElementById("screens").textContent), (letter) => letter.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const lines = (await new Response(unpacked).text()).split("\n");
const { outline, steps } = JSON.parse(lines.at(-1));
const line = (number) => JSON.parse(lines[number]);

// As in the app, a setting that is missing or not on offer takes its default.
function screenFor(name, link) {
  const { guesses, screens } = steps[name];
  let left = screens.filter((screen) => screen.revealed === (guesses?.includes(link.guess?.at(-1)) ?? true));
  for (const [key, usual] of Object.entries(left[0].defaults)) {
    const having = (value) => left.filter((screen) => `${screen.values[key]}` === `${value}`);
    left = having(link[key]).length ? having(link[key]) : having(usual);
  }
  const [screen] = left;
  const slider = line(screen.slider);
  const moved = slider?.values.includes(`${link[slider.key]}`) && { [slider.key]: link[slider.key] };
  const parts = Object.fromEntries(Object.entries(screen.parts).map(([key, number]) => [key, line(number)]));
  return { ...screen, frame: line(screen.frame), slider, parts, values: { ...screen.values, ...moved } };
}

let ticket = 0;
let shown;

function show(link) {
  const name = outline.names.find((each) => each === link[outline.key]?.at(-1)) ?? outline.names[0];
  view.update({ ...screenFor(name, link), ...outline, link, ticket, problems: {} });
  // An empty fragment would scroll the page, so it always names the step.
  const settings = Object.entries({ [outline.key]: [name], ...link });
  shown = `#${new URLSearchParams(settings.flatMap(([key, texts]) => texts.map((text) => [key, text])))}`;
}

function showAddress() {
  const settings = new URLSearchParams((location.hash || location.search).slice(1));
  show(Object.fromEntries([...settings.keys()].map((key) => [key, settings.getAll(key)])));
}

const view = deck(document.querySelector("main"), (change) =>
  queueMicrotask(() => {
    ticket = change.ticket;
    show(change.link);
    location.hash = shown;
  }),
);
addEventListener("hashchange", () => location.hash !== shown && showAddress());
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showAddress);
showAddress();
