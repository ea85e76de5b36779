// What joins a file of the reader's own, completes it or is like it.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bring, broughtFile } from "../lib/drop.js";
import { hopFacts } from "../lib/joins.js";
import { joinSQL } from "../lib/joinsql.js";
import { caveats, columnLink, counted, dataTable, empty, failure, notice, section, sourceOf, staleBadge, tableLink } from "../lib/ui.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/** The agent's limit, checked here too so that a large file is not read for nothing. */
const MAX_FILE_MIB = 64;

/**
 * @param {URLSearchParams} _params
 * @param {AbortSignal} signal
 */
export async function render(_params, signal) {
  const file = broughtFile();
  const input = h("input", { type: "file", onchange: () => bring(input.files?.[0] ?? null) });
  const found = h("div", { id: "found", "aria-live": "polite" });
  if (file) {
    found.replaceChildren(h("p", { class: "muted" }, `Reading ${file.name}, and asking the sites…`));
    ask(file, signal).then((answer) => found.replaceChildren(h("div", {}, answer)), (error) => found.replaceChildren(failure(error)));
  }
  const content = h("div", {},
    h("h1", {}, "What can you add to your file?"),
    h("div", { class: "card drop" },
      h("label", {}, "Drop a file on any page, or choose one", input),
      h("p", { class: "muted small" }, `CSV, Excel, JSON or Parquet, up to ${MAX_FILE_MIB} MiB. This site reads it and does not keep it. `,
        "Other sites get hashes of some of its values, as in a search, and none of a column that looks sensitive.")),
    found);
  return { title: "Your file", content };
}

/** @type {(file: File) => Promise<string>} */
const base64Of = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(file);
});

/** @type {(file: File, signal: AbortSignal) => Promise<Child>} */
async function ask(file, signal) {
  if (file.size > MAX_FILE_MIB << 20) return notice("error", `${file.name} is over the limit of ${MAX_FILE_MIB} MiB. Compress it, or bring a part of its rows.`);
  const answer = await post("bring", { name: file.name, content: file.size > 0 ? await base64Of(file) : "" }, signal);
  return [caveats(answer), answer.results.map(ofTable)];
}

/** @type {(table: any) => HTMLElement} */
const ofTable = (table) => section(table.table,
  h("p", { class: "muted" }, `${counted(table.rows, "row")} · ${table.columns.join(", ")}`),
  h("h3", {}, "Tables that add columns"),
  tableList(table.completes, table, "No table was found to add columns."),
  h("h3", {}, "Tables like it"),
  tableList(table.similar, table, "No table like it was found."),
  h("h3", {}, "Joins"),
  table.joins.length === 0 ? empty("No key was found to join it.") : table.joins.map((/** @type {any} */ path, /** @type {number} */ at) => joinCard(path, table, at === 0)),
  table.shares.length > 0 && [h("h3", {}, "Columns that hold some of its values"), dataTable(/** @type {any[]} */ (table.shares), [
    { title: "Column", cell: (column) => (inFile(column, table) ? `${column.table}:${column.column}` : columnLink(column)) },
    { title: "Source", cell: (column) => (inFile(column, table) ? "your file" : sourceOf(column)) },
    { title: "How many", cell: (column) => column.summary },
  ])]);

/** The file's own tables have no page to link to.
 * @type {(place: any, own: any) => boolean} */
const inFile = (place, own) => place.site === own.site && place.source === own.source;

/** @type {(tables: any[], own: any, none: string) => HTMLElement} */
const tableList = (tables, own, none) => (tables.length === 0 ? empty(none) : dataTable(tables, [
  { title: "Table", cell: (table) => (inFile(table, own) ? table.table : [tableLink(table), staleBadge(table)]) },
  { title: "Source", cell: (table) => (inFile(table, own) ? "your file" : sourceOf(table)) },
  { title: "How", cell: (table) => [table.summary, table.adds && h("div", { class: "muted small" }, table.adds.join(", "))] },
  { title: "Ask", cell: (table) => table.contact ?? "" },
  { title: "Score", number: true, cell: (table) => table.score_text },
]));

/** @type {(path: any, own: any, open: boolean) => HTMLElement} */
function joinCard(path, own, open) {
  /** @type {(column: any) => Child} */
  const end = (column) => (inFile(column, own) ? h("span", { class: "name" }, `${column.table}:${column.column}`) : columnLink(column));
  return h("div", { class: "card" },
    path.hops.map((/** @type {any} */ hop) => [h("p", {}, end(hop.from), " = ", end(hop.to), path.rows_text && ` · ${path.rows_text}`), hopFacts(hop)]),
    path.doubt && notice("warn", path.doubt),
    h("details", { open }, h("summary", {}, "SQL"), joinSQL({ ...path.sql, instead: [] }, () => {})));
}
