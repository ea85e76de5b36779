// Shows and edits notes.
import { get, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { failure, notice, ownerLink, tagLink } from "../../lib/ui.js";

/** @typedef {{text?: string, owner?: string, tags?: string[], metadata?: Record<string, string>, author: string, time: string, version?: string}} Note */

/** @type {(time: string) => HTMLElement} */
export const day = (time) => h("time", { datetime: time, title: time }, time.slice(0, "2000-01-01".length));

/**
 * @param {Note} note
 * @param {...import("../../lib/dom.js").Leaf} origin where it was written, if not here
 * @returns {HTMLElement}
 */
export function noteView(note, ...origin) {
  return h("div", { class: origin.length > 0 ? "note inherited" : "note" },
    note.text && h("div", { class: "prose" }, note.text),
    h("div", { class: "row byline" },
      note.owner && h("span", {}, "Owner ", h("strong", {}, ownerLink(note.owner))),
      note.tags && h("span", {}, note.tags.map(tagLink)),
      Object.entries(note.metadata ?? {}).map(([key, value]) => h("span", {}, `${key} `, h("strong", {}, value))),
      origin.length > 0 && h("span", {}, ...origin),
      h("span", {}, `Noted by ${note.author}, `, day(note.time))));
}

/**
 * A note, with a button that edits it for a curator.
 * @param {{note?: Note}} holder keeps the note as it changes
 * @param {string} target the full name of what it is on
 * @param {string} label that thing's short name
 * @param {boolean} curates
 * @param {string} [absent] said when there is no note
 * @returns {HTMLElement}
 */
export function editableNote(holder, target, label, curates, absent) {
  const place = h("div", { class: "editable" });
  const show = () => {
    const action = holder.note ? "Edit note" : "Add note";
    const button = h("button", { type: "button", class: "small edit", "aria-label": `${action} on ${label}`, hidden: !curates, onclick: edit }, action);
    const earlier = h("button", { type: "button", class: "small edit", "aria-label": `History of the note on ${label}`, hidden: !holder.note }, "History");
    earlier.onclick = async () => earlier.replaceWith(await get("notes", { target, history: "true" }).then(historyView, failure));
    place.replaceChildren(holder.note ? noteView(holder.note) : h("span", { class: "muted" }, absent), button, earlier);
    return button;
  };
  const edit = () => {
    const form = noteForm(target, holder.note, (note, proposal) => {
      holder.note = note;
      show().focus();
      if (proposal) place.append(notice("info", `Your change is a proposal, and has no effect until ${proposal.awaits.join(" and ")} accepts it under Review.`));
    });
    place.replaceChildren(form);
    form.querySelector("textarea")?.focus();
  };
  show();
  return place;
}

/** @type {(answer: {history?: (Note & {removed?: boolean, removed_text?: boolean, removed_owner?: boolean, untag?: string[]})[]}) => HTMLElement} */
const historyView = ({ history = [] }) => h("div", { class: "note-history", "aria-label": "Changes, newest first" }, history.map((change) => {
  const removed = [change.removed && "the note", change.removed_text && "the text", change.removed_owner && "the owner", ...(change.untag ?? [])].filter(Boolean);
  return noteView(change, removed.length > 0 ? `Removed ${removed.join(", ")}` : "Changed");
}));

/**
 * @param {string} target
 * @param {Note | undefined} note
 * @param {(note: Note | undefined, proposal?: {awaits: string[]}) => void} close is given the note as it then stands
 * @returns {HTMLElement}
 */
function noteForm(target, note, close) {
  const text = h("textarea", { name: "text", rows: 3 }, note?.text);
  const owner = h("input", { name: "owner", value: note?.owner });
  const tags = h("input", { name: "tags", value: note?.tags?.join(", ") });
  const outcome = h("div");
  // Only what was changed is sent, so that someone else's change to another part survives.
  const changed = (/** @type {HTMLInputElement | HTMLTextAreaElement} */ field) => (field.value === field.defaultValue ? undefined : field.value.trim());
  // The draft stays in the form. Once the other note has been shown, a save replaces it.
  const showTheirs = async () => {
    note = (await get("notes", { target })).results.find((found) => !found.inherited_from);
    if (note) outcome.append(noteView(note, "Saved meanwhile"));
    outcome.append(h("p", { class: "byline" }, "Your draft is above. Save again to replace theirs, or cancel to keep theirs."));
  };
  const had = note?.tags ?? [];
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if ([text, owner, tags].every((field) => changed(field) === undefined)) return close(note);
    const wanted = changed(tags)?.split(",").map((tag) => tag.trim()).filter(Boolean) ?? had;
    const change = { text: changed(text), owner: changed(owner), tags: wanted.filter((tag) => !had.includes(tag)), untag: had.filter((tag) => !wanted.includes(tag)) };
    form.ariaBusy = "true";
    try {
      const saved = await post("notes/change", { target, version: note?.version ?? "", ...change });
      close(saved.results[0], saved.proposal);
    } catch (error) {
      outcome.replaceChildren(failure(error));
      if (error.code === "conflict") await showTheirs().catch(() => {}); // the next save then meets the conflict again
    }
    form.ariaBusy = "false";
  };
  const form = h("form", { class: "note-form", onsubmit, onkeydown: (event) => event.key === "Escape" && close(note) },
    h("label", {}, "Note", text),
    h("div", { class: "row" }, h("label", {}, "Owner", owner), h("label", {}, "Tags, with commas between", tags)),
    outcome,
    h("div", { class: "row" },
      h("button", { class: "primary" }, "Save"),
      h("button", { type: "button", onclick: () => close(note) }, "Cancel"),
      h("span", { class: "byline" }, "Every site sees notes.")));
  return form;
}
