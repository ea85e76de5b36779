// The tables of a site, a source or a topic, a page at a time.
import { ApiError, get } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { facet, facets, labelsOf, listedLink, pagedCaveats, pageNumber, pager, TABLE_KINDS, topicCards } from "../lib/listing.js";
import { count, counted, dataTable, empty, later, notice, siteBadge } from "../lib/ui.js";

/** @typedef {import("../lib/listing.js").ListedTable} ListedTable */
/** @typedef {import("../lib/listing.js").Topic} Topic */
/** @typedef {{site: string, source: string, topic: string, name: string, tag: string, owner: string, table_kind: string, family: string}} Filter */

const PAGE_LENGTH = 50;
const TOPICS_PER_PAGE = 60;
const SHOWN_TOPICS = 12;

/**
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function render(params, signal) {
  const keys = ["site", "source", "topic", "name", "tag", "owner", "table_kind", "family"];
  const filter = /** @type {Filter} */ (Object.fromEntries(keys.map((key) => [key, params.get(key) ?? ""])));
  const { topic } = filter;
  const page = pageNumber(params);
  try {
    return await (params.get("list") === "topics" ? topicsPage(topic, page, signal) : tablesPage(filter, page, signal));
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "name")) throw error;
    const present = h("a", { href: href("browse", { list: "topics" }) }, "See the present topics.");
    return { title: "Browse", content: notice("info", `There is no topic “${topic}”. Topics change with the tables. `, present) };
  }
}

/**
 * @param {Filter} filter
 * @param {number} page
 * @param {AbortSignal} signal
 */
async function tablesPage(filter, page, signal) {
  const [overview, listing] = await Promise.all([
    get("overview", {}, signal),
    get("browse", { ...filter, fold: String(!filter.family), offset: String((page - 1) * PAGE_LENGTH), limit: String(PAGE_LENGTH) }, signal),
  ]);
  const trail = listing.trail ?? [];
  const title = [
    filter.site, filter.source, ...trail.map((/** @type {Topic} */ { label }) => label), filter.family,
    filter.tag && `Tagged ${filter.tag}`, filter.owner && `Owned by ${filter.owner}`, filter.table_kind && `Kind: ${filter.table_kind}`,
  ].filter(Boolean).join(" / ") || "All tables";
  const content = h("div", {},
    h("h1", {}, title),
    pagedCaveats(overview, listing),
    h("div", { class: "faceted" },
      h("div", {},
        nameFilter(filter, listing.total),
        listing.results.length > 0 && tableOf(listing.results, !filter.family),
        listing.total === 0 && empty("No table is here. ", h("a", { href: href("browse") }, "Browse all the tables"), ", or search their columns and values above."),
        pager({ page, length: PAGE_LENGTH, total: listing.total }, (number) => href("browse", { ...filter, page: number }))),
      h("aside", {}, siteFacets(overview, filter), kindFacets(filter), later(() => topicFacets(trail, signal)))));
  return { title, content };
}

/**
 * @param {Filter} filter
 * @param {number} total
 */
function nameFilter(filter, total) {
  const input = h("input", { type: "search", value: filter.name, autofocus: filter.name !== "", placeholder: "Part of a table's name", "aria-label": "Filter by name" });
  input.setSelectionRange(filter.name.length, filter.name.length);
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = href("browse", { ...filter, name: input.value.trim() });
  };
  return h("form", { class: "row name-filter", onsubmit }, input, h("button", {}, "Filter"), h("span", { class: "tally" }, counted(total, "table")));
}

/** @param {Filter} filter */
function kindFacets(filter) {
  return facets("Kind of table", Object.entries(TABLE_KINDS).map(([kind, label]) => {
    const current = filter.table_kind === kind;
    return facet({ label, current, url: href("browse", { ...filter, table_kind: current ? null : kind }) });
  }));
}

/**
 * @param {ListedTable[]} tables
 * @param {boolean} folded
 */
