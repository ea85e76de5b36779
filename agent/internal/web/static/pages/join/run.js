// Runs a route where its tables lie, and shows its count of rows and the first of them.
import { request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { downloadButtons } from "../../lib/download.js";
import { caveats, counted, failure, notice } from "../../lib/ui.js";
import { cell, grid, isNumber } from "../sql.js";

/** @typedef {import("../../lib/rows.js").Cell} Cell */
/** @typedef {{tables: string[], hops: number, route_id: string}} Route as POST /v1/join and /v1/join/rows take it */
/** @typedef {{rows: number, ran_on_text: string, columns: {name: string, type?: string}[], first_rows: Cell[][]}} Run */

/**
 * @param {Route} route
 * @param {string | undefined} expected what the page has said of its rows
 * @param {AbortSignal} signal ends when another route is chosen
 * @returns {HTMLElement}
 */
export function runRoute(route, expected, signal) {
  const outcome = h("div", { "aria-live": "polite" });
  /** @type {AbortController | null} */
  let running = null;
  const onclick = async () => {
    if (running) return running.abort();
    const mine = (running = new AbortController());
    button.textContent = "Stop";
    outcome.replaceChildren(h("p", { class: "muted" }, "Running…"));
    outcome.replaceChildren(await result(route, expected, AbortSignal.any([signal, mine.signal]))
      .catch((error) => (mine.signal.aborted ? notice("warn", "Stopped.") : failure(error))));
    running = null;
    button.textContent = "Run again";
  };
  const button = h("button", { type: "button", class: "primary", onclick }, "Run this route");
  return h("section", { class: "run" }, h("div", { class: "row heading" }, h("h2", {}, "Rows"), button), outcome);
}

/**
 * @param {Route} route
 * @param {string | undefined} expected
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
async function result(route, expected, signal) {
  const response = await request("join", { body: { ...route, run: true }, signal });
  const answer = JSON.parse(await response.text(), keepDigits);
  /** @type {Run} */
  const run = answer.results.find((/** @type {{run?: Run}} */ path) => path.run).run;
  const table = grid(run.columns, h("tbody", {}, run.first_rows.map((row) => h("tr", {}, row.map(cell)))));
  run.first_rows[0]?.forEach((value, i) => table.querySelectorAll("th")[i].classList.toggle("number", isNumber(value)));
  return h("div", {},
    caveats(answer),
    h("p", {},
      h("strong", {}, counted(run.rows, "row")), expected && ` (expected: ${expected})`, `. It ran on ${run.ran_on_text}.`,
      run.first_rows.length < run.rows && ` These are the first ${run.first_rows.length}.`),
    run.rows > 0 && [downloadButtons("join/rows", route, "join", signal), table]);
}

/**
 * Keeps the spelling of a number in a list, since a double would round a cell.
 * @this {unknown}
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepDigits(_key, value, context) {
  return typeof value === "number" && Array.isArray(this) ? { number: context?.source ?? String(value) } : value;
}
