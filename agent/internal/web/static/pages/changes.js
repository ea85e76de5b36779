// @ts-check
// What has changed at all sites, newest first, and what each change affects.
import { get } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { pageNumber, pagedCaveats } from "../lib/listing.js";
import { count, dataTable, empty, fullName, siteBadge, tableLink } from "../lib/ui.js";

/** @typedef {import("../lib/ui.js").Table & {time: string, events: {text: string}[], impact_text?: string, tell?: string[]}} Change */

const PAGE_CHANGES = 100;
const MAX_EVENTS_SHOWN = 8;
const PERIODS = [["24h", "Last day"], ["7d", "Last week"], ["30d", "Last month"], ["", "All"]];

/** @type {import("../main.js").Page} */
export async function render(params, signal) {
  const [since, page] = [params.get("since") ?? "", pageNumber(params)];
  const answer = await get("changes", { since, offset: String((page - 1) * PAGE_CHANGES), limit: String(PAGE_CHANGES) }, signal);
  /** @type {Change[]} */
  const changes = answer.results;
  const content = h("div", { class: "changes" },
    h("h1", {}, "Changes"),
    h("nav", { class: "row", "aria-label": "Period" },
      PERIODS.map(([period, label]) => h("a", { class: "button", href: href("changes", { since: period }), "aria-current": period === since && "true" }, label))),
    pagedCaveats(answer),
    changes.length === 0 ? empty("No change is known. Each site notices changes when it reads its sources again.") : dataTable(changes, [
      { title: "Noticed", cell: ({ time }) => h("time", { datetime: time }, new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })) },
      { title: "Table", cell: (change) => h("div", { class: "row placed" }, tableLink(change), siteBadge(change.site)) },
      { title: "Change", cell: events },
      { title: "Affects", cell: (change) => change.impact_text && h("a", { class: "name", href: href("table", { name: fullName(change) }) }, change.impact_text) },
      { title: "Tell", cell: ({ tell }) => h("span", { class: "name" }, tell?.join(", ")) },
    ]),
    h("div", { class: "row pager" },
      page > 1 && h("a", { class: "button", rel: "prev", href: href("changes", { since, page: page - 1 }) }, "Newer"),
      answer.truncated && changes.length > 0 && h("a", { class: "button", rel: "next", href: href("changes", { since, page: page + 1 }) }, "Older")));
  return { title: "Changes", content };
}

/**
 * @param {Change} change
 * @returns {HTMLElement}
 */
function events(change) {
  const lines = change.events.map(({ text }) => h("div", { class: "name" }, text));
  const rest = lines.splice(MAX_EVENTS_SHOWN);
  return h("div", {}, lines, rest.length > 0 && h("details", {}, h("summary", {}, `${count(rest.length)} more`), rest));
}
