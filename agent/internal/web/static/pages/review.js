// What waits for a curator: requests for access, proposals and doubtful joins; and past decisions. It keeps itself up to date.
import { get, post } from "../lib/api.js";
import { h, href } from "../lib/dom.js";
import { follow } from "../lib/follow.js";
import { TONES, columnPairs, decidedPairs } from "../lib/joins.js";
import { partLinks, returnTo } from "../lib/parts.js";
import { badge, caveats, columnLink, count, empty, failure, notice, siteBadge, tableLink } from "../lib/ui.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/** @typedef {{from: import("../lib/ui.js").Column, to: import("../lib/ui.js").Column}} Pair */
/** @typedef {Pair & {also?: Pair[]}} Join */
/** @typedef {(label: string, name: string, route: string, body: () => object, done: string) => HTMLElement} Action */
/** @typedef {{action: Action, offline: string[]}} View */

/** @type {Record<string, "good" | "bad" | undefined>} */
const STATE_TONES = { active: "good", rejected: "bad", approved: "good", declined: "bad" };
/** @type {Record<string, string>} */
const REVIEWED = { accept: "accepted", reject: "rejected", undo: "undone", link: "also", unlink: "also", note: "also" };
/** @type {Record<string, string>} */
const ASKS = { link: "Confirm this join", unlink: "Remove this join", note: "Change this note" };
/** A list that has just moved under the pointer takes no click for this long. */
const SETTLE_MS = 500;

/** @type {import("../main.js").Page} */
export async function render(params, signal) {
  const load = async () => {
    const [queue, access, { results: members }] = await Promise.all([
      get("review", { proposals: params.get("proposals") ?? "0", decisions: params.get("decisions") ?? "0" }, signal),
      get("access", { offset: params.get("access") ?? "0" }, signal), get("members", {}, signal)]);
    return { queue, access, quorum: members.some((member) => member.leader), offline: members.filter((member) => !member.alive).map((member) => member.site) };
  };
  const [caller, first] = await Promise.all([get("caller", {}, signal), load()]);
  const lists = h("div");
  const outcome = h("div", { class: "verdict", "aria-live": "polite" });
  let movedAt = -Infinity;

  /** @type {(quorum: boolean) => Action} */
  const actions = (quorum) => (label, name, route, body, done) => {
    const button = h("button", { type: "button", "aria-label": `${label}: ${name}`, "data-route": route, disabled: !quorum }, label);
    button.addEventListener("click", async (event) => {
      if (lists.ariaBusy === "true" || event.detail > 1) return; // a double click's second half would land on the next item
      if (event.detail > 0 && event.timeStamp - movedAt < SETTLE_MS) return outcome.replaceChildren(notice("warn", "The list has just changed, so nothing was done."));
      lists.ariaBusy = "true";
      const item = /** @type {HTMLElement} */ (button.closest("li"));
      const place = placeOf(item);
      try {
        const awaits = (await post(route, body(), signal)).results[0]?.awaits;
        outcome.replaceChildren(notice("info", `${done}: ${name}`, awaits && `. It waits for ${awaits.join(" and ")}.`));
        for (const input of itemWith(item.dataset.key)?.querySelectorAll("input") ?? []) input.value = "";
        await refresh();
        focusOn(place);
      } catch (error) {
        outcome.replaceChildren(failure(error));
      }
      lists.ariaBusy = "false";
    });
    return button;
  };

  const itemWith = (key) => [...lists.querySelectorAll("li")].find((item) => item.dataset.key === key);
  const placeOf = (item) => ({ name: item.closest("section").id, index: [...item.parentElement.children].indexOf(item) });
  // The focus goes to the item that takes another's place, and not to its button, so a key held down decides nothing more.
  const focusOn = ({ name, index }) => {
    const items = lists.querySelectorAll(`#${name} li`);
    (items[Math.min(index, items.length - 1)] ?? lists.querySelector(`#${name}`)).focus();
  };

  const sections = ({ queue, access, quorum, offline }) => {
    const view = { action: actions(quorum), offline };
    return h("div", {},
      !quorum && notice("error", h("strong", {}, "There is no quorum. "), "Nothing can be proposed, decided or answered until more sites are back, and this page may be behind. ",
        h("a", { href: href("federation") }, "See the members.")),
      caveats(queue),
      access.total > 0 && list("access", "Requests for access", access.total, access.results.map((item) => request(item, view)), "", partLinks(access, "review", params, "access")),
      list("proposals", "Proposals", queue.proposals.total, queue.proposals.results.map((item) => decision(item, view)),
        "No proposal is waiting. A reader's decision on a join waits here for a curator, and another site's word on an owned source for its owner.",
        partLinks(queue.proposals, "review", params, "proposals")),
      list("doubtful", "Most doubtful joins", 0, queue.doubtful.map((hop) => doubtful(hop, view)), "No inferred join is left to review.", null),
      list("decisions", "Past decisions", queue.decisions.total, queue.decisions.results.map((item) => decision(item, view)),
        "Nothing has been decided yet.", partLinks(queue.decisions, "review", params, "decisions")));
  };

  // What is being typed, and the focus, stay with their item.
  const draw = (state) => {
    const typed = new Map([...lists.querySelectorAll("input")].map((input) => [input.name, input.value]));
    const focused = lists.contains(document.activeElement) ? document.activeElement : null;
    const item = focused?.closest("li");
    const [place, section] = [item && placeOf(item), focused?.closest("section")?.id];
    const control = item ? [...item.querySelectorAll("a, input, button")].indexOf(focused) : -1;
    const hovered = lists.querySelector("li:hover")?.dataset.key;
    const top = itemWith(hovered)?.getBoundingClientRect().top;
    lists.replaceChildren(sections(state));
    if (lists.ariaBusy !== "true" && itemWith(hovered)?.getBoundingClientRect().top !== top) movedAt = performance.now();
    for (const input of lists.querySelectorAll("input")) input.value = typed.get(input.name) ?? "";
    const same = item && itemWith(item.dataset.key);
    const again = same?.querySelectorAll("a, input, button")[control] ?? same;
    if (again) again.focus({ preventScroll: true });
    else if (place) focusOn(place);
    else if (section) lists.querySelector(`#${section}`)?.focus({ preventScroll: true });
    if (again instanceof HTMLInputElement && focused instanceof HTMLInputElement) again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  };

  const { trouble, refresh } = follow(first, load, draw, signal);
  for (const part of lists.querySelectorAll("section")) if (part.id === params.get("at")) returnTo(part);
  return {
    title: "Review",
    content: h("div", {},
      h("h1", {}, "Review"),
      h("p", { class: "muted" }, caller.role === "reader" ? `As a reader, ${caller.name}, you can propose. A curator decides.`
        : "Your decisions hold at every site. Where another site curates a source, you propose and it decides."),
      trouble, lists, outcome),
  };
}

