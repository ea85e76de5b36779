// The form that asks the owners of a route's tables for access.
import { get, post } from "./api.js";
import { h, href } from "./dom.js";
import { caveats, failure, fullColumn, fullName, later, notice, siteBadge } from "./ui.js";

/** @typedef {import("./ui.js").Column} Column */

/**
 * A button that opens the form, filled in with the columns that the route joins by.
 * @param {{tables: string[], hops: number, route: number}} route
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function askForAccess(route, signal) {
  const place = h("div", { class: "ask" });
  const open = () => place.replaceChildren(later(async () => {
    const plan = await post("access/request", { ...route, dry_run: true }, signal);
    const joining = /** @type {Column[]} */ (plan.results.flatMap((/** @type {{needs: Column[]}} */ request) => request.needs));
    const tables = await Promise.all([...new Set(joining.map(fullName))].map((table) => get("describe", { table }, signal)));
    return [caveats(plan), form(tables, new Set(joining.map(fullColumn)), place, () => close().focus(), signal)];
  }));
  const close = () => {
    const button = h("button", { type: "button", onclick: open }, "Ask the owners for access");
    place.replaceChildren(button);
    return button;
  };
  close();
  return place;
}

/**
 * @param {{table: import("./ui.js").Table, results: Column[]}[]} tables as they are described
 * @param {Set<string>} joining the full names of the columns to tick
 * @param {HTMLElement} place
 * @param {() => void} cancel
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function form(tables, joining, place, cancel, signal) {
  const reason = h("textarea", { name: "reason", rows: 2, required: true });
  const outcome = h("div");
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      const sent = await post("access/request", { needs: new FormData(element).getAll("need"), reason: reason.value }, signal);
      const owners = sent.results.map((/** @type {{owner: string}} */ request) => request.owner).join(" and ");
      const link = h("a", { href: href("review", { at: "access" }) }, "Review");
      place.replaceChildren(notice("info", `Asked ${owners}. The answers will show under `, link, "."));
      link.focus();
    } catch (error) {
      outcome.replaceChildren(failure(error));
    }
    element.ariaBusy = "false";
  };
  const element = h("form", { class: "card", onsubmit },
    h("h2", {}, "Ask the owners for access"),
    h("p", { class: "muted small" }, "The columns that join the tables are ticked. Add those that you need, and clear the tables that you can already read."),
    tables.map(({ table, results }) => h("fieldset", {},
      h("legend", {}, siteBadge(table.site), " ", h("span", { class: "name" }, `${table.source}/${table.table}`)),
      results.map((column) => h("label", { class: "name" },
        h("input", { type: "checkbox", name: "need", value: fullColumn(column), checked: joining.has(fullColumn(column)) }), column.column)))),
    h("label", {}, "What do you need them for?", reason),
    outcome,
    h("div", { class: "row" },
      h("button", { class: "primary" }, "Send"),
      h("button", { type: "button", onclick: cancel }, "Cancel"),
      h("span", { class: "muted small" }, "Each site gets a request for its own tables. Every site stores it, so keep secrets out.")));
  return element;
}
