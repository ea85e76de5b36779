// One search over names, notes and values.
import { post } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { proviso } from "../lib/joins.js";
import { facet, facets, labelsOf, listedLink, pagedCaveats, pageNumber, pager, TABLE_KINDS } from "../lib/listing.js";
import { badge, columnLink, count, counted, empty, fullName, rowsOf, siteBadge, tableLink } from "../lib/ui.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {{kind: string, column?: string, text?: string, words?: string[], asked?: string[], whole?: boolean}} Match */
/** @typedef {import("../lib/listing.js").ListedTable & {matches: Match[], match_count: number, lacks?: string[]}} Found */

const PAGE_LENGTH = 25;
const SHOWN_CHOICES = 12;
const FILTERS = ["kind", "site", "source", "table_kind", "tag", "owner"];
/** @type {Record<string, string>} */
const KINDS = {
  table: "Table name", column: "Column name", place: "Source or folder", value: "Value", note: "Note", tag: "Tag", owner: "Owner", comment: "Comment",
  meaning: "Meaning", join: "Join",
};

/**
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function render(params, signal) {
  const q = params.get("q")?.trim() ?? "";
  const filters = Object.fromEntries(FILTERS.map((name) => [name, params.get(name)?.trim() ?? ""]));
  if (!q) return { title: "Search", content: h("div", {}, h("h1", {}, "Search"), advice()) };
  const page = pageNumber(params);
  const answer = await post("search", { text: q, ...filters, fold: true, offset: (page - 1) * PAGE_LENGTH, limit: PAGE_LENGTH }, signal);
  const urlWith = (/** @type {object} */ change) => href("search", { q, ...filters, ...change });
  const top = [
    h("h1", {}, answer.total === 0 ? "No table matches" : `${counted(answer.total, "table")} ${answer.total === 1 ? "matches" : "match"}`, " “", h("bdi", {}, q), "”"),
    pagedCaveats(answer),
    answer.total > 0 && answer.unmatched.length > 0 && h("p", { class: "muted unmatched" }, "Nothing matches ", struck(answer.unmatched), "."),
  ];
  const unfiltered = Object.values(filters).some(Boolean) && h("a", { href: href("search", { q }) }, "Clear the filters");
  if (answer.total === 0) {
    return { title: "Search", content: h("div", {}, top, unfiltered ? empty("None passes the filters. ", unfiltered) : advice()) };
  }
  /** @type {(name: string, value: string, label: string, tables: number) => HTMLElement} */
  const choice = (name, value, label, tables) => {
    const current = params.get(name) === value;
    return facet({ label, tables, current, url: urlWith({ [name]: current ? null : value }) });
  };
  /** @type {(title: string, name: string, counts: Record<string, number>, least: number, labels?: Record<string, string>) => Child} */
  const filter = (title, name, counts, least, labels) => {
    const largest = Object.entries(counts).sort(([a, many], [b, more]) => more - many || a.localeCompare(b));
    const shown = largest.filter(([value], at) => at < SHOWN_CHOICES || value === filters[name]);
    return (shown.length >= least || filters[name] !== "") && facets(title, shown.map(([value, tables]) => choice(name, value, labels?.[value] ?? value, tables)));
  };
  const content = h("div", {}, top,
    h("div", { class: "faceted" },
      h("div", {},
        answer.together && together(answer.together),
        h("ol", { class: "card hits" }, answer.results.map((/** @type {Found} */ table) => hit(table, answer.unmatched))),
        pager({ page, length: PAGE_LENGTH, total: answer.total }, (number) => urlWith({ page: number }))),
      h("aside", {},
        facets("Matched in", Object.keys(KINDS).filter((name) => answer.kinds[name]).map((name) => choice("kind", name, KINDS[name], answer.kinds[name]))),
        facets("Sites", Object.entries(answer.sites).map(([name, tables]) => choice("site", name, name, tables))),
        filter("Sources", "source", answer.sources, 2),
        filter("Kind of table", "table_kind", answer.table_kinds, 2, TABLE_KINDS),
        filter("Tags", "tag", answer.tags, 1),
        filter("Owners", "owner", answer.owners, 1),
        unfiltered && h("p", {}, unfiltered))));
  return { title: "Search", content }; // the text may be a cell's value, which a window's title would spread
}

