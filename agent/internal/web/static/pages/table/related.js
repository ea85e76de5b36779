// What resembles or copies a table, what it is made from, and how it has changed.
import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { badge, caveats, columnLink, dataTable, empty, fullName, siteBadge, tableLink } from "../../lib/ui.js";
import { day } from "./notes.js";

const MAX_ALIGNED_SHOWN = 6;

/** @typedef {(name: string, signal: AbortSignal) => Promise<HTMLElement>} Part */

/** @type {(answer: any, absent: string, columns: Parameters<typeof dataTable<any>>[1]) => HTMLElement} */
const listing = (answer, absent, columns) => h("div", {}, caveats(answer), answer.results.length > 0 ? dataTable(answer.results, columns) : empty(absent));

/** @type {(table: any) => HTMLElement} */
const placed = (table) => h("div", { class: "row placed" }, tableLink(table), siteBadge(table.site));

/** @type {Part} */
export async function lookalikes(name, signal) {
  return listing(await get("similar", { table: name }, signal), "No table holds the same kind of rows.", [
    { title: "Table", cell: placed },
    { title: "Columns alike", cell: ({ aligned = [] }) => h("span", { class: "name muted" }, alignment(aligned)) },
    { title: "Score", number: true, cell: (table) => table.score_text },
  ]);
}

/**
 * @param {any[]} pairs
 * @returns {string}
 */
function alignment(pairs) {
  const shown = pairs.slice(0, MAX_ALIGNED_SHOWN).map(({ from, to }) => (from.column === to.column ? from.column : `${from.column} ≈ ${to.column}`));
  return shown.join(", ") + (pairs.length > shown.length ? ` and ${pairs.length - shown.length} more` : "");
}

/** @type {Part} */
export async function copies(name, signal) {
  return listing(await get("copies", { table: name }, signal), "No copy or near copy is known.", [
    { title: "Table", cell: placed },
    { title: "Difference", cell: ({ summary }) => h("span", { class: "name muted" }, summary) },
    { title: "Alike", number: true, cell: (table) => table.score_text },
  ]);
}

/** @type {Part} */
export async function lineage(name, signal) {
  const answer = await get("lineage", { target: name, direction: "upstream" }, signal);
  return listing(answer, "It is not known to be made from another table.", [
    { title: "Made from", cell: ({ place, dormant }) => (dormant ? [h("span", { class: "name" }, fullName(place)), badge("missing", "warn")] : place.column ? columnLink(place) : placed(place)) },
    { title: "Through", cell: ({ depth, via }) => (depth > 1 ? tableLink(via) : h("span", { class: "muted" }, "directly")) },
  ]);
}

/** @type {Part} */
export async function history(name, signal) {
  return listing(await get("history", { table: name }, signal), "No change is known.", [
    { title: "Noticed", cell: ({ time }) => day(time) },
    { title: "Change", cell: (event) => h("span", { class: "name" }, event.text[0].toUpperCase() + event.text.slice(1)) },
  ]);
}
