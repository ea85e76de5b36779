// One table: what it holds, what people say of it, and how it relates to others.
import { ApiError, get } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { caveats, counted, empty, failure, fullName, later, notice, roleBadge, rowsOf, section, siteBadge, staleBadge } from "../lib/ui.js";
import { columnList } from "./table/columns.js";
import { impact } from "./table/impact.js";
import { joins } from "./table/joins.js";
import { editableNote, noteView } from "./table/notes.js";
import { copies, history, lineage, lookalikes } from "./table/related.js";
import { rules } from "./table/rules.js";
import { strandedNotes, whereabouts } from "./table/whereabouts.js";

/** How many rows the statement behind "Query" asks for. */
const PREVIEW_ROWS = 100;

/** @type {import("../main.js").Page} */
export async function render(params, signal) {
  const asked = params.get("name");
  if (!asked) return { title: "Table", content: empty("No table is named. ", h("a", { href: href("browse") }, "Browse the tables.")) };
  let description, caller, status;
  try {
    [description, caller, status] = await Promise.all([get("describe", { table: asked }, signal), get("caller", {}, signal), get("status", {}, signal)]);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "name")) throw error;
    const moved = await whereabouts(asked, params, signal);
    if (moved) return moved;
    const search = h("a", { href: href("search", { q: asked.split("/").at(-1) }) }, "Search for it.");
    return { title: "No such table", content: h("div", {}, h("h1", {}, "No such table"), failure(error), h("p", {}, search)) };
  }
  const { table } = description;
  const name = fullName(table);
  const column = params.get("column");
  if (column && !description.results.some((found) => found.column === column)) {
    const moved = await whereabouts(name, params, signal);
    if (moved) return moved;
  }
  const curates = caller.role !== "reader";
  const parts = [
    section("Columns", columnList(description.results, params, curates)),
    section("Joins", joins(table, curates, signal)),
    section("Impact", impact(name, description.results.map((found) => found.column), column, signal)),
    section("Rules", rules(table, table.site === status.site, curates, signal)),
    section("Resembles", later(() => lookalikes(name, signal))),
    section("Copies", later(() => copies(name, signal))),
    section("Lineage", later(() => lineage(name, signal))),
    section("History", later(() => history(name, signal))),
  ];
  const content = h("article", { class: "table-page" },
    heading(description, table.site === status.site && await mayRead(caller, table, signal)),
    caveats(description),
    table.stale && notice("warn", h("strong", {}, "Stale: "), `${description.stale_reason}. This is what was last known.`),
    description.doubts && notice("warn", description.doubts.map((/** @type {string} */ doubt) => h("p", {}, h("strong", {}, "Doubt: "), doubt))),
    description.left_out && notice("info", description.left_out.map((/** @type {any} */ left) => h("p", {}, h("strong", {}, "Left out: "), withCode(left.text)))),
    description.as_one && notice("info", h("p", {}, description.as_one.text), h("pre", {}, description.as_one.settings)),
    params.has("was") && notice("info", `${params.get("was")} was renamed. This is where it is now.`),
    strandedNotes(name, curates, signal),
    about(description, curates),
    contents(parts),
    parts.slice(0, 4),
    h("div", { class: "halves" }, parts.slice(4)));
  return { title: table.workbook ?? table.table, content };
}

/**
 * @param {string} text in which a setting stands between backticks
 * @returns {(string | HTMLElement)[]}
 */
function withCode(text) {
  return text.split("`").map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));
}

/**
 * @param {any} description
 * @param {boolean} readable whether SQL may read its rows through this agent
 * @returns {HTMLElement}
 */
function heading({ table, sql_name: sqlName, read_at: readAt }, readable) {
  const name = fullName(table);
  const statement = `SELECT *\nFROM ${sqlName}\nLIMIT ${PREVIEW_ROWS}`;
  const facts = [
    rowsOf(table),
    counted(table.columns.length, "column"),
    table.family && `one of ${table.family.size} like ${table.family.name}`,
    readAt && `last read ${new Date(readAt).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}`,
    table.contact && `contact ${table.contact}`,
  ];
  return h("header", {},
    h("div", {},
      h("div", { class: "row" }, siteBadge(table.site), h("a", { class: "name", href: href("browse", { site: table.site, source: table.source }) }, table.source)),
      h("h1", {}, h("span", { class: "name" }, table.workbook ?? table.table), staleBadge(table), roleBadge(table)),
      h("div", { class: "muted name" }, facts.filter(Boolean).join(" · "))),
    h("div", { class: "row" },
      h("a", { class: "button", href: href("around", { name }) }, "Neighbourhood"),
      h("a", { class: "button", href: href("join", { from: name }) }, "How does it join…"),
      readable && h("a", { class: "button", href: href("sql", { q: statement }) }, "Query in SQL")));
}

/**
 * @param {any} description
 * @param {boolean} curates
 * @returns {HTMLElement}
 */
function about({ table, comment, source_note: sourceNote }, curates) {
  return h("div", { class: "card about" },
    comment && h("p", { class: "prose" }, comment),
    editableNote(table, fullName(table), table.table, curates, "Nobody has described this table yet."),
    sourceNote && noteView(sourceNote, "From its source ", table.source));
}

/**
 * Buttons that move to each section; the URL's fragment is taken, so links cannot.
 * @param {HTMLElement[]} sections
 * @returns {HTMLElement}
 */
function contents(sections) {
  return h("nav", { class: "contents", "aria-label": "On this page" }, sections.map((part) => {
    part.tabIndex = -1;
    const onclick = () => {
      part.scrollIntoView();
      part.focus({ preventScroll: true });
    };
    return h("button", { type: "button", class: "quiet", onclick }, part.firstChild?.textContent);
  }));
}

/**
 * Whether the caller may read the rows of one of this site's tables. The agent shows a view's SQL only to one who may.
 * @param {{sql: boolean, sql_sources?: string[]}} caller
 * @param {import("../lib/ui.js").Table} table
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
async function mayRead(caller, table, signal) {
  if (!caller.sql_sources) return caller.sql;
  if (table.source !== "views") return caller.sql_sources.includes(table.source);
  return get("views", { name: fullName(table) }, signal).then((views) => Boolean(views.results[0].sql), () => false);
}
