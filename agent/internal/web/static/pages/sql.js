// The SQL console. A link fills it in, and never runs it.
import { ApiError, get, request } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { downloadButtons } from "../lib/download.js";
import { draftsOf } from "../lib/drafts.js";
import { editor, remember } from "../lib/editor.js";
import { sqlNames } from "../lib/names.js";
import { readRows } from "../lib/rows.js";
import { badge, caveats, count, counted, empty, failure, notice } from "../lib/ui.js";

/** The statement is stopped when it has more rows than this. */
const MAX_ROWS = 1000;
/** How many characters of a cell are shown. */
const MAX_CELL = 2000;

/** @type {import("../main.js").Page} */
export async function render(params, signal) {
  const caller = await get("caller", {}, signal);
  const output = h("div", { class: "output" }, caller.sql && empty("Name tables as in SRQL, such as orders. Rows stay at their own site, and a statement cannot change them."));
  const noCache = h("input", { type: "checkbox", checked: params.has("no_cache") });
  const drafts = draftsOf("sql", caller.name, params.get("q") ?? "");
  let running = new AbortController();
  let lastShown = new AbortController();
  const cancel = h("button", { type: "button", class: "cancel", hidden: true, onclick: () => running.abort() }, "Cancel");

  const run = async () => {
    running.abort();
    const mine = (running = new AbortController());
    drafts.ran(input.value);
    remember(href("sql", { q: input.value, no_cache: noCache.checked ? "true" : "" }));
    lastShown.abort(); // a download would have nowhere to say how it ended
    const shown = (lastShown = new AbortController());
    const place = h("div", { "aria-busy": "true" });
    output.replaceChildren(place);
    cancel.hidden = false;
    const body = { sql: input.value, no_cache: noCache.checked };
    const gaveRows = await execute(body, place, AbortSignal.any([signal, mine.signal]));
    mine.abort(); // closing the connection stops the statement
    if (gaveRows) place.firstChild.after(downloadButtons("sql", body, "result", AbortSignal.any([signal, shown.signal])));
    place.ariaBusy = "false";
    if (mine !== running) return;
    if (document.activeElement === cancel) input.focus();
    cancel.hidden = true;
  };
  const { form, input } = editor({ label: "SQL statement", drafts, complete: sqlNames(signal), placeholder: "SELECT * FROM orders LIMIT 10", run },
    cancel, h("label", { class: "inline" }, noCache, "Skip the cache"));

  return {
    title: "SQL",
    content: h("div", {},
      h("h1", {}, "SQL"),
      h("p", { class: "muted" }, "Read and join the rows of this site's tables, in SQLite's dialect."),
      !caller.sql && (caller.person ? notice("warn", `${caller.name} may not read rows. An admin can give one of your groups leave to.`)
        : notice("warn", `Your token, ${caller.name}, may not read rows. An admin can make one that may, with `, h("code", {}, "aurumctl token create NAME --sql"), ".")),
      caller.sql_sources && h("p", { class: "muted" }, `You may read the rows of ${caller.sql_sources.join(", ")} only.`),
      caller.sql && [form, output]),
  };
}

/**
 * Fills a place with a statement's rows as they arrive, and then says how it ended.
 * @param {{sql: string, no_cache: boolean}} body
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} false if it failed or was cancelled
 */
async function execute(body, place, signal) {
  const status = h("div", {}, h("p", { class: "muted", role: "status" }, "Running…"));
  const rows = h("tbody");
  const partial = () => (rows.rows.length > 0 ? ` Only the first ${counted(rows.rows.length, "row")} arrived.` : "");
  place.append(status);
  try {
    for await (const part of readRows(await request("sql", { body, signal }))) {
      if ("columns" in part) {
        place.append(grid(part.columns, rows));
      } else if ("end" in part) {
        if (part.end.error) throw new ApiError(part.end.error);
        status.replaceChildren(ending(part.end));
      } else if (rows.rows.length < MAX_ROWS) {
        if (rows.rows.length === 0) part.row.forEach((value, i) => place.querySelectorAll("th")[i].classList.toggle("number", isNumber(value)));
        rows.append(h("tr", {}, part.row.map(cell)));
      } else {
        status.replaceChildren(notice("warn", h("strong", {}, `Cut short: these are the first ${count(MAX_ROWS)} rows.`),
          body.no_cache ? "" : " They may be from the cache.", " Download the result to get them all."));
        break;
      }
    }
    return true;
  } catch (error) {
    if (signal.aborted) status.replaceChildren(notice("warn", h("strong", {}, "Cancelled."), partial()));
    else if (partial() && error instanceof ApiError) status.replaceChildren(notice("error", h("p", {}, h("strong", {}, "Failed midway."), partial()), h("p", {}, error.message)));
    else status.replaceChildren(failure(error));
    return false;
  }
}

/**
 * @param {{name: string, type?: string}[]} columns
 * @param {HTMLElement} rows
 * @returns {HTMLElement}
 */
export function grid(columns, rows) {
  const head = columns.map((column) => h("th", { scope: "col" }, column.name, column.type && h("small", {}, column.type)));
  return h("div", { class: "data rows", tabindex: 0, role: "region", "aria-label": "Rows" }, h("table", {}, h("thead", {}, h("tr", {}, head)), rows));
}

/** @type {(value: import("../lib/rows.js").Cell) => value is {number: string}} */
export const isNumber = (value) => value instanceof Object && "number" in value;

/**
 * @param {import("../lib/rows.js").Cell} value
 * @returns {HTMLElement}
 */
export function cell(value) {
  if (value === null) return h("td", {}, h("span", { class: "null", role: "img", "aria-label": "no value" }, "NULL"));
  if (isNumber(value)) return h("td", { class: "number" }, value.number);
  if (typeof value !== "object") return h("td", {}, clipped(String(value)));
  const bytes = atob("base64" in value ? value.base64 : value.text_base64);
  const hex = [...bytes.slice(0, MAX_CELL)].map((byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join("");
  return h("td", {}, badge("base64" in value ? counted(bytes.length, "byte") : "not UTF-8"), " ", clipped(hex));
}

/** @type {(text: string) => (string | HTMLElement)[]} */
const clipped = (text) => (text.length > MAX_CELL ? [text.slice(0, MAX_CELL), badge("cut short", "warn")] : [text]);

/**
 * @param {import("../lib/ui.js").Answer & {rows: number, cached?: {source: string, table: string, read_at: string}[]}} end
 * @returns {HTMLElement}
 */
function ending(end) {
  return h("div", {},
    caveats(end),
    end.cached && notice("info", end.cached.map((copy) =>
      h("p", {}, h("strong", {}, "From the cache: "), `${copy.source}/${copy.table}, as it was on ${new Date(copy.read_at).toLocaleString()}.`))),
    h("p", { class: "muted", role: "status" }, counted(end.rows, "row")));
}
