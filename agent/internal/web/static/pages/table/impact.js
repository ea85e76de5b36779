// @ts-check
// Draws and lists all that is made from a table or one of its columns, or reads it.
import { get } from "../../lib/api.js";
import { Diagram } from "../../lib/diagram.js";
import { h, href } from "../../lib/dom.js";
import { caveats, count, dataTable, empty, fullName, later, siteBadge, tableLink } from "../../lib/ui.js";

/** @typedef {import("../../lib/ui.js").Table} Table */
/** @typedef {Table & {kind: string, text: string, columns?: string[], possible?: boolean, depth: number, via: Table[], queries?: number, tell?: string[]}} Affected */

/** The most that are drawn. The list has all. */
const MAX_DRAWN = 40;

/** @type {(affected: Affected) => boolean} */
const isTable = ({ kind }) => kind !== "dbt exposure" && kind !== "job";

/**
 * @param {string} name the table's full name
 * @param {string[]} columns
 * @param {string | null} chosen the column to start from
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function impact(name, columns, chosen, signal) {
  const choice = h("select", { "aria-label": "Show the impact of" },
    h("option", { value: "" }, "the whole table"), columns.map((column) => h("option", { value: column, selected: column === chosen }, column)));
  const result = h("div");
  const show = () => result.replaceChildren(later(async () => view(await get("impact", { target: choice.value ? `${name}:${choice.value}` : name }, signal), signal)));
  choice.addEventListener("change", show);
  show();
  return h("div", { class: "impact" }, columns.length > 0 && h("div", { class: "row" }, h("span", { class: "muted" }, "Of a change to"), choice), result);
}

/**
 * @param {any} answer
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function view(answer, signal) {
  /** @type {Affected[]} */
  const results = answer.results;
  /** @type {(Table & {reason: string})[]} */
  const untraced = answer.looked_at.untraced ?? [];
  return h("div", {},
    caveats(answer),
    results.length === 0 && answer.queries === 0 && empty("Nothing that was looked at uses it."),
    results.length > 0 && [drawing(answer.of, results.slice(0, MAX_DRAWN), signal), dataTable(results, [
      { title: "Affected", cell: (one) => h("div", { class: "row placed" }, isTable(one) ? tableLink(one) : h("span", { class: "name" }, one.table), siteBadge(one.site)) },
      { title: "Kind", cell: ({ kind }) => kind },
      { title: "What", cell: ({ text }) => h("span", { class: "name" }, text) },
      { title: "Queries", number: true, cell: ({ queries }) => queries && count(queries) },
      { title: "Tell", cell: ({ tell }) => h("span", { class: "name" }, tell?.join(", ")) },
    ])],
    h("p", { class: "muted" }, answer.queries > 0 && `Known queries that read it: ${count(answer.queries)}. `, answer.looked_at.text),
    untraced.length > 0 && h("details", {}, h("summary", {}, `${count(untraced.length)} not traced to their columns`),
      dataTable(untraced, [{ title: "View or model", cell: tableLink }, { title: "Why", cell: ({ reason }) => reason }])));
}

/**
 * @param {Table & {column?: string}} start
 * @param {Affected[]} affected nearest first
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function drawing(start, affected, signal) {
  const drawn = new Set([start, ...affected].map(fullName));
  const tables = new Set([start, ...affected.filter(isTable)].map(fullName));
  const onTable = (/** @type {string} */ name) => {
    if (tables.has(name)) location.hash = href("table", { name });
  };
  const diagram = new Diagram({ label: "What is made from it, or reads it", signal, onTable });
  diagram.draw({
    boxes: [{ table: start, column: 0, rows: start.column ? [start.column] : [] }, ...affected.map((one) => ({ table: one, column: one.depth, remark: one.kind, rows: one.columns }))],
    hops: [],
    flows: affected.flatMap((one) => one.via.filter((via) => drawn.has(fullName(via))).map((from) => ({ from, to: one, possible: one.possible }))),
  });
  diagram.highlight({ tables: [fullName(start)], joins: [] });
  return diagram.element;
}
