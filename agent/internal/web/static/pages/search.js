// One search over names, notes and values.
import { post } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { facet, facets, pagedCaveats, pageNumber, pager } from "../lib/listing.js";
import { badge, count, counted, empty, fullName, rowsOf, siteBadge, tableLink } from "../lib/ui.js";

/** @typedef {{kind: string, column?: string, text?: string, words?: string[], whole?: boolean}} Match */
/** @typedef {import("../lib/listing.js").ListedTable & {matches: Match[], match_count: number}} Found */

const PAGE_LENGTH = 25;
/** @type {Record<string, string>} */
const KINDS = { table: "Table name", column: "Column name", value: "Value", note: "Note", tag: "Tag", owner: "Owner", comment: "Comment" };

/**
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function render(params, signal) {
  const [q, kind, site] = ["q", "kind", "site"].map((name) => params.get(name)?.trim() ?? "");
  if (!q) return { title: "Search", content: h("div", {}, h("h1", {}, "Search"), advice()) };
  const page = pageNumber(params);
  const answer = await post("search", { text: q, kind, site, offset: (page - 1) * PAGE_LENGTH, limit: PAGE_LENGTH }, signal);
  const urlWith = (/** @type {object} */ change) => href("search", { q, kind, site, ...change });
  const top = [
    h("h1", {}, answer.total === 0 ? "No table matches" : `${counted(answer.total, "table")} ${answer.total === 1 ? "matches" : "match"}`, " “", h("bdi", {}, q), "”"),
    pagedCaveats(answer),
  ];
  const unfiltered = (kind || site) && h("a", { href: href("search", { q }) }, "Clear the filters");
  if (answer.total === 0) {
    return { title: "Search", content: h("div", {}, top, unfiltered ? empty("None passes the filters. ", unfiltered) : advice()) };
  }
  /** @type {(name: string, value: string, label: string, tables: number) => HTMLElement} */
  const choice = (name, value, label, tables) => {
    const current = params.get(name) === value;
    return facet({ label, tables, current, url: urlWith({ [name]: current ? null : value }) });
  };
  const content = h("div", {}, top,
    h("div", { class: "faceted" },
      h("div", {},
        h("ol", { class: "card hits" }, answer.results.map(hit)),
        pager({ page, length: PAGE_LENGTH, total: answer.total }, (number) => urlWith({ page: number }))),
      h("aside", {},
        facets("Matched in", Object.keys(KINDS).filter((name) => answer.kinds[name]).map((name) => choice("kind", name, KINDS[name], answer.kinds[name]))),
        facets("Sites", Object.entries(answer.sites).map(([name, tables]) => choice("site", name, name, tables))),
        unfiltered && h("p", {}, unfiltered))));
  return { title: "Search", content }; // the text may be a cell's value, which a window's title would spread
}

function advice() {
  return h("div", { class: "card advice" },
    h("p", {}, "The box above searches three things at once:"),
    h("ul", {},
      h("li", {}, h("strong", {}, "Names"), " of tables and columns. A table must have every word, so try fewer."),
      h("li", {}, h("strong", {}, "Notes"), ", with their tags and owners, and a database's own comments."),
      h("li", {}, h("strong", {}, "Values"), ": a whole cell or one word of it, in the columns that their site shares.")),
    h("a", { href: href("browse") }, "Browse all the tables"));
}

/** @param {Found} table */
function hit(table) {
  const hidden = table.match_count - table.matches.length;
  const described = table.matches.some((match) => !match.column && (match.kind === "note" || match.kind === "comment"));
  return h("li", {},
    h("div", { class: "row" },
      h("h2", {}, tableLink(table)), siteBadge(table.site),
      h("a", { class: "name muted", href: href("browse", { site: table.site, source: table.source }) }, table.source),
      h("span", { class: "tally" }, `${rowsOf(table)} · ${counted(table.column_count, "column")}`)),
    table.about && !described ? h("p", { class: "muted name" }, table.about) : null,
    h("ul", { class: "matches" },
      table.matches.map((match) => h("li", {}, badge(KINDS[match.kind]), h("span", { class: "name" }, evidence(table, match)))),
      hidden > 0 && h("li", {}, h("span"), h("span", { class: "muted" }, `and ${count(hidden)} more`))));
}

/**
 * @param {Found} table
 * @param {Match} match
 */
function evidence(table, { kind, column, text = "", words = [], whole }) {
  const link = (/** @type {import("../lib/dom.js").Child} */ label) => h("a", { class: "name", href: href("table", { name: fullName(table), column }) }, label);
  if (kind === "value") return [h("span", { class: "muted" }, whole ? "a cell of " : "a word in a cell of "), link(column)];
  if (kind === "column") return link(marked(text, words));
  return column ? [link(column), ": ", ...marked(text, words)] : marked(text, words);
}

/**
 * The text, with the words highlighted.
 * @param {string} text
 * @param {string[]} words
 */
function marked(text, words) {
  if (words.length === 0) return [text];
  const patterns = words.toSorted((a, b) => b.length - a.length).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(`(${patterns.join("|")})`)).map((part, i) => (i % 2 ? h("mark", {}, part) : part));
}
