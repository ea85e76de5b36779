// What this site shares, column by column. It keeps itself up to date, since the configuration can change under it.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { partLinks } from "../lib/parts.js";
import { badge, caveats, columnLink, count, counted, dataTable, empty, notice } from "../lib/ui.js";

/** @typedef {import("../lib/dom.js").Child} Child */

/** What leaves the site at each level. */
const LEVELS = {
  exact: "signatures, and on request a keyed hash of every value",
  signatures: "counts, rounded ranges and samples of keyed hashes",
  schema: "names and types",
  none: "nothing",
};

/** @type {(params: URLSearchParams, signal: AbortSignal) => Promise<Child>} */
export async function disclosure(params, signal) {
  const load = () => get("disclosure/columns", { offset: params.get("disclosure") ?? "0" }, signal);
  const place = h("div");
  const { trouble } = follow(await load(), load, (answer) => place.replaceChildren(drawn(answer, params)), signal);
  return [trouble, place];
}

/** @type {(answer: any) => string} */
function searchable({ value_search: allowed, levels }) {
  const open = (levels.signatures ?? 0) + (levels.exact ?? 0);
  if (!allowed || open === 0) return "Other sites may search none of its values.";
  return `Other sites may search the values of the ${counted(open, "column")} with signatures, and of no other.`;
}

/** @type {(answer: any, params: URLSearchParams) => HTMLElement} */
const drawn = (answer, params) => h("div", {},
  caveats({ ...answer, truncated: false }), // the links below lead to the rest
  !answer.federated && notice("info", "This site is in no federation, so nothing leaves it. This is what would."),
  h("ul", {},
    Object.entries(LEVELS).filter(([level]) => answer.levels[level] > 0).map(([level, leaves]) =>
      h("li", {}, `${counted(answer.levels[level], "column")} at the level `, h("strong", {}, level), `: ${leaves}.`)),
    h("li", {}, searchable(answer)),
    answer.guessable > 0 && h("li", {}, `A member could find values of ${counted(answer.guessable, "column")} by guessing.`),
    h("li", {}, h("code", {}, "aurumctl disclosure --format json"), " gives every figure that leaves.")),
  answer.total === 0 ? empty("This site has no columns yet.") : dataTable(/** @type {any[]} */ (answer.results), [
    { title: "Column", cell: (column) => [
      column.shared_as ? columnLink({ ...column, column: column.shared_as }) : `${column.table}:${column.column}`,
      column.shared_as && column.shared_as !== column.column ? h("span", { class: "muted" }, ` for ${column.column}`) : null] },
    { title: "Source", cell: (column) => column.source },
    { title: "Level", cell: (column) => badge(column.share) },
    { title: "Because", cell: (column) => column.reason },
    { title: "Hashes", number: true, cell: (column) => count(column.hashes + column.term_hashes + (column.exact_hashes ?? 0)) },
    { title: "Guessable", cell: (column) => (column.guessable ? [badge("yes", "warn"), ` ${(column.guessable_why ?? []).join("; ")}`] : "no") },
  ]),
  partLinks(answer, "federation", params, "disclosure"));
