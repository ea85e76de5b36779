// Reads the row stream of POST /v1/sql as it arrives.
import { ApiError } from "./api.js";

/** @typedef {null | boolean | string | {number: string} | {base64: string} | {text_base64: string}} Cell */
/** @typedef {{columns: {name: string, type?: string}[]} | {row: Cell[]} | {end: any}} Part */

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * Yields the columns, each row, and the fields of the last line. A number keeps its spelling, since a double would round it.
 * @param {Response} response
 * @returns {AsyncGenerator<Part>}
 */
export async function* readRows(response) {
  for await (const line of lines(response)) {
    if (line.startsWith("{")) {
      yield { columns: JSON.parse(`${line}]}`).columns };
    } else if (line.startsWith("[")) {
      yield { row: JSON.parse(line.replace(/,$/, "").replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `{"number":"${token}"}`))) };
    } else {
      yield { end: JSON.parse(`{${line.slice("],".length)}`) };
      return;
    }
  }
  throw new ApiError({ code: "unreachable", message: "The connection to the agent broke." });
}

/**
 * The whole lines that arrive before the body ends or breaks.
 * @param {Response} response
 * @returns {AsyncGenerator<string>}
 */
async function* lines(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let begun = "";
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    const pieces = value.split("\n");
    pieces[0] = begun + pieces[0];
    begun = pieces.pop() ?? "";
    yield* pieces;
  }
}
