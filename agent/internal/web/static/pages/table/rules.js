// @ts-check
// The rules that nearly hold in a table, and the rows that break them.
import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { badge, count, counted, dataTable, empty, failure, fullName, later, notice } from "../../lib/ui.js";

/** @typedef {{row: number, cells: string[], usual?: string}} BrokenRow */
/** @typedef {{author: string, problem?: string}} Kept */
/** @typedef {{kind: string, columns: string[], text: string, violations: number, rows: number, sampled: boolean, kept?: Kept, header?: string[], examples?: BrokenRow[]}} Rule */
/** @typedef {{results: Rule[], warnings?: string[], rows_hidden?: string}} Rules */

/**
 * Shows the kept rules at once. The others are sought only when asked for, since that reads the source.
 * @param {import("../../lib/ui.js").Table & {contact?: string}} table
 * @param {boolean} own whether it is this site's
 * @param {boolean} curates
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function rules(table, own, curates, signal) {
  if (!own) return empty(`Only the site ${table.site} can read it for rules. Ask ${table.contact || "its owner"}.`);
  if (table.source === "views") return empty("Rules belong to the tables that a view reads.");
  const name = fullName(table);
  const result = h("div", { "aria-live": "polite" });
  const find = h("button", { type: "button" }, "Find rules");
  /** @type {(answer: Rules, none: string) => HTMLElement} */
  const view = (answer, none) => listing(answer, none, curates ? (rule) => keeper(name, rule, signal) : keptBy);
  find.addEventListener("click", () => {
    find.toggleAttribute("disabled", true);
    const found = () => get("rules", { table: name }, signal).finally(() => find.removeAttribute("disabled"));
    result.replaceChildren(later(async () => view(await found(), "No rule was found.")));
  });
  result.append(later(async () => view(await get("rules", { table: name, kept: "true" }, signal), "No rule is kept.")));
  return h("div", { class: "rules" }, result,
    h("div", { class: "row" }, find, h("span", { class: "muted" }, "Reads the table for dependencies and orders that hold in nearly all rows.")));
}

/**
 * @param {Rules} answer
 * @param {string} none
 * @param {(rule: Rule) => HTMLElement} keeping
 * @returns {HTMLElement}
 */
function listing({ results, warnings, rows_hidden: hidden }, none, keeping) {
  return h("div", {},
    warnings && notice("warn", warnings.map((warning) => h("p", {}, warning))),
    results.length === 0 ? empty(none) : dataTable(results, [
      { title: "Rule", cell: (rule) => [h("span", { class: "name" }, rule.text), brokenRows(rule)] },
      { title: "Broken by", number: true, cell: ({ violations }) => counted(violations, "row") },
      { title: "Of", number: true, cell: ({ rows, sampled }) => (sampled ? `a sample of ${count(rows)}` : count(rows)) },
      { title: "Checked at each read", cell: keeping },
    ]),
    hidden && results.some((rule) => rule.violations > 0) && h("p", { class: "muted" }, `The rows that break them are not shown: ${hidden}`));
}

/**
 * @param {Rule} rule
 * @returns {HTMLElement | undefined}
 */
function brokenRows({ kind, header = [], examples, violations }) {
  /** @type {{title: string, cell: (row: BrokenRow) => string | undefined}[]} */
  const columns = header.map((title, at) => ({ title, cell: ({ cells }) => cells[at] }));
  if (kind === "dependency") columns.push({ title: "Usually", cell: ({ usual }) => usual });
  return examples && h("details", {},
    h("summary", {}, examples.length < violations ? `${examples.length} of the rows that break it` : "The rows that break it"),
    dataTable(examples, [{ title: "Row", number: true, cell: ({ row }) => count(row) }, ...columns]));
}

/** @type {(rule: Rule) => HTMLElement} */
const keptBy = ({ kept }) => h("span", {}, kept && badge(`kept by ${kept.author}`, kept.problem ? "warn" : "good"), kept?.problem && ` but ${kept.problem}`);

/**
 * Says who kept a rule, beside a button that keeps or drops it.
 * @param {string} table
 * @param {Rule} rule
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function keeper(table, rule, signal) {
  const [button, state] = [h("button", { type: "button" }), h("span")];
  const show = () => {
    button.textContent = rule.kept ? "Drop" : "Keep";
    button.setAttribute("aria-label", `${button.textContent} the rule ${rule.text}`);
    state.replaceChildren(keptBy(rule));
  };
  button.addEventListener("click", async () => {
    try {
      /** @type {Rules} */
      const answer = await post(rule.kept ? "rules/drop" : "rules/keep", { table, kind: rule.kind, columns: rule.columns }, signal);
      rule.kept = answer.results.find((kept) => kept.text === rule.text)?.kept;
      show();
      if (answer.warnings) state.append(notice("warn", answer.warnings.join(" ")));
    } catch (error) {
      state.replaceChildren(failure(error));
    }
  });
  show();
  return h("div", { class: "row" }, button, state);
}
