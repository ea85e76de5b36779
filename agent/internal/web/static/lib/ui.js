// The parts that all pages share.
import { ApiError, agentEvents } from "./api.js";
import { h, href } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {{site: string, source: string, table: string, workbook?: string, stale?: boolean, role?: {kind: string, verdict?: string, text: string}}} Table */
/** @typedef {Table & {column: string}} Column */
/** @typedef {{complete: boolean, missing: string[], truncated: boolean, warnings?: string[]}} Answer */

/** How many rows a table shows at first, and adds with each "Show more". */
export const PAGE_ROWS = 100;
const SITE_COLOURS = 8;

/** @type {(table: Table) => string} */
export const fullName = (table) => `${table.site}/${table.source}/${table.table}`;

/** @type {(column: Column) => string} */
export const fullColumn = (column) => `${fullName(column)}:${column.column}`;

/** @type {(number: number) => string} */
export const count = (number) => number.toLocaleString("en");

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @type {Map<string, number>} */
const colours = new Map();

/**
 * The number N of a site's colour, which is the CSS variable --site-N. The first eight sites seen all differ.
 * @param {string} site
 * @returns {number}
 */
export function siteColour(site) {
  let colour = colours.get(site);
  if (colour === undefined) {
    colour = [...site].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 0) % SITE_COLOURS;
    while (colours.size < SITE_COLOURS && [...colours.values()].includes(colour)) colour = (colour + 1) % SITE_COLOURS;
    colours.set(site, colour);
  }
  return colour;
}

/** @type {(site: string) => HTMLElement} */
export const siteBadge = (site) => h("a", { class: `site site-${siteColour(site)}`, href: href("browse", { site }) }, site);

/** @type {(text: string, tone?: "" | "good" | "warn" | "bad") => HTMLElement} */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** @type {(tag: string) => HTMLElement} */
export const tagLink = (tag) => h("a", { class: "badge", href: href("browse", { tag }) }, tag);

/** @type {(owner: string) => HTMLElement} */
export const ownerLink = (owner) => h("a", { class: "name", href: href("browse", { owner }) }, owner);

/** @type {(table: Table) => HTMLElement | null} */
export const staleBadge = (table) =>
  table.stale ? h("span", { class: "badge warn", title: "Its last read failed, or its site is offline" }, "stale") : null;

/** @type {(table: Table) => HTMLElement | undefined} */
export const roleBadge = ({ role }) =>
  role && badge(role.text, role.verdict === "certified" ? "good" : role.verdict || !["lookup", "view"].includes(role.kind) ? "warn" : "");

/** @type {(table: Table) => HTMLElement} */
export const sourceOf = (table) => h("span", { class: "source" }, siteBadge(table.site), " ", h("span", { class: "muted name" }, table.source));

/** @type {(table: {rows: number, rows_withheld?: boolean}) => string} */
export const rowsOf = (table) => (table.rows_withheld ? "rows withheld" : counted(table.rows, "row"));

/** @type {(table: Table) => HTMLElement} */
export const tableLink = (table) =>
  h("span", {}, h("a", { class: "name", href: href("table", { name: fullName(table) }), title: fullName(table) }, table.workbook ?? table.table), staleBadge(table), roleBadge(table));

/** @type {(column: Column) => HTMLElement} */
export const columnLink = (column) =>
  h("span", {},
    h("a", { class: "name", href: href("table", { name: fullName(column), column: column.column }), title: fullColumn(column) },
      h("span", { class: "muted" }, `${column.table}:`), column.column),
    staleBadge(column));

/** @type {(tone: "info" | "warn" | "error", ...children: Child[]) => HTMLElement} */
export const notice = (tone, ...children) => h("div", { class: `notice ${tone}`, role: tone === "error" ? "alert" : "status" }, ...children);

/** @type {(...children: Child[]) => HTMLElement} */
export const empty = (...children) => h("p", { class: "empty" }, ...children);

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const section = (title, ...children) => h("section", {}, h("h2", {}, title), ...children);

/**
 * @param {unknown} error
 * @returns {HTMLElement}
 */
export function failure(error) {
  return notice("error", error instanceof ApiError ? error.message : `The page failed: ${error}`);
}

/**
 * Says what answers lack, if anything. Every page shows this above its results.
 * @param {...Answer} answers
 * @returns {HTMLElement | null}
 */
export function caveats(...answers) {
  const missing = [...new Set(answers.flatMap((answer) => answer.missing))];
  const lines = [
    missing.length > 0 && h("strong", {}, `Incomplete: this answer lacks ${missing.join(", ")}.`),
    answers.some((answer) => answer.truncated) && h("strong", {}, "Cut short: there are more results."),
    ...new Set(answers.flatMap((answer) => answer.warnings ?? [])),
  ].filter(Boolean);
  return lines.length > 0 ? notice("warn", lines.map((line) => h("p", {}, line))) : null;
}

/**
 * A table that shows its items a page at a time.
 * @template Item
 * @param {Item[]} items
 * @param {{title: string, cell: (item: Item) => Child, number?: boolean}[]} columns
 * @returns {HTMLElement}
 */
export function dataTable(items, columns) {
  const body = h("tbody");
  const more = h("button", { type: "button", class: "more", onclick: () => addPage()?.focus() });
  const addPage = () => {
    const rows = items.slice(body.rows.length, body.rows.length + PAGE_ROWS).map((item) =>
      h("tr", { tabindex: -1 }, columns.map((column) => h("td", { class: column.number && "number" }, column.cell(item)))));
    body.append(...rows);
    more.hidden = body.rows.length === items.length;
    more.textContent = `Show more (${count(items.length - body.rows.length)} left)`;
    return rows[0];
  };
  addPage();
  const head = h("tr", {}, columns.map((column) => h("th", { scope: "col", class: column.number && "number" }, column.title)));
  return h("div", { class: "data" }, h("table", {}, h("thead", {}, head), body), more);
}

/**
 * A part that fills in when its own request ends, so that a slow or failed one spoils no other.
 * @param {() => Promise<Child>} load
 * @returns {HTMLElement}
 */
export function later(load) {
  const place = h("div", { "aria-busy": "true" }, empty("Loading…"));
  let part = place;
  const retry = () => part.isConnected && part.replaceWith(later(load));
  load().catch((error) => {
    if (error instanceof ApiError && error.code === "unreachable") agentEvents.addEventListener("back", retry, { once: true });
    return failure(error);
  }).then((content) => place.replaceWith((part = h("div", {}, content))));
  return place;
}

/**
 * Code, with a button that copies it.
 * @param {string} text
 * @returns {HTMLElement}
 */
export function codeBlock(text) {
  const code = h("pre", { tabindex: 0 }, text);
  const copy = h("button", { type: "button", "aria-live": "polite" }, "Copy");
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected";
    }
  });
  return h("div", { class: "code" }, code, copy);
}
