// Saves what a chart shows at this moment, as data or as a picture.
const fileName = ({ name }) => name.replace(/\W+/g, "-");

export function savePicture(plot, content, format) {
  const escaped = Object.assign(document.createElement("p"), { textContent: `${content.title} (${content.source})` });
  const title = { text: escaped.innerHTML, x: 0.01, y: 1, yanchor: "top", pad: { t: 10 }, font: { size: 14 } };
  const layout = { ...plot.layout, title, margin: { ...plot.layout.margin, t: 80 } };
  const size = { width: Math.max(plot.clientWidth, 720), height: plot.clientHeight + 120, scale: format === "png" ? 2 : 1 };
  Plotly.downloadImage({ data: plot.data, layout }, { format, filename: fileName(content), ...size });
}

// A row a point. A trace whose `meta.columns` names its `customdata` gives those in place of x and y:
// a DET curve is drawn in normal deviates, but its data are rates. `meta.headings` only renames x, y and z.
export function saveData(plot, content) {
  const rows = [];
  for (const trace of plot.data.filter((trace) => trace.hoverinfo !== "skip")) {
    const add = (row) => rows.push({ series: trace.name, ...row, source: content.source });
    const heading = (letter) => {
      const axis = plot.layout[`${letter}axis${trace[`${letter}axis`]?.slice(1) ?? ""}`];
      return axis?.title?.text || letter;
    };
    const [x, y, z] = trace.meta?.headings ?? [heading("x"), heading("y"), "value"];
    if (trace.meta?.columns) {
      for (const point of trace.customdata) add(Object.fromEntries(trace.meta.columns.map((name, i) => [name, point[i]])));
    } else if (trace.z) {
      trace.z.forEach((row, i) => row.forEach((value, j) => add({ [x]: trace.x?.[j] ?? j, [y]: trace.y?.[i] ?? i, [z]: value })));
    } else {
      trace.y?.forEach((value, i) => value !== null && add({ [x]: trace.x?.[i] ?? i, [y]: value }));
    }
  }
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  const csv = lines.map((line) => line.map(cell).join(",")).join("\r\n");
  download(`${fileName(content)}.csv`, new Blob(["\ufeff", csv, "\r\n"], { type: "text/csv" }));
}

export function download(name, blob) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(blob);
  anchor.download = name;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}

function cell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = new DOMParser().parseFromString(value.replaceAll("<br>", " "), "text/html").body.textContent;
  // A spreadsheet would run text that starts like a formula.
  return `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}
