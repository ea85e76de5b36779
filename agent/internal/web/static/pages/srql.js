// The SRQL console.
import { ApiError, get, post } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { downloadButtons } from "../lib/download.js";
import { draftsOf } from "../lib/drafts.js";
import { editor, remember } from "../lib/editor.js";
import { srqlNames } from "../lib/names.js";
import { badge, caveats, columnLink, counted, dataTable, empty, failure, notice, section, siteBadge, staleBadge, tableLink } from "../lib/ui.js";

/** @typedef {import("../lib/dom.js").Child} Child */

const MAX_RESULTS = 1000;

/** Examples that name nothing run on any catalog. In the others, `fill` is the text that the reader replaces. */
const EXAMPLES = [
  { title: "Columns by name", program: 'schemaSearch("id", "name")' },
  { title: "Columns of email addresses", program: 'where(all(), shape="email")' },
  { title: "Keys that others refer to", program: "where(pkfkCandidate(all()), unique=true)" },
  { title: "Copies and near copies", program: "duplicates()" },
  { title: "Where a value is kept", program: 'valueSearch("VALUE")', fill: "VALUE" },
  { title: "How two tables join", program: 'path("FROM", "TO", pkfkCandidate())', fill: "FROM" },
];

/** @type {import("../main.js").Page} */
export async function render(params, signal) {
  const caller = await get("caller", {}, signal); // asks for a token before the reader types
  const drafts = draftsOf("srql", caller.name, params.get("q") ?? "");
  const output = h("div", { class: "output" });
  const again = () => input.value.trim() && run();
  const view = h("select", { onchange: again }, ["", "columns", "tables", "paths"].map((name) =>
    h("option", { value: name, selected: name === params.get("view") }, name || "automatic")));
  const why = h("input", { type: "checkbox", checked: params.has("why"), onchange: again });
  let running = new AbortController();

  const ask = async () => {
    running.abort();
    const mine = (running = new AbortController());
    output.ariaBusy = "true";
    output.replaceChildren(empty("Running…"));
    const query = { query: input.value, view: view.value, why: why.checked, limit: MAX_RESULTS };
    const wanted = AbortSignal.any([signal, mine.signal]);
    const downloads = downloadButtons("query/rows", { query: query.query, view: query.view }, "results", wanted);
    const content = await post("query", query, wanted).then((answer) => results(answer, downloads)).catch((error) => fault(error, input));
    if (mine !== running) return;
    output.replaceChildren(content);
    output.ariaBusy = "false";
  };
  const run = () => {
    drafts.ran(input.value);
    remember(href("srql", { q: input.value, view: view.value, why: why.checked ? "true" : "" }));
    return ask();
  };
  const { form, input } = editor({ label: "SRQL program", drafts, complete: srqlNames(signal), placeholder: 'table(schemaSearch("email")) AND schemaSearch("city")', run },
    h("label", { class: "inline" }, "View", view), h("label", { class: "inline" }, why, "Say why"));

  const examples = h("div", { class: "examples" }, EXAMPLES.map(({ title, program, fill }) => {
    const onclick = () => {
      input.value = program;
      drafts.keep(program);
      input.focus();
      if (fill) input.setSelectionRange(program.indexOf(fill), program.indexOf(fill) + fill.length);
      else run();
    };
    return h("button", { type: "button", onclick }, h("strong", {}, title), h("code", {}, program));
  }));
  if (input.value.trim() && input.value === params.get("q")?.replace(/\r\n?/g, "\n")) ask(); // a draft waits for its writer
  return {
    title: "SRQL",
    content: h("div", {},
      h("h1", {}, "SRQL"),
      h("p", { class: "muted" }, "Find tables, columns and joins at every site. Combine searches with AND, OR and EXCEPT."),
      form, output, section("Examples to start from", examples)),
  };
}

/**
 * Shows a fault in the program, and puts the editor's caret at it.
 * @param {unknown} error
 * @param {HTMLTextAreaElement} input
 * @returns {HTMLElement}
 */
