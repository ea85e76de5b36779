// The small charts of a column's profile. Each has its figures in words too.
import { h, svg } from "../../lib/dom.js";

const WIDTH = 160;
const HEIGHT = 26;
const BINS = 20;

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
 * @param {number} value
 * @param {string} type
 * @returns {string}
 */
function spell(value, type) {
  if (type === "date" || type === "timestamp") return new Date(value * 1000).toJSON()?.split("T")[0] ?? String(value);
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-3)) return value.toExponential();
  return value.toLocaleString("en", { maximumSignificantDigits: 15, useGrouping: size >= 1e4 });
}

/**
 * Spreads the equal share that lies between each two quantiles over bins of equal width.
 * @param {number[]} quantiles not all equal
 * @returns {number[]}
 */
function histogram(quantiles) {
  const [least, greatest] = [quantiles[0], quantiles[quantiles.length - 1]];
  const places = quantiles.map((value) => ((value - least) / (greatest - least)) * BINS);
  const bins = Array(BINS).fill(0);
  places.slice(1).forEach((end, i) => {
    const start = places[i];
    if (start === end) bins[Math.min(Math.floor(start), BINS - 1)] += 1;
    else bins.forEach((_, bin) => (bins[bin] += Math.max(0, Math.min(end, bin + 1) - Math.max(start, bin)) / (end - start)));
  });
  return bins;
}

/**
 * @param {number[]} quantiles
 * @param {string} type
 * @returns {HTMLElement}
 */
export function distribution(quantiles, type) {
  const [least, median, greatest] = [0, quantiles.length >> 1, quantiles.length - 1].map((i) => spell(quantiles[i], type));
  if (least === greatest) return h("span", { class: "muted" }, `about ${least}`);
  const bins = histogram(quantiles);
  const label = `About ${least} to ${greatest}, with a median of about ${median}`;
  const bars = bins.map((share, bin) => {
    const height = Math.max(1, (share / Math.max(...bins)) * HEIGHT) || 1;
    return svg("rect", { x: (bin * WIDTH) / BINS, y: HEIGHT - height, width: WIDTH / BINS - 1, height });
  });
  return h("div", { class: "distribution", title: label },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": label }, bars),
    h("div", { "aria-hidden": "true" }, h("span", {}, least), h("span", {}, greatest)));
}