/** @param {string[]} words */
function struck(words) {
  return words.map((word, at) => [at > 0 && ", ", h("s", {}, word)]);
}

/**
 * The tables that answer between them, and the way from one to the next.
 * @param {{tables: (import("../lib/ui.js").Table & {words: string[]})[], route: any}} set
 */
function together({ tables, route }) {
  const [from, to, ...also] = tables.map(fullName);
  return h("section", { class: "card together" },
    h("div", { class: "row" },
      h("h2", {}, "These answer together"),
      route.rows_text && h("span", { class: "muted" }, route.rows_text),
      h("a", { class: "button", href: href("join", { from, to, also }) }, "See the join and its SQL")),
    h("ul", {}, tables.map((table) => h("li", {}, tableLink(table), table.words.length > 0 && h("span", { class: "muted" }, ` for ${table.words.join(", ")}`)))),
    h("ol", { class: "muted" }, route.hops.map((/** @type {any} */ hop) =>
      h("li", {}, columnLink(hop.from), " → ", columnLink(hop.to), ` ${[hop.cardinality, hop.basis, proviso(hop)].filter(Boolean).join(" · ")}`))));
}

function advice() {
  return h("div", { class: "card advice" },
    h("p", {}, "Ask in plain words, such as “revenue by country”. The box above searches three things at once:"),
    h("ul", {},
      h("li", {}, h("strong", {}, "Names"), " of tables, columns, sources and folders, or how they start."),
      h("li", {}, h("strong", {}, "Notes"), ", with their tags and owners, and a database's own comments."),
      h("li", {}, h("strong", {}, "Values"), ": a whole cell or its words, in the columns that their site shares.")),
    h("a", { href: href("browse") }, "Browse all the tables"));
}

/**
 * @param {Found} table
 * @param {string[]} unmatched the words that no table has
 */
function hit(table, unmatched) {
  const lacks = (table.lacks ?? []).filter((word) => !unmatched.includes(word));
  const hidden = table.match_count - table.matches.length;
  const described = table.matches.some((match) => !match.column && (match.kind === "note" || match.kind === "comment"));
  return h("li", {},
    h("div", { class: "row" },
      h("h2", {}, listedLink(table, true)), siteBadge(table.site),
      h("a", { class: "name muted", href: href("browse", { site: table.site, source: table.source }) }, table.source),
      h("span", { class: "tally" }, `${rowsOf(table)} · ${counted(table.column_count, "column")}`)),
    table.about && !described ? h("p", { class: "muted name" }, table.about) : null,
    labelsOf(table),
    h("ul", { class: "matches" },
      table.matches.map((match) => h("li", {}, badge(KINDS[match.kind]), h("span", { class: "name" }, evidence(table, match)))),
      hidden > 0 && h("li", {}, h("span"), h("span", { class: "muted" }, `and ${count(hidden)} more`)),
      lacks.length > 0 && h("li", { class: "muted" }, h("span", {}, "Lacks"), h("span", {}, struck(lacks)))));
}

/**
 * @param {Found} table
 * @param {Match} match
 */
function evidence(table, { kind, column, text = "", words = [], asked = [], whole }) {
  const link = (/** @type {import("../lib/dom.js").Child} */ label) => h("a", { class: "name", href: href("table", { name: fullName(table), column }) }, label);
  if (kind === "value") return [h("mark", {}, asked.join(", ")), h("span", { class: "muted" }, whole ? " is a cell of " : " is in a cell of "), link(column)];
  if (kind === "meaning") return h("span", { class: "muted" }, "its names are close to the question");
  if (kind === "join") return h("span", { class: "muted" }, "it leads from one table that matches to another");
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
