// The charts, which the server draws.

import { element, fill, part } from "./dom.js";
import { fetchFrom } from "./downloads.js";

/** @import { Chart, Outcome } from "./types.js" */

/**
 * @param {Chart} chart
 * @param {Outcome} outcome
 */
function figure({ title, file, svg }, outcome) {
  const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  drawing.setAttribute("role", "img");
  drawing.setAttribute("aria-label", title);
  const onclick = () => fetchFrom(outcome, file);
  const button = element(
    "button",
    { id: `get ${file}`, className: "quiet download", onclick },
    "PNG",
  );
  return element(
    "figure",
    { className: "card" },
    element("div", { className: "drawing" }, drawing),
    element("figcaption", {}, button),
  );
}

/** @param {Outcome | undefined} outcome */
export function showCharts(outcome) {
  const figures = outcome?.charts.map((chart) => figure(chart, outcome)) ?? [];
  const nothing = outcome && element("p", { className: "empty" }, "There is nothing to chart.");
  fill(part("charts"), figures.length ? figures : [nothing]);
}
