// The parts that the home, search and browse pages share.
import { h, href } from "./dom.js";
import { caveats, count, counted, ownerLink, tableLink, tagLink } from "./ui.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./ui.js").Table & {rows: number, column_count: number, first_columns: string[], about?: string, tags?: string[], owners?: string[], family?: {name: string, size: number}}} ListedTable */
/** @typedef {{topic: string, label: string, tables: number, subtopics: number}} Topic */

/**
 * The caveats of answers whose further pages are a link away, and so are not cut short.
 * @type {(...answers: import("./ui.js").Answer[]) => HTMLElement | null}
 */
export const pagedCaveats = (...answers) => caveats(...answers.map((answer) => ({ ...answer, truncated: false })));

/**
 * The page that the URL asks for, from 1.
 * @param {URLSearchParams} params
 * @returns {number}
 */
export function pageNumber(params) {
  const page = params.get("page") ?? "";
  return /^[1-9]\d{0,6}$/.test(page) ? Number(page) : 1;
}

/**
 * Links to the pages before and after this one, if there are any.
 * @param {{page: number, length: number, total: number}} place
 * @param {(page: number | null) => string} urlOf is given null for the first page
 * @returns {HTMLElement | null}
 */
export function pager({ page, length, total }, urlOf) {
  const last = Math.max(1, Math.ceil(total / length));
  if (page === 1 && last === 1) return null;
  const previous = Math.min(page - 1, last);
  return h("nav", { class: "row pager", "aria-label": "Pages of results" },
    h("span", { class: "muted" }, page > last ? `The list ends at page ${count(last)}.` : `Page ${count(page)} of ${count(last)}`),
    page > 1 && h("a", { class: "button", rel: "prev", href: urlOf(previous > 1 ? previous : null) }, "Previous"),
    page < last && h("a", { class: "button", rel: "next", href: urlOf(page + 1) }, "Next"));
}

/**
 * One choice of a filter, with the number of tables that it gives.
 * @param {{label: Child, url: string, tables?: number, current?: boolean, within?: HTMLElement[] | false}} choice
 * @returns {HTMLElement}
 */
export function facet({ label, url, tables, current, within }) {
  return h("li", {},
    h("a", { href: url, "aria-current": current && "true" }, h("span", { class: "name" }, label), tables !== undefined && h("span", { class: "tally" }, count(tables))),
    within && within.length > 0 && h("ul", {}, within));
}

/** @type {(title: string, ...choices: Child[]) => HTMLElement} */
export const facets = (title, ...choices) => h("nav", { class: "facets", "aria-label": title }, h("h2", {}, title), h("ul", {}, ...choices));

/** @type {(topics: Topic[]) => HTMLElement} */
export const topicCards = (topics) =>
  h("div", { class: "cards" }, topics.map((topic) =>
    h("a", { class: "card topic", href: href("browse", { topic: topic.topic }) },
      h("strong", { class: "name" }, topic.label),
      h("span", { class: "muted" }, counted(topic.tables, "table"), topic.subtopics > 0 && ` in ${counted(topic.subtopics, "topic")}`))));

/**
 * A table's link, and for one that stands for its family a link that opens the family.
 * @type {(table: ListedTable, folded: boolean) => Child}
 */
export const listedLink = (table, folded) => [
  tableLink(table),
  folded && table.family && h("a", { class: "badge family", title: table.family.name, href: href("browse", { site: table.site, source: table.source, family: table.family.name }) },
    `family of ${count(table.family.size)}`),
];

/** @type {(table: ListedTable) => Child} */
export const labelsOf = ({ tags, owners }) =>
  (tags || owners) && h("div", { class: "row labels" },
    owners?.map((owner) => h("span", { class: "muted" }, "Owner ", ownerLink(owner))), tags && h("span", {}, tags.map(tagLink)));

export const TABLE_KINDS = { original: "Original", lookup: "Lookup", view: "View", family: "Family", copy: "Copy", summary: "Summary" };
