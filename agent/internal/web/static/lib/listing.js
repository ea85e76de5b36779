// The parts that the home, search and browse pages share.
import { h, href } from "./dom.js";
import { caveats, count, counted } from "./ui.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./ui.js").Table & {rows: number, column_count: number, first_columns: string[], about?: string}} ListedTable */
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
 * @param {{label: Child, url: string, tables: number, current?: boolean, within?: HTMLElement[] | false}} choice
 * @returns {HTMLElement}
 */
export function facet({ label, url, tables, current, within }) {
  return h("li", {},
    h("a", { href: url, "aria-current": current && "true" }, h("span", { class: "name" }, label), h("span", { class: "tally" }, count(tables))),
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
