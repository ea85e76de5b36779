// @ts-check
// What a reader gets for a name that is not in the catalog: its new name, or what is still known of it.
import { ApiError, get, post } from "../../lib/api.js";
import { h, href } from "../../lib/dom.js";
import { badge, caveats, counted, dataTable, empty, failure, fullName, later, notice, section, sourceOf, tableLink } from "../../lib/ui.js";
import { impact } from "./impact.js";
import { day, noteView } from "./notes.js";
import { history as pastEvents, lineage } from "./related.js";

/** @typedef {import("../../lib/ui.js").Table & {column?: string}} Place */
/** @typedef {import("./notes.js").Note & {on: Place}} PlacedNote */

/** @type {(place: Place) => string} */
const placeName = (place) => (place.column ? `${fullName(place)}:${place.column}` : fullName(place));

/**
 * The page for a name, or null if nothing has become of it.
 * @param {string} table
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 * @returns {Promise<{title: string, content: Node} | null>}
 */
export async function whereabouts(table, params, signal) {
  const column = params.get("column") ?? "";
  const found = await get("whereabouts", { table, column }, signal).catch((error) => {
    if (error instanceof ApiError && error.code === "name") return { state: "present" };
    throw error;
  });
  if (found.state === "present") return null;
  const name = fullName(found.place);
  if (found.state === "renamed") {
    const was = column && found.place.column && found.place.column !== column ? column : table;
    location.replace(href("table", { name, column: found.place.column ?? column, was }));
    return { title: found.place.table, content: empty("Renamed…") };
  }
  const gone = found.state === "gone";
  /** @type {PlacedNote[]} */
  const notes = found.notes;
  /** @type {(column: string | undefined) => HTMLElement | undefined} */
  const noteOn = (column) => notes.filter(({ on }) => on.column === column).map((note) => noteView(note))[0];
  const columns = [...new Set([...found.columns, ...notes.flatMap(({ on }) => on.column ?? [])])];
  const content = h("article", { class: "table-page" },
    h("header", {}, h("div", {}, sourceOf(found.place), h("h1", {}, h("span", { class: "name" }, found.place.table), gone ? badge("gone", "warn") : badge("view")))),
    caveats(found),
    gone ? notice("warn", "This table went on ", day(found.gone), ".", found.successor && [" Its likely successor is ", tableLink(found.successor), "."])
      : notice("info", "This view is known by its definition. Its rows are not read, so it has no figures or joins."),
    noteOn(undefined) && h("div", { class: "card about" }, noteOn(undefined)),
    columns.length > 0 && section(gone ? "Its last columns" : "Columns",
      dataTable(columns, [{ title: "Column", cell: (column) => h("span", { class: "name" }, column) }, { title: "Notes", cell: noteOn }])),
    (found.used || !gone) && section("Impact", impact(name, gone ? [] : found.columns, column, signal)),
    gone ? section("History", later(() => pastEvents(name, signal))) : section("Lineage", later(() => lineage(name, signal))));
  return { title: found.place.table, content };
}

/**
 * Offers a table the notes of what it, or one of its columns, seems to have replaced.
 * @param {string} table
 * @param {boolean} curates
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function strandedNotes(table, curates, signal) {
  const offers = h("div");
  /** @type {(stranded: {on: Place, successor: Place, notes: PlacedNote[]}) => HTMLElement} */
  const offer = ({ on, successor, notes }) => {
    const onclick = () => post("notes/move", { from: placeName(on), to: placeName(successor) })
      .then(() => dispatchEvent(new HashChangeEvent("hashchange")), (error) => offers.append(failure(error)));
    return notice("info",
      h("p", {}, h("strong", { class: "name" }, on.column ?? on.table), ` has gone, and left ${counted(notes.length, "note")}. `,
        h("strong", { class: "name" }, successor.column ?? successor.table), " seems to have taken its place."),
      noteView(notes[0]),
      curates && h("button", { type: "button", onclick }, "Move the notes here"));
  };
  // The page is whole without an offer, and its other parts report a failure.
  get("notes/stranded", { table }, signal).then((answer) => offers.append(...answer.results.map(offer)), () => {});
  return offers;
}
