// A table's neighbourhood, which grows as the reader expands its tables.
import { ApiError, get } from "../lib/api.js";
import { Diagram } from "../lib/diagram.js";
import { h, href } from "../lib/dom.js";
import { columnPairs, hopFacts, hopKey } from "../lib/joins.js";
import { tablePicker } from "../lib/picker.js";
import { caveats, columnLink, count, dataTable, empty, failure, fullName, notice, sourceOf, staleBadge, tableLink } from "../lib/ui.js";

/** @typedef {import("../lib/ui.js").Table} Table */
/** @typedef {import("../lib/joins.js").Hop} Hop */
/** @typedef {{table: Table, hops: Hop[], answer: import("../lib/ui.js").Answer}} Neighbourhood */
/** @typedef {{table: Table, side: number, branches: Branch[]}} Branch */

/** Of one table: the joins that are fetched and listed, and the neighbours that are drawn. */
const MAX_LISTED = 200;
const MAX_DRAWN = 12;
const MAX_EXPANDED = 20;

/**
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function render(params, signal) {
  const name = params.get("name") ?? "";
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = href("around", { name: String(new FormData(form).get("name")) });
  };
  const form = h("form", { class: "question", onsubmit },
    tablePicker({ label: "Table", name: "name", value: name, autofocus: !name }),
    h("button", { class: "primary" }, "Explore"));
  const page = (/** @type {string} */ title, /** @type {Node} */ body) =>
    ({ title, content: h("div", { class: "around" }, h("h1", {}, title), form, body) });
  if (!name) return page("Around a table", empty("Pick a table to see what joins it."));

  const centre = await neighbourhood(name, signal).catch(unlessUnknown);
  if (centre instanceof ApiError) return page("Around a table", failure(centre));
  const title = `Around ${centre.table.table}`;
  if (centre.hops.length === 0) {
    if (!centre.answer.complete) return page(title, h("div", {}, caveats(centre.answer), empty("No join was found in the part of the graph that could be read.")));
    return page(title, h("div", {}, caveats(centre.answer), h("div", { class: "card no-path" },
      h("h2", {}, "No key joins this table to any"),
      h("p", {}, "The page of ", tableLink(centre.table), " shows what resembles it. If you know of a join, record it with ", h("code", {}, "aurumctl link"), "."))));
  }
  const opened = await Promise.all(params.getAll("open").slice(0, MAX_EXPANDED).map((other) => neighbourhood(other, signal).catch(unlessUnknown)));
  const found = opened.flatMap((one) => (one instanceof ApiError ? [] : [one]));
  return page(title, h("div", {},
    opened.map((one) => one instanceof ApiError && notice("warn", one.message)),
    explorer(centre, found, params.get("list") ?? "", signal)));
}

/**
 * Lets the page show a wrong name beside its form.
 * @param {unknown} error
 * @returns {ApiError}
 */
function unlessUnknown(error) {
  if (error instanceof ApiError && error.code === "name") return error;
  throw error;
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Neighbourhood>}
 */
async function neighbourhood(name, signal) {
  const answer = await get("joins", { table: name, limit: String(MAX_LISTED) }, signal);
  return { table: answer.table, hops: answer.results.map((/** @type {any} */ hop) => ({ ...hop, to: { ...hop.to, stale: hop.stale } })), answer };
}

