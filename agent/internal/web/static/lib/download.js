// Buttons that save or copy all the rows of a route, however few a page shows.
import { ApiError, request } from "./api.js";
import { copyTable } from "./clipboard.js";
import { h } from "./dom.js";
import { caveats, counted, failure, notice } from "./ui.js";

/** @typedef {import("./ui.js").Answer & {rows: number, cached?: unknown[]}} End */

/** Without the mark before a CSV file, Excel does not take it for UTF-8. */
const FORMATS = [
  { label: "CSV", ending: "csv", type: "text/csv", mark: "\ufeff" },
  { label: "Excel", ending: "xlsx", type: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", mark: "" },
  { label: "Parquet", ending: "parquet", type: "application/vnd.apache.parquet", mark: "" },
];
/** How long the browser has to begin saving a file. */
const KEEP_FILE_MS = 60_000;

/**
 * Each button sends the request anew.
 * @param {string} route one that streams rows, such as "sql"
 * @param {object} body
 * @param {string} fileStem the file's name without its ending
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
export function downloadButtons(route, body, fileStem, signal) {
  const outcome = h("div", { "aria-live": "polite" });
  /** @type {AbortController | null} */
  let running = null;
  const cancel = h("button", { type: "button", class: "small", hidden: true, onclick: () => running?.abort() }, "Stop");

  /** @type {(label: string, name: string, job: (signal: AbortSignal) => Promise<{end: End, said: string}>) => HTMLElement} */
  const button = (label, name, job) => {
    const onclick = async () => {
      running?.abort();
      const mine = (running = new AbortController());
      cancel.hidden = false;
      outcome.replaceChildren(h("p", { class: "muted" }, "Getting every row…"));
      const content = await job(AbortSignal.any([signal, mine.signal])).then(
        ({ end, said }) => h("div", {}, caveats(end), h("p", { class: "muted" }, said, end.cached && " Some came from the cache.")),
        (error) => (mine.signal.aborted ? notice("warn", "Stopped. Nothing was saved or copied.") : failure(error)));
      mine.abort(); // closing the connection stops the statement
      if (mine !== running) return;
      outcome.replaceChildren(content);
      if (document.activeElement === cancel) made.focus();
      cancel.hidden = true;
    };
    const made = h("button", { type: "button", class: "small", "aria-label": name, onclick }, label);
    return made;
  };

  return h("div", { class: "downloads" },
    h("div", { class: "row", role: "group", "aria-label": "Take the whole result" },
      h("span", { class: "muted" }, "Download"),
      FORMATS.map((format) => button(format.label, `Download as ${format.label}`, (signal) => save(route, body, fileStem, format, signal))),
      button("Copy table", "Copy table", async (signal) => {
        const end = await copyTable(request(route, { body, signal }));
        return { end, said: `Copied ${counted(end.rows, "row")}.` };
      }),
      cancel),
    outcome);
}

/**
 * Hands a file to the browser once all of it has arrived.
 * @param {string} route
 * @param {object} body
 * @param {string} fileStem
 * @param {typeof FORMATS[number]} format
 * @param {AbortSignal} signal
 * @returns {Promise<{end: End, said: string}>}
 */
async function save(route, body, fileStem, { ending, type, mark }, signal) {
  const response = await request(route, { body, signal, accept: type });
  const content = await response.blob().catch(() => {
    throw new ApiError({ code: "unreachable", message: "The file did not arrive whole, so nothing was saved." });
  });
  /** @type {End} */
  const end = JSON.parse(decodeURIComponent(response.headers.get("Aurum-Result") ?? ""));
  const name = `${fileStem}${end.complete && !end.truncated ? "" : "-incomplete"}.${ending}`;
  const url = URL.createObjectURL(new Blob([mark, content], { type }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), KEEP_FILE_MS);
  return { end, said: `Downloaded ${counted(end.rows, "row")} as ${name}.` };
}
