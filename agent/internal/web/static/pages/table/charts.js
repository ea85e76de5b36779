// The small charts of a column's profile. Each has its figures in words too.
import { h, svg } from "../../lib/dom.js";

const WIDTH = 160;
const HEIGHT = 26;

/**
 * @param {number} share from 0 to 1
 * @param {string} [tone]
 * @returns {HTMLElement}
 */
export function meter(share, tone = "") {
  const bar = h("span");
  bar.style.width = share > 0 ? `max(2px, ${Math.min(share, 1) * 100}%)` : "0";
  return h("span", { class: `meter ${tone}`, "aria-hidden": "true" }, bar);
}

/**
 * A column's range, with its histogram where its own site gives one.
 * @param {{range: {min: string, max: string, median?: string, text: string}, histogram?: {rows: number, text: string}[]}} column
 * @returns {HTMLElement}
 */
export function distribution({ range, histogram }) {
  if (!histogram || histogram.length < 2) return h("span", { class: "muted" }, range.text);
  const [tallest, width] = [Math.max(...histogram.map((bin) => bin.rows)), WIDTH / histogram.length];
  const bars = histogram.map((bin, i) => {
    const height = bin.rows && Math.max(1, (bin.rows / tallest) * HEIGHT);
    return svg("rect", { x: i * width, y: HEIGHT - height, width: width - 1, height }, svg("title", {}, bin.text));
  });
  return h("div", { class: "distribution" },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": range.text }, bars),
    h("div", { "aria-hidden": "true" }, h("span", {}, range.min), h("span", {}, range.max)),
    h("div", { "aria-hidden": "true" }, `median ${range.median}`));
}
