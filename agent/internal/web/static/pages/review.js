// The curator's queue: proposals, doubtful joins, and past decisions.
import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { TONES, columnPairs, decidedPairs } from "../lib/joins.js";
import { partLinks, returnTo } from "../lib/parts.js";
import { badge, caveats, columnLink, count, empty, failure, notice, siteBadge } from "../lib/ui.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {{from: import("../lib/ui.js").Column, to: import("../lib/ui.js").Column}} Pair */
/** @typedef {Pair & {also?: Pair[]}} Join */
/** @typedef {(label: string, join: Join, route: string, body: () => object, done: string) => HTMLElement} Action */

/** @type {Record<string, "good" | "bad" | undefined>} */
const STATE_TONES = { active: "good", rejected: "bad" };
/** @type {Record<string, string>} */
const REVIEWED = { accept: "accepted", reject: "rejected", undo: "undone" };

/** @type {import("../main.js").Page} */
export async function render(params, signal) {
  const load = () => get("review", { proposals: params.get("proposals") ?? "0", decisions: params.get("decisions") ?? "0" }, signal);
  const [caller, first] = await Promise.all([get("caller", {}, signal), load()]);
  const curator = caller.role !== "reader";
  const lists = h("div");
  const outcome = h("div", { class: "verdict", "aria-live": "polite" });

  /** @type {Action} */
  const action = (label, join, route, body, done) => {
    const name = `${join.from.table}:${join.from.column} → ${join.to.table}:${join.to.column}`;
    const button = h("button", { type: "button", "aria-label": `${label}: ${name}`, "data-route": route }, label);
    button.addEventListener("click", async (event) => {
      if (lists.ariaBusy === "true" || event.detail > 1) return; // a double click's second half would land on the next item
      lists.ariaBusy = "true";
      const item = /** @type {HTMLElement} */ (button.closest("li"));
      try {
        await post(route, body(), signal);
        outcome.replaceChildren(notice("info", `${done}: ${name}`));
        redraw(await load(), item);
      } catch (error) {
        outcome.replaceChildren(failure(error));
      }
      lists.ariaBusy = "false";
    });
    return button;
  };

  /** @type {(queue: any) => void} */
  const draw = (queue) => lists.replaceChildren(h("div", {},
    caveats(queue),
    list("proposals", "Proposals", queue.proposals.total, queue.proposals.results.map((/** @type {any} */ item) => decision(item, curator && action)),
      "No proposal is waiting. A reader's decision on a join waits here for a curator.", partLinks(queue.proposals, "review", params, "proposals")),
    list("doubtful", "Most doubtful joins", 0, queue.doubtful.map((/** @type {any} */ hop) => doubtful(hop, curator, action)), "No inferred join is left to review.", null),
    list("decisions", "Past decisions", queue.decisions.total, queue.decisions.results.map((/** @type {any} */ item) => decision(item, curator && action)),
      "Nothing has been decided yet.", partLinks(queue.decisions, "review", params, "decisions"))));

  /**
   * The focus goes to the item that takes this one's place, and not to its button, so a key held down decides nothing more.
   * @param {any} queue
   * @param {HTMLElement} item
   */
  const redraw = (queue, item) => {
    const name = item.closest("section")?.id;
    const index = [...(item.parentElement?.children ?? [])].indexOf(item);
    const typed = new Map([...lists.querySelectorAll("input")].filter((input) => !item.contains(input)).map((input) => [input.name, input.value]));
    draw(queue);
    for (const input of lists.querySelectorAll("input")) input.value = typed.get(input.name) ?? "";
    const items = lists.querySelectorAll(`#${name} li`);
    /** @type {HTMLElement} */ (items[Math.min(index, items.length - 1)] ?? lists.querySelector(`#${name}`)).focus();
  };

  draw(first);
  for (const part of lists.querySelectorAll("section")) if (part.id === params.get("at")) returnTo(part);
  return {
    title: "Review",
    content: h("div", {},
      h("h1", {}, "Review"),
      h("p", { class: "muted" }, curator ? "Your decisions hold at every site, and each can be undone." : `As a reader, ${caller.name}, you can propose. A curator decides.`),
      lists, outcome),
  };
}

/** @type {(id: string, title: string, total: number, items: HTMLElement[], ifEmpty: string, links: Child) => HTMLElement} */
const list = (id, title, total, items, ifEmpty, links) => h("section", { id, tabindex: -1 },
  h("h2", {}, title, " ", total > 0 && badge(count(total))),
  items.length > 0 ? h("ul", { class: "queue" }, items) : empty(ifEmpty), links);

/** @type {(join: Join, about: Child[], actions: Child[]) => HTMLElement} */
const entry = (join, about, actions) => h("li", { tabindex: -1 },
  h("div", { class: "lines" },
    columnPairs(join).map(({ from, to }) => h("p", {}, siteBadge(from.site), " ", columnLink(from), " → ", siteBadge(to.site), " ", columnLink(to))),
    ...about),
  h("div", { class: "row" }, ...actions));

/**
 * @param {any} hop
 * @param {boolean} curator
 * @param {Action} action
 * @returns {HTMLElement}
 */
function doubtful(hop, curator, action) {
  const pairs = decidedPairs(hop);
  const reason = h("input", { name: JSON.stringify(pairs), "aria-label": "Reason", placeholder: "Reason (optional)", autocomplete: "off" });
  const body = () => ({ pairs, reason: reason.value.trim() });
  return entry(hop,
    [h("p", { class: "reason" }, badge(`${hop.basis} ${hop.weight_text}`, TONES[hop.basis]), ` ${hop.cardinality} · ${hop.evidence}`)],
    [reason,
      action(curator ? "Confirm" : "Propose to confirm", hop, "link", body, curator ? "Confirmed" : "Proposed to confirm"),
      action(curator ? "Remove" : "Propose to remove", hop, "unlink", body, curator ? "Removed" : "Proposed to remove")]);
}

/** @type {(act: {author: string, site: string, time: string}) => string} */
const by = (act) => `by ${act.author} at ${act.site}, ${new Date(act.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}`;

/**
 * @param {any} item a proposal or a decision
 * @param {Action | false} action false for a reader
 * @returns {HTMLElement}
 */
function decision(item, action) {
  const body = () => ({ id: item.id });
  const open = item.state === "proposed";
  return entry(item,
    [h("p", { class: "reason" },
      badge(item.state, STATE_TONES[item.state]), item.dormant && badge("a column is missing", "warn"), " ",
      h("strong", {}, item.action === "link" ? "Confirm this join" : "Remove this join"), ` ${by(item)}`,
      (item.reviews ?? []).map((/** @type {any} */ review) => `; ${REVIEWED[review.action]} ${by(review)}`)),
    item.spelling && h("p", { class: "reason" }, `With ${item.spelling}`),
    item.reason && h("p", {}, h("q", {}, item.reason))],
    !action || item.state === "undone" ? []
      : open ? [action("Accept", item, "proposals/accept", body, "Accepted"), action("Reject", item, "proposals/reject", body, "Rejected")]
        : [action("Undo", item, "decisions/undo", body, item.state === "rejected" ? "Opened again" : "Undone")]);
}
