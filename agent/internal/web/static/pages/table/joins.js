// What joins a table, and a reader's say on each join.
import { get, post } from "../../lib/api.js";
import { h, href } from "../../lib/dom.js";
import { TONES, columnPairs, decidedPairs, proviso } from "../../lib/joins.js";
import { badge, caveats, columnLink, counted, dataTable, empty, failure, fullColumn, fullName, later, notice, sourceOf, staleBadge } from "../../lib/ui.js";

const MAX_JOINS = 500;

/** @typedef {(action: "link" | "unlink", pairs: object[]) => Promise<void>} Decide */

/**
 * @param {any} table
 * @param {boolean} curates
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function joins(table, curates, signal) {
  const name = fullName(table);
  const outcome = h("div", { tabindex: -1, class: "outcome" });
  const list = h("div");
  /** @type {(route: string, body: object) => Promise<void>} */
  const write = async (route, body) => {
    if (outcome.ariaBusy === "true") return;
    outcome.ariaBusy = "true";
    try {
      const [decision] = (await post(route, body)).results;
      outcome.replaceChildren(report(decision, () => write("decisions/undo", { id: decision.id })));
      list.replaceChildren(await load());
    } catch (error) {
      outcome.replaceChildren(failure(error));
    }
    outcome.ariaBusy = "false";
    outcome.focus();
  };
  /** @type {Decide} */
  const decide = (action, pairs) => write(action, { pairs });
  const load = () => joinList(name, decide, curates, signal);
  list.append(later(load));
  return h("div", { class: "joins" }, outcome, list, linkForm(table, decide, curates));
}

/**
 * @param {any} decision
 * @param {() => void} undo
 * @returns {HTMLElement}
 */
function report({ state, action, from, to }, undo) {
  const join = `the join of ${from.table}:${from.column} to ${to.table}:${to.column}`;
  if (state === "undone") return notice("info", `Undid the decision on ${join}.`);
  if (state === "proposed") {
    return notice("info", `Proposed to ${action === "link" ? "confirm" : "remove"} ${join}. `, h("a", { href: href("review") }, "A curator will review it."));
  }
  return notice("info", `${action === "link" ? "Confirmed" : "Removed"} ${join}. `, h("button", { type: "button", class: "small", onclick: undo }, "Undo"));
}

/**
 * @param {string} name
 * @param {Decide} decide
 * @param {boolean} curates
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
async function joinList(name, decide, curates, signal) {
  const answer = await get("joins", { table: name, guesses: "true", limit: String(MAX_JOINS) }, signal);
  const { believed = [], guesses = [] } = Object.groupBy(answer.results, (hop) => (hop.basis === "guess" ? "guesses" : "believed"));
  return h("div", {},
    caveats(answer),
    believed.length > 0 ? joinTable(believed, decide, curates) : empty("No join is known."),
    guesses.length > 0 && h("details", {}, h("summary", {}, counted(guesses.length, "doubtful join")), joinTable(guesses, decide, curates)));
}

/**
 * @param {any[]} hops each leaves this table
 * @param {Decide} decide
 * @param {boolean} curates
 * @returns {HTMLElement}
 */
function joinTable(hops, decide, curates) {
  /** @type {(hop: any, action: "link" | "unlink", label: string) => HTMLElement} */
  const button = (hop, action, label) => {
    const spoken = `${label} the join of ${hop.from.column} to ${hop.to.table}:${hop.to.column}`;
    return h("button", { type: "button", class: "small", "aria-label": spoken, onclick: () => decide(action, decidedPairs(hop)) }, label);
  };
  return dataTable(hops, [
    { title: "Column", cell: (hop) => columnPairs(hop).map(({ from }) => h("div", { class: "name" }, from.column)) },
    { title: "Relation", cell: (hop) => h("span", { class: "muted" }, `${hop.reversed ? "← key for" : "→ refers to"} (${hop.cardinality})`) },
    { title: "Other column", cell: (hop) => [
      ...columnPairs(hop).map(({ to }) => h("div", {}, columnLink(to))),
      proviso(hop) && h("div", { class: "byline" }, proviso(hop)),
      hop.ignores_case && h("div", { class: "byline" }, "ignoring case and outer spaces"),
      hop.note?.text && h("div", { class: "prose byline" }, hop.note.text),
    ] },
    { title: "Source", cell: (hop) => sourceOf(hop.to) },
    { title: "Basis", cell: (hop) => [badge(hop.confirmed || hop.declared ? hop.basis : `${hop.basis} ${hop.weight_text}`, TONES[hop.basis]), staleBadge(hop)] },
    { title: "Rows matched", number: true, cell: (hop) => hop.match_text ?? "unknown" },
    { title: "Decide", number: true, cell: (hop) => [!hop.confirmed && button(hop, "link", curates ? "Confirm" : "Propose to confirm"), " ", button(hop, "unlink", curates ? "Remove" : "Propose to remove")] },
  ]);
}

/**
 * @param {any} table
 * @param {Decide} decide
 * @param {boolean} curates
 * @returns {HTMLElement}
 */
function linkForm(table, decide, curates) {
  const column = h("select", {}, table.columns.map((/** @type {string} */ name) => h("option", { value: name }, name)));
  const key = h("input", { name: "key", required: true, placeholder: "table:column", autocomplete: "off" });
  const [form, keyForm] = ["form", "key_form"].map((name) => h("input", { name, placeholder: "such as: drop 5, integer", autocomplete: "off" }));
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    decide("link", [{ from: fullColumn({ ...table, column: column.value }), to: key.value.trim(), from_form: form.value, to_form: keyForm.value }]);
  };
  return h("details", {}, h("summary", {}, curates ? "Add a join" : "Propose a join"),
    h("form", { class: "row link-form", onsubmit }, h("label", {}, "This column", column), h("label", {}, "refers to the key", key),
      h("label", {}, "Column's form (optional)", form), h("label", {}, "Key's form (optional)", keyForm), h("button", {}, curates ? "Link" : "Propose")));
}