/**
 * @param {Neighbourhood} centre
 * @param {Neighbourhood[]} opened
 * @param {string} listed the full name of the table whose joins are listed
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function explorer(centre, opened, listed, signal) {
  const root = fullName(centre.table);
  const expanded = new Map([centre, ...opened].map((one) => [fullName(one.table), one]));
  const [messages, list] = [h("div"), h("section")];
  const diagram = new Diagram({ label: `The tables around ${centre.table.table}, which are also listed below`, signal, onTable: expand });

  /** @param {string} name */
  async function expand(name) {
    if (!expanded.has(name) && expanded.size > MAX_EXPANDED) {
      messages.replaceChildren(notice("warn", `${MAX_EXPANDED} tables are expanded. Collapse one, or start from another.`));
      messages.scrollIntoView({ block: "nearest" });
      return;
    }
    list.ariaBusy = "true";
    try {
      if (!expanded.has(name)) expanded.set(name, await neighbourhood(name, signal));
      listed = name;
      update();
    } catch (error) {
      messages.replaceChildren(failure(error));
    }
    list.ariaBusy = "false";
  }

  /** @param {string} name */
  function collapse(name) {
    expanded.delete(name);
    update();
  }

  function update() {
    if (signal.aborted) return;
    const hadFocus = list.contains(document.activeElement);
    show();
    if (hadFocus) list.querySelector("h2")?.focus({ preventScroll: true });
    const state = [["name", root], ...[...expanded.keys()].slice(1).map((name) => ["open", name]), ...(listed === root ? [] : [["list", listed]])];
    history.replaceState(history.state, "", `${href("around")}?${new URLSearchParams(state)}`);
  }

  function show() {
    const scene = arrange(centre, expanded);
    const drawn = new Set(scene.boxes.map((box) => fullName(box.table)));
    for (const name of expanded.keys()) if (!drawn.has(name)) expanded.delete(name);
    const { table, hops, answer } = expanded.get(listed) ?? centre;
    listed = fullName(table);
    diagram.draw(scene);
    diagram.highlight({ tables: [listed], joins: hops.map(hopKey) });
    messages.replaceChildren(caveats(...[...expanded.values()].map((one) => one.answer)) ?? "");
    const undrawn = hops.filter((hop) => !drawn.has(fullName(hop.to))).length;
    list.replaceChildren(h("div", {},
      expanded.size > 1 && h("div", { class: "row expanded", role: "group", "aria-label": "Expanded tables" },
        [...expanded].map(([name, one]) =>
          h("button", { type: "button", title: name, "aria-pressed": String(name === listed), onclick: () => expand(name) }, one.table.table))),
      h("div", { class: "row heading" },
        h("h2", { tabindex: -1, class: "name" }, `Joins of ${table.table}`), sourceOf(table), staleBadge(table),
        h("span", { class: "row actions" },
          h("a", { class: "button", href: href("table", { name: listed }) }, "Open its page"),
          listed !== root && [
            h("a", { class: "button", href: href("join", { from: root, to: listed }) }, `Join from ${centre.table.table}`),
            h("a", { class: "button", href: href("around", { name: listed }) }, "Start from here"),
            h("button", { type: "button", onclick: () => collapse(listed) }, "Collapse"),
          ])),
      undrawn > 0 && h("p", { class: "muted" },
        `The diagram leaves out ${count(undrawn)} of ${answer.truncated ? "the first" : "these"} ${count(hops.length)} joins. Expand a table to add it.`),
      dataTable(hops, [
        { title: "Table", cell: (hop) => tableLink(hop.to) },
        { title: "Source", cell: (hop) => sourceOf(hop.to) },
        { title: "On", cell: (hop) => columnPairs(hop).map(({ from, to }) => h("div", {}, from.column, " = ", columnLink({ ...to, stale: false }))) },
        { title: "Evidence", cell: hopFacts },
        { title: "Its joins", cell: ({ to }) => {
          const action = expanded.has(fullName(to)) ? "List" : "Expand";
          return h("button", { type: "button", "aria-label": `${action} ${to.table}`, onclick: () => expand(fullName(to)) }, action);
        } },
      ])));
  }

  show();
  return h("div", {}, messages, diagram.element, h("p", { class: "muted small" }, "Click a table to expand it."), list);
}

/**
 * Places tables as a tree that grows both ways: what refers to the centre on the left, what it refers to on the right.
 * @param {Neighbourhood} centre
 * @param {Map<string, Neighbourhood>} expanded
 * @returns {import("../lib/diagram.js").Scene}
 */
function arrange(centre, expanded) {
  /** @type {Branch} */
  const root = { table: centre.table, side: 0, branches: [] };
  const placed = new Map([[fullName(root.table), root]]);
  const ofRoot = (/** @type {number} */ side) => root.branches.filter((branch) => branch.side === side);
  for (const [name, parent] of placed) { // also visits what the loop adds
    for (const { to, cardinality } of expanded.get(name)?.hops ?? []) {
      if (placed.has(fullName(to)) || (parent.branches.length >= MAX_DRAWN && !expanded.has(fullName(to)))) continue;
      const emptier = ofRoot(-1).length < ofRoot(1).length ? -1 : 1;
      const preferred = cardinality === "N:1" ? 1 : cardinality === "1:N" ? -1 : emptier;
      const branch = { table: to, side: parent.side || (ofRoot(preferred).length < MAX_DRAWN / 2 ? preferred : emptier), branches: [] };
      parent.branches.push(branch);
      placed.set(fullName(to), branch);
    }
  }

  /** @type {(branch: Branch, depth: number) => import("../lib/diagram.js").Box[]} */
  const boxesOf = ({ table, side, branches }, depth) => {
    const { hops = [], answer } = expanded.get(fullName(table)) ?? {};
    const more = new Set(hops.map((hop) => fullName(hop.to)).filter((name) => !placed.has(name))).size;
    const remark = [table.stale && "stale", more > 0 && `${count(more)}${answer?.truncated ? "+" : ""} more`].filter(Boolean).join(" · ");
    return [{ table, column: depth * side, remark }, ...branches.flatMap((branch) => boxesOf(branch, depth + 1))];
  };
  const hops = [...expanded.values()].flatMap((one) => one.hops);
  return { boxes: boxesOf(root, 0), hops: hops.filter((hop) => placed.has(fullName(hop.from)) && placed.has(fullName(hop.to))) };
}