/** @type {(id: string, title: string, total: number, items: HTMLElement[], ifEmpty: string, links: Child) => HTMLElement} */
const list = (id, title, total, items, ifEmpty, links) => h("section", { id, tabindex: -1 },
  h("h2", {}, title, " ", total > 0 && badge(count(total))),
  items.length > 0 ? h("ul", { class: "queue" }, items) : empty(ifEmpty), links);

/** @type {(key: string, lines: Child[], actions: Child[]) => HTMLElement} */
const entry = (key, lines, actions) => h("li", { tabindex: -1, "data-key": key }, h("div", { class: "lines" }, ...lines), h("div", { class: "row" }, ...actions));

/** A source, a schema, a table or a column. */
const placeLink = (place, { offline }) => h("span", {}, siteBadge(place.site), " ",
  place.column ? columnLink(place) : place.table && !isSchema(place) ? tableLink(place) : h("span", { class: "name" }, placeName(place)),
  offline.includes(place.site) && [" ", badge("site offline", "warn")]);

const isSchema = ({ table }) => /[./#]$/.test(table);
const placeName = ({ source, table, column }) => (table ? [table, column].filter(Boolean).join(":") : source);
const joinName = ({ from, to }) => [from, to].filter(Boolean).map(placeName).join(" → ");
const ends = (join, view) => columnPairs(join).map(({ from, to }) => h("p", {}, placeLink(from, view), to && [" → ", placeLink(to, view)]));

/**
 * @param {any} hop
 * @param {View} view
 * @returns {HTMLElement}
 */
function doubtful(hop, view) {
  const pairs = decidedPairs(hop);
  const reason = h("input", { name: JSON.stringify(pairs), "aria-label": "Reason", placeholder: "Reason (optional)", autocomplete: "off" });
  const body = () => ({ pairs, reason: reason.value.trim() });
  return entry(reason.name,
    [ends(hop, view), h("p", { class: "reason" }, badge(`${hop.basis} ${hop.weight_text}`, TONES[hop.basis]), ` ${hop.cardinality} · ${hop.evidence}`)],
    [reason,
      view.action(hop.decides ? "Confirm" : "Propose to confirm", joinName(hop), "link", body, hop.decides ? "Confirmed" : "Proposed to confirm"),
      view.action(hop.decides ? "Remove" : "Propose to remove", joinName(hop), "unlink", body, hop.decides ? "Removed" : "Proposed to remove")]);
}

/** @type {(act: {author: string, site: string, time: string}) => string} */
const by = (act) => `by ${act.author} at ${act.site}, ${new Date(act.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}`;

/**
 * @param {any} item a proposal or a decision
 * @param {View} view
 * @returns {HTMLElement}
 */
function decision(item, view) {
  const offer = (label, route, done) => item.may?.includes(label.toLowerCase()) && view.action(label, joinName(item), route, () => ({ id: item.id }), done);
  return entry(`${item.id} ${item.state} ${item.may}`,
    [ends(item, view),
      h("p", { class: "reason" },
        badge(item.note && item.state === "active" ? "accepted" : item.state, STATE_TONES[item.state]),
        item.awaits && badge(`waits for ${item.awaits.join(" and ")}`), item.dormant && badge(item.note ? "its subject is missing" : "a column is missing", "warn"), " ",
        h("strong", {}, ASKS[item.action]), ` ${by(item)}`,
        (item.reviews ?? []).map((/** @type {any} */ review) => `; ${REVIEWED[review.action]} ${by(review)}`)),
      item.note && h("div", { class: "sides" },
        item.note.proposed ? [side("Present", item.note.present), side("Proposed", item.note.proposed)] : side("The change", item.note.change)),
      item.spelling && h("p", { class: "reason" }, `With ${item.spelling}`),
      item.reason && h("p", {}, h("q", {}, item.reason))],
    [offer("Accept", "proposals/accept", "Accepted"), offer("Reject", "proposals/reject", "Rejected"),
      offer("Undo", "decisions/undo", item.state === "rejected" ? "Opened again" : "Undone")]);
}

/** What a note, or a change of one, says. */
function side(title, note = {}) {
  const removed = [note.removed && "the note", note.removed_text && "the text", note.removed_owner && "the owner", ...(note.untag ?? [])].filter(Boolean);
  const facts = [note.owner && `Owner: ${note.owner}`, note.tags && `Tags: ${note.tags.join(", ")}`,
    ...Object.entries(note.metadata ?? {}).map(([key, value]) => `${key}: ${value}`), removed.length > 0 && `Removes ${removed.join(", ")}`].filter(Boolean);
  return h("div", {}, h("h3", {}, title), note.text && h("p", { class: "said" }, note.text), facts.map((fact) => h("p", { class: "reason" }, fact)),
    !note.text && facts.length === 0 && h("p", { class: "muted" }, "No note"));
}

/**
 * @param {any} item a request for access
 * @param {View} view
 * @returns {HTMLElement}
 */
function request(item, view) {
  const text = h("input", { name: item.id, "aria-label": "Answer", placeholder: "Answer (optional)", autocomplete: "off" });
  const offer = (label, state, done) =>
    item.state !== state && view.action(label, `the request of ${item.asked.author}`, "access/answer", () => ({ id: item.id, state, text: text.value }), done);
  const tables = [...Map.groupBy(item.needs, ({ source, table }) => JSON.stringify([source, table])).values()];
  return entry(`${item.id} ${item.state}`,
    [tables.map((needs) => h("p", {}, placeLink({ ...needs[0], column: "" }, view), " ",
      h("span", { class: "muted name" }, needs[0].column ? needs.map((need) => need.column).join(", ") : "all of it"))),
    h("p", { class: "reason" }, badge(item.state, STATE_TONES[item.state]), ` Asked ${by(item.asked)}`,
      item.state === "open" && !item.may_answer && `; waits for ${[item.owner, ...(item.contacts ?? [])].join(", ")}`),
    h("p", { class: "said" }, h("q", {}, item.reason)),
    item.answered && h("p", { class: "said" }, h("span", { class: "reason" }, `Answered ${by(item.answered)} `), item.answer && h("q", {}, item.answer)),
    item.next ? h("p", { class: "reason" }, item.next.split("`").map((part, i) => (i % 2 ? h("code", {}, part) : part)))
      : item.state === "approved" && h("p", { class: "reason" }, "This answer changes no permission: the owner grants the rows in a step of its own.")],
    item.may_answer ? [text, offer("Approve", "approved", "Approved"), offer("Decline", "declined", "Declined")] : []);
}
