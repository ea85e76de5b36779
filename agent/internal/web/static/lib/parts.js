// Links between the parts of a list that the agent gives a part at a time.
import { h, href } from "./dom.js";
import { count } from "./ui.js";

/** @typedef {{offset: number, limit: number, total: number}} Part */

/**
 * Null if the list has one part. The links keep the other parameters, and `parameter` holds the offset.
 * @param {Part} part
 * @param {string} page
 * @param {URLSearchParams} params
 * @param {string} parameter
 * @returns {HTMLElement | null}
 */
export function partLinks({ offset, limit, total }, page, params, parameter) {
  if (total <= limit) return null;
  /** @type {(text: string, to: number) => HTMLElement} */
  const link = (text, to) => h("a", { class: "button", href: href(page, { ...Object.fromEntries(params), [parameter]: to, at: parameter }) }, text);
  return h("nav", { class: "row parts", "aria-label": `Pages of ${parameter}` },
    offset > 0 && link("Previous", Math.max(0, offset - limit)),
    h("span", { class: "muted" }, `${count(offset + 1)}–${count(Math.min(total, offset + limit))} of ${count(total)}`),
    offset + limit < total && link("Next", offset + limit));
}

/**
 * Brings the reader back to the section whose link they followed, once the page is shown.
 * @param {HTMLElement} section
 */
export function returnTo(section) {
  section.tabIndex = -1;
  section.autofocus = true;
  section.addEventListener("focus", () => section.scrollIntoView(), { once: true });
}
