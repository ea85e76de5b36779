// What the catalog holds, and the ways into it.
import { get } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { pagedCaveats, topicCards } from "../lib/listing.js";
import { tablePicker } from "../lib/picker.js";
import { badge, count, counted, empty, later, notice, section, siteColour } from "../lib/ui.js";

const SHOWN_SOURCES = 4;
const SHOWN_TOPICS = 12;

/**
 * @param {URLSearchParams} _params
 * @param {AbortSignal} signal
 */
export async function render(_params, signal) {
  const overview = await get("overview", {}, signal);
  const content = h("div", { class: "home" },
    h("h1", {}, "Find your data, and see how it joins"),
    h("p", { class: "muted lead" }, "Ask above in plain words, or give a value such as a customer's code. Press ", h("kbd", {}, "/"), " to start."),
    pagedCaveats(overview),
    totals(overview),
    overview.problems > 0 && notice("warn", `${counted(overview.problems, "problem")} came up while reading the sources. `, h("a", { href: href("federation") }, "See which.")),
    overview.tables === 0
      ? empty("There are no tables yet. Add a folder or a database under ", h("code", {}, "sources"), " in the agent's configuration.")
      : [
        joinForm(),
        section("Sites", h("div", { class: "cards" }, overview.results.map(siteCard))),
        section("Topics", later(() => topics(signal))),
      ]);
  return { title: "", content };
}

/** @param {any} overview */
function totals({ results, sources, tables, columns, rows }) {
  const figures = { site: results.length, source: sources, table: tables, column: columns, row: rows };
  return h("ul", { class: "totals" }, Object.entries(figures).map(([noun, number]) =>
    h("li", {}, h("strong", {}, count(number)), " ", number === 1 ? noun : `${noun}s`)));
}

function joinForm() {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const fields = new FormData(form);
    location.hash = href("join", { from: String(fields.get("from")).trim(), to: String(fields.get("to")).trim() });
  };
  const form = h("form", { class: "row", onsubmit },
    tablePicker({ label: "From", name: "from" }),
    tablePicker({ label: "To", name: "to" }),
    h("button", { class: "primary" }, "Find the joins"));
  return h("section", { class: "card ask-join" },
    h("h2", {}, "How do two tables join?"),
    h("p", { class: "muted" }, "Pick any two to see the paths between them, the evidence for each step, and the SQL."),
    form);
}

/** @param {any} counts */
function siteCard({ site, sources, tables, columns, stale_tables: stale, largest }) {
  const all = href("browse", { site });
  return h("div", { class: `card site-card site-${siteColour(site)}` },
    h("h3", {}, h("a", { class: "name", href: all }, site), stale > 0 && badge(`${count(stale)} stale`, "warn")),
    h("p", { class: "muted" }, `${counted(tables, "table")} · ${counted(columns, "column")}`),
    h("ul", {},
      largest.slice(0, SHOWN_SOURCES).map((/** @type {any} */ { source, tables: size }) =>
        h("li", {}, h("a", { class: "name", href: href("browse", { site, source }) }, source), h("span", { class: "tally" }, counted(size, "table")))),
      sources > SHOWN_SOURCES && h("li", {}, h("a", { href: all }, `All ${count(sources)} sources`))));
}

/** @param {AbortSignal} signal */
async function topics(signal) {
  const answer = await get("browse/topics", { limit: String(SHOWN_TOPICS) }, signal);
  return [
    h("p", { class: "muted" }, "Tables grouped by their names, their contents and their joins."),
    pagedCaveats(answer),
    topicCards(answer.results),
    answer.truncated && h("p", { class: "pager" }, h("a", { href: href("browse", { list: "topics" }) }, `All ${count(answer.total)} topics`)),
  ];
}
