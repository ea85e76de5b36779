// Copies a stream of rows as a table: tab-separated text, and HTML.
import { ApiError } from "./api.js";
import { readRows } from "./rows.js";
import { count } from "./ui.js";

/** @typedef {import("./rows.js").Cell} Cell */
/** @typedef {{text: string, literal: boolean}} Field `literal` asks a spreadsheet to keep the spelling */

/** The most that is copied, since the page holds it all. */
const MAX_CELLS = 1_000_000, MAX_CHARACTERS = 50_000_000;
/** An integer with more digits than a spreadsheet keeps. */
const LONG_INTEGER = /^-?\d{16,}$/;
const TYPES = /** @type {const} */ (["text/plain", "text/html"]);

/** @type {(message: string) => ApiError} */
const refusal = (message) => new ApiError({ code: "refused", message: `Nothing was copied: ${message}` });

/**
 * Call it within the click: a browser lets a page copy only then, but waits for the content.
 * @param {Promise<Response>} response
 * @returns {Promise<import("./download.js").End>}
 */
export async function copyTable(response) {
  const table = response.then(readTable);
  const parts = TYPES.map((type) => /** @type {const} */ ([type, table.then((made) => new Blob([made[type]], { type }))]));
  for (const [, part] of parts) part.catch(() => {}); // the table's own failure is thrown below
  const written = navigator.clipboard?.write([new ClipboardItem(Object.fromEntries(parts))]).then(() => true, () => false);
  const made = await table;
  if (!(await written) && !copyByCommand(made)) throw refusal("the browser did not allow it. Download the result instead.");
  return made.end;
}

/**
 * The older way, which also works on a page without HTTPS.
 * @param {Record<typeof TYPES[number], string>} content
 * @returns {boolean}
 */
function copyByCommand(content) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.preventDefault();
    for (const type of TYPES) event.clipboardData?.setData(type, content[type]);
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

/**
 * @param {Response} response
 * @returns {Promise<{"text/plain": string, "text/html": string, end: import("./download.js").End}>}
 */
async function readTable(response) {
  let text = "", html = "", cells = 0, end;
  /** @type {boolean[]} */
  let dated = [];
  /** @type {(fields: Field[], tag: string) => void} */
  const add = (fields, tag) => {
    text += `${fields.map(plain).join("\t")}\n`;
    html += `<tr>${fields.map((field) => markup(field, tag)).join("")}</tr>`;
    cells += fields.length;
    if (cells > MAX_CELLS || text.length > MAX_CHARACTERS) throw refusal(`the result has over ${count(MAX_CELLS)} cells or ${count(MAX_CHARACTERS)} characters. Download it instead.`);
  };
  for await (const part of readRows(response)) {
    if ("columns" in part) {
      dated = part.columns.map(({ type }) => type === "date" || type === "timestamp");
      add(part.columns.map(({ name }) => fieldOf(name, false)), "th");
    } else if ("row" in part) {
      add(part.row.map((value, i) => fieldOf(value, dated[i])), "td");
    } else {
      end = part.end;
    }
  }
  if (end.error) throw refusal(end.error.message);
  if (end.truncated) throw refusal(["the result stops at a limit", ...(end.warnings ?? [])].join("; "));
  return { "text/plain": text, "text/html": `<meta charset="utf-8"><table>${html}</table>`, end };
}

/**
 * Spells a cell as CSV does, with an apostrophe before text that a spreadsheet would run.
 * @param {Cell} value
 * @param {boolean} dated whether its column holds dates
 * @returns {Field}
 */
function fieldOf(value, dated) {
  if (typeof value === "string") return { text: /^[\s\p{Cc}]*[=+\-@]/u.test(value) ? `'${value}` : value, literal: !dated };
  if (value === null || typeof value === "boolean") return { text: String(value ?? ""), literal: false };
  if ("number" in value) return value.number === "-Infinity" ? fieldOf(value.number, false) : { text: value.number, literal: LONG_INTEGER.test(value.number) };
  const bytes = atob("base64" in value ? value.base64 : value.text_base64);
  return { text: `\\x${[...bytes].map((byte) => byte.charCodeAt(0).toString(16).padStart(2, "0")).join("")}`, literal: true };
}

/** @type {(field: Field) => string} */
const plain = ({ text }) => (/["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** @type {(field: Field, tag: string) => string} */
const markup = ({ text, literal }, tag) => {
  const escaped = text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`).replace(/\r\n?|\n/g, '<br style="mso-data-placement:same-cell">');
  return `<${tag}${literal ? ` style='white-space:pre-wrap;mso-number-format:"\\@"'` : ""}>${escaped}</${tag}>`;
};