function tableOf(tables, folded) {
  const gist = (/** @type {ListedTable} */ table) =>
    table.about || table.first_columns.join(", ") + (table.column_count > table.first_columns.length ? ", …" : "");
  return h("div", { class: "listing" }, dataTable(tables, [
    { title: "Table", cell: (table) => [listedLink(table, folded), h("div", { class: "muted name gist" }, gist(table)), labelsOf(table)] },
    { title: "Site", cell: (table) => siteBadge(table.site) },
    { title: "Source", cell: ({ site, source }) => h("a", { class: "muted", href: href("browse", { site, source }) }, source) },
    { title: "Rows", number: true, cell: (table) => (table.rows_withheld ? "withheld" : count(table.rows)) },
    { title: "Columns", number: true, cell: (table) => count(table.column_count) },
  ]));
}

/**
 * @param {any} overview
 * @param {Filter} filter
 */
function siteFacets(overview, filter) {
  /** @type {(counts: any) => HTMLElement[]} */
  const sourcesOf = ({ site, sources, largest }) => [
    ...largest.map((/** @type {any} */ { source, tables }) =>
      facet({ label: source, tables, url: href("browse", { site, source }), current: site === filter.site && source === filter.source })),
    ...(sources > largest.length ? [h("li", { class: "muted" }, `and ${count(sources - largest.length)} smaller: filter by name`)] : []),
  ];
  return facets("Sites and sources",
    facet({ label: "All tables", tables: overview.tables, url: href("browse"), current: !filter.site && !filter.source && !filter.topic }),
    overview.results.map((/** @type {any} */ counts) => facet({
      label: counts.site, tables: counts.tables, url: href("browse", { site: counts.site }), current: counts.site === filter.site && !filter.source,
      within: (counts.site === filter.site || overview.results.length === 1) && sourcesOf(counts),
    })));
}

/**
 * The largest topics, and those within the one that is being browsed.
 * @param {Topic[]} trail
 * @param {AbortSignal} signal
 */
async function topicFacets(trail, signal) {
  const [parent, current] = [trail[0]?.topic ?? "", trail.at(-1)?.topic];
  const largest = (/** @type {string} */ topic) => get("browse/topics", { topic, limit: String(SHOWN_TOPICS) }, signal);
  const [top, within] = await Promise.all([largest(""), parent && largest(parent)]);
  /** @type {(answer: any, above: string) => HTMLElement[]} */
  const choices = (answer, above) => [
    ...answer.results.map((/** @type {Topic} */ { topic, label, tables }) =>
      facet({ label, tables, url: href("browse", { topic }), current: topic === current, within: topic === parent && choices(within, parent) })),
    ...(answer.truncated ? [h("li", {}, h("a", { class: "all", href: href("browse", { list: "topics", topic: above }) }, `All ${count(answer.total)} topics`))] : []),
  ];
  const unlisted = within && within.total > 0 && !top.results.some((/** @type {Topic} */ { topic }) => topic === parent);
  return [unlisted ? facets(`Within ${trail[0].label}`, choices(within, parent)) : null, top.total > 0 && facets("Topics", choices(top, ""))];
}

/**
 * @param {string} topic empty for the top
 * @param {number} page
 * @param {AbortSignal} signal
 */
async function topicsPage(topic, page, signal) {
  const answer = await get("browse/topics", { topic, offset: String((page - 1) * TOPICS_PER_PAGE), limit: String(TOPICS_PER_PAGE) }, signal);
  const title = topic ? `Topics within ${answer.trail.at(-1).label}` : "Topics";
  const content = h("div", {},
    h("h1", {}, title),
    h("p", { class: "muted" }, `${counted(answer.total, "topic")}, the largest first. `, h("a", { href: href("browse", { topic }) }, "List their tables")),
    pagedCaveats(answer),
    topicCards(answer.results),
    pager({ page, length: TOPICS_PER_PAGE, total: answer.total }, (number) => href("browse", { list: "topics", topic, page: number })));
  return { title, content };
}