function fault(error, input) {
  if (!(error instanceof ApiError) || !error.detail.line) return failure(error);
  const { line, column = 1, suggestion, excerpt } = error.detail;
  const point = () => {
    const lines = input.value.split("\n");
    const before = [...(lines[line - 1] ?? "")].slice(0, column - 1).join(""); // the agent counts characters, not UTF-16 units
    const start = [...lines.slice(0, line - 1), before].join("\n").length;
    input.focus();
    input.setSelectionRange(start, start + (input.value.slice(start).match(/^(\w+|"[^"\n]*")/)?.[0].length ?? 0));
  };
  return notice("error",
    h("p", {}, h("button", { type: "button", class: "place", title: "Show it in the editor", onclick: point }, `Line ${line}, column ${column}`), " ", error.message, suggestion && `; ${suggestion}`),
    excerpt && h("pre", {}, excerpt));
}

/**
 * @param {import("../lib/ui.js").Answer & {view: "columns" | "tables" | "paths", results: any[]}} answer
 * @param {HTMLElement} downloads
 * @returns {HTMLElement}
 */
function results(answer, downloads) {
  const { view, results: items } = answer;
  if (items.length === 0) return h("div", {}, caveats(answer), h("p", { class: "empty", role: "status" }, `No ${view} found. Try fewer conditions, or other words.`));
  const score = { title: "Score", number: true, cell: (/** @type {any} */ item) => item.score_text };
  const columns = view === "paths" ? [{ title: "Path", cell: path }] : [
    { title: view === "tables" ? "Table" : "Column", cell: view === "tables" ? tableLink : columnLink },
    { title: "Site and source", cell: (/** @type {any} */ item) => [siteBadge(item.site), " ", item.source] },
  ];
  const explained = view !== "paths" && items.some((item) => details(item).length > 0);
  return h("div", {},
    caveats(answer),
    h("p", { class: "muted", role: "status" }, `${counted(items.length, view.slice(0, -1))}, best first`),
    downloads,
    dataTable(items, [...columns, ...(explained ? [{ title: "Why", cell: details }] : []), score]));
}

/** @type {(column: import("../lib/ui.js").Column) => Child[]} */
const placed = (column) => [siteBadge(column.site), " ", columnLink(column)];

/** @type {(item: any) => HTMLElement} */
const path = (item) => h("div", { class: "lines" },
  item.hops.map((/** @type {any} */ hop) => [hop, ...(hop.also ?? [])].map((pair) =>
    h("p", {}, pair !== hop && "and ", ...placed(pair.from), " → ", ...placed(pair.to), " ",
      pair === hop && h("span", { class: "badge" }, [hop.kind, hop.basis, hop.cardinality, hop.match_text && `${hop.match_text} match`].filter(Boolean).join(" · "))))),
  item.hops.length === 0 && (item.tables ?? []).map((/** @type {any} */ table) => h("p", {}, tableLink(table))),
  (item.gives ?? []).map((/** @type {any} */ given) => h("p", {}, `${given.term}: `, columnLink(given))),
  (item.warnings ?? []).map((/** @type {any} */ warning) => h("p", { class: "muted" }, badge(warning.kind, "warn"), " ", warning.message)),
  item.stale && h("p", {}, staleBadge(item)),
  details(item));

/**
 * What the primitives and the provenance say of a result, a line each.
 * @param {any} item
 * @returns {HTMLElement[]}
 */
function details({ summary, matched, aligned, adds, why }) {
  return [
    summary,
    matched && `Matched ${matched.join(", ")}`,
    aligned && `Aligned ${aligned.map((/** @type {any} */ pair) => `${pair.from.column} = ${pair.to.column}`).join(", ")}`,
    adds && `Adds ${adds.join(", ")}`,
    why?.inputs?.length > 0 && `From ${why.inputs.join(", ")}`,
    ...(why?.evidence ?? []).map((/** @type {any} */ edge) => [columnLink(edge.from), " → ", columnLink(edge.to), `: ${edge.text}`]),
    why?.truncated && "There is more evidence than this.",
  ].filter(Boolean).map((line) => h("p", { class: "reason" }, line));
}
