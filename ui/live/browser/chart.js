import { follow, isOn, shownFrame, shownValue } from "./channels.js";
import { placeHandles } from "./handles.js";
import { saveData, savePicture } from "./saving.js";
import { sketch } from "./sketch.js";
import { coloured, palette, themed } from "./theme.js";

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, showAxisRangeEntryBoxes: false };
// How long after the last sketch Plotly draws the chart properly, with its hover and its data.
const REST_MS = 300;

let loading;
function loadPlotly() {
  return (loading ??= new Promise((loaded) => {
    // An exported file holds Plotly itself.
    if (window.Plotly) return loaded();
    const script = document.head.appendChild(document.createElement("script"));
    script.onload = loaded;
    script.src = new URL("../ui.live.component.plotly/plotly.min.js", import.meta.url);
  }));
}

// Nearly every page has a chart, and the download can start before Python has sent it.
loadPlotly();

export function chart(root, report) {
  root.innerHTML = `
    <figure>
      <figcaption><b></b> <span class="source"></span></figcaption>
      <div class="handles"></div>
      <div class="plot" role="img"></div>
      <div class="tools">
        <button data-tool="zoom" hidden>Reset zoom</button>
        <button data-tool="csv">CSV</button><button data-tool="svg">SVG</button><button data-tool="png">PNG</button>
      </div>
    </figure>`;
  const plot = root.querySelector(".plot");
  const zoomButton = root.querySelector("[data-tool=zoom]");
  const hidden = new Map();
  let content, colours, figure, drawn, size, resting;
  let zoom = {};
  let needsPlotly = true;
  let scheduled = false;

  function schedule() {
    if (scheduled) return;
    scheduled = true;
    loadPlotly().then(() => requestAnimationFrame(draw));
  }

  function drawAfresh() {
    needsPlotly = true;
    schedule();
  }

  function draw() {
    scheduled = false;
    if (!content || !size?.width) return;
    const value = shownValue(content);
    const frame = coloured(shownFrame(content) ?? [], colours);
    const still = figure.data.length - frame.length;
    const data = figure.data.map((trace, place) => (place < still ? trace : { ...trace, ...frame[place - still] }));
    const changes = needsPlotly ? [] : data.map((trace, place) => changedKeys(drawn[place], trace));
    if (needsPlotly || !changes.every((keys, place) => sketch(plot, place, data[place], keys))) {
      clearTimeout(resting);
      redraw(structuredClone(data), { ...structuredClone(figure.layout), ...size });
      root.dataset.value = value ?? "";
    } else if (changes.some((keys) => keys.length)) {
      clearTimeout(resting);
      resting = setTimeout(drawAfresh, REST_MS);
      delete root.dataset.value;
    }
    placeHandles(root.querySelector(".handles"), plot, data);
    [drawn, needsPlotly] = [data, false];
  }

  function redraw(data, layout) {
    const first = !drawn;
    // Plotly knows nothing of sketches, and would skip a drawing whose data it believes unchanged.
    layout.datarevision = performance.now();
    for (const [name, { range, over }] of Object.entries(zoom)) {
      // A zoom belongs to the axis that it was made on: new limits mean new data.
      if (over === limits(name)) layout[name] = { ...layout[name], range, autorange: false };
      else delete zoom[name];
    }
    for (const trace of data) trace.visible = hidden.get(series(trace)) ?? trace.visible;
    zoomButton.hidden = !Object.keys(zoom).length;
    Plotly.react(plot, data, layout, CONFIG);
    if (!first) return;
    plot.on("plotly_relayout", (change) => {
      for (const key of Object.keys(change).filter((key) => key.includes(".range["))) {
        const name = key.split(".")[0];
        zoom[name] = { range: [...plot.layout[name].range], over: limits(name) };
        zoomButton.hidden = false;
      }
      placeHandles(root.querySelector(".handles"), plot, drawn);
    });
    plot.on("plotly_restyle", ([change, places]) => {
      change.visible?.forEach((state, index) => hidden.set(series(plot.data[places[index]]), state));
    });
    plot.on("plotly_doubleclick", resetZoom);
    plot.on("plotly_click", ({ points }) => {
      if (content.clickable && points[0].customdata !== undefined) {
        report({ point: points[0].customdata, time: Date.now() });
      }
    });
  }

  root.querySelector(".tools").onclick = ({ target }) => {
    const tool = target.dataset.tool;
    if (tool === "csv") saveData(plot, content);
    else if (tool === "svg" || tool === "png") savePicture(plot, content, tool);
    else if (tool === "zoom") resetZoom();
  };

  const limits = (name) => JSON.stringify(content.figure.layout[name]?.range);

  function describe() {
    root.querySelector("figcaption b").textContent = content.title;
    root.querySelector(".source").textContent = content.source;
    plot.setAttribute("aria-label", content.title);
    plot.style.height = `calc(${content.height}px * var(--chart-scale, 1))`;
    for (const button of root.querySelectorAll(".tools button:not([data-tool=zoom])")) {
      button.setAttribute("aria-label", `Save as ${button.textContent}: ${content.title}`);
    }
  }

  function takeTheme() {
    colours = palette(root);
    figure = themed(content.figure, colours);
  }

  function resetZoom() {
    zoom = {};
    drawAfresh();
  }

  const resizes = new ResizeObserver((entries) => {
    const { width, height } = entries.at(-1).contentRect;
    size = { width: Math.floor(width), height: Math.floor(height) };
    // The size of the type depends on the screen, and on a style sheet that can arrive after the chart.
    if (content) takeTheme();
    drawAfresh();
  });
  resizes.observe(plot);
  const unfollow = follow((channel) => isOn(channel, content) && (drawn ? draw() : schedule()));

  return {
    update(next) {
      const [before, last] = [figure, content];
      content = next;
      takeTheme();
      const isSameFrame = before?.data.length === figure.data.length && same(before.layout, figure.layout);
      if (!isSameFrame || !hasFixedAxes(figure.layout)) needsPlotly = true;
      if (["title", "source", "height"].some((key) => content[key] !== last?.[key])) describe();
      schedule();
    },
    remove() {
      content = null;
      clearTimeout(resting);
      unfollow();
      resizes.disconnect();
      if (drawn) Plotly.purge(plot);
    },
  };
}

const series = (trace) => trace.legendgroup ?? trace.name;
const same = (first, second) => first === second || JSON.stringify(first) === JSON.stringify(second);
const changedKeys = (before, after) =>
  Object.keys({ ...before, ...after }).filter((key) => !same(before[key], after[key]));
const hasFixedAxes = (layout) =>
  Object.keys(layout).every((key) => !/^[xy]axis/.test(key) || layout[key].range || layout[key].type === "category");
