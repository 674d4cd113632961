// Points on a chart that can be dragged sideways. Each moves the slider that its trace names in `meta.sliders`.

export function placeHandles(layer, plot, data) {
  const points = data.flatMap(({ meta, x, y }) => meta?.sliders?.map((name, i) => [name, x[i], y[i]]) ?? []);
  while (layer.children.length > points.length) layer.lastChild.remove();
  const { xaxis, yaxis } = plot._fullLayout;
  points.forEach(([name, x, y], place) => {
    const grip = layer.children[place] ?? layer.appendChild(handle(plot));
    const across = xaxis.d2p(x);
    grip.dataset.slider = name;
    grip.style.translate = `${xaxis._offset + across}px ${yaxis._offset + yaxis.d2p(y)}px`;
    grip.style.visibility = across < 0 || across > xaxis._length ? "hidden" : "";
  });
}

// The slider does the rest: it snaps to its positions, tells the charts, and reports to Python.
function handle(plot) {
  const grip = document.createElement("div");
  const range = () => document.querySelector(`.live-slider[data-name="${grip.dataset.slider}"] [type=range]`);
  let offset;
  grip.onpointerdown = (event) => {
    const { left, width } = grip.getBoundingClientRect();
    offset = event.clientX - left - width / 2;
    grip.setPointerCapture(event.pointerId);
    event.preventDefault();
  };
  grip.onpointermove = (event) => {
    if (!grip.hasPointerCapture(event.pointerId)) return;
    const { xaxis } = plot._fullLayout;
    range().value = xaxis.p2d(event.clientX - offset - plot.getBoundingClientRect().left - xaxis._offset);
    range().dispatchEvent(new Event("input"));
  };
  grip.onlostpointercapture = () => range().dispatchEvent(new Event("change"));
  return grip;
}
