// What the join and neighbourhood pages know about a hop.
import { h } from "./dom.js";
import { badge, fullColumn } from "./ui.js";

/** @typedef {{from: import("./ui.js").Column, to: import("./ui.js").Column, from_form?: string, to_form?: string}} Pair */
/**
 * @typedef {Pair & {kind: string, weight: number, declared: boolean, confirmed?: boolean, also?: Pair[],
 *   condition?: string, spelling?: string, reversed?: boolean, ignores_case?: boolean, via?: import("./ui.js").Table[],
 *   cardinality?: string, basis: string, weight_text: string, match_text?: string, note?: {text?: string, author: string}}} Hop
 */

/** The grounds on which a join is believed. */
export const TRUST = {
  declared: "A foreign key in the database",
  used: "People's queries make it, and the values bear it out",
  inferred: "Found from the columns' values and names",
  confirmed: "A curator vouches for it",
  guess: "Less likely than not",
};

/** @type {Record<string, "good" | "warn">} */
export const TONES = { declared: "good", confirmed: "good", used: "good", guess: "warn" };

/** @type {(hop: Hop) => Pair[]} */
export const columnPairs = (hop) => [hop, ...(hop.also ?? [])];

/**
 * A join as a decision names it, from the child to the key.
 * @type {(hop: Hop) => object[]}
 */
export const decidedPairs = (hop) => columnPairs(hop).map(({ from, to, from_form, to_form }) => (hop.reversed
  ? { from: fullColumn(to), to: fullColumn(from), from_form: to_form, to_form: from_form }
  : { from: fullColumn(from), to: fullColumn(to), from_form, to_form }));

/**
 * What a join needs beyond its columns being equal.
 * @type {(hop: Hop) => string | undefined}
 */
export const proviso = (hop) => (hop.condition ? `where ${hop.condition}` : hop.spelling && `with ${hop.spelling}`);

/**
 * Identifies a join, whichever way it is travelled.
 * @type {(hop: Hop) => string}
 */
export const hopKey = (hop) => JSON.stringify(columnPairs(hop).map(({ from, to }) => [fullColumn(from), fullColumn(to)].sort()).sort());

/** @type {Record<string, string>} */
const KINDS = { pkfk: "key", overlap: "overlap" };

/** @type {Record<string, string>} */
const CARDINALITIES = { "N:1": "many to one", "1:N": "one to many", "1:1": "one to one", "N:M": "many to many" };

/**
 * A hop's kind and figures, on one line.
 * @param {Hop} hop
 * @returns {HTMLElement}
 */
export function hopFacts(hop) {
  return h("div", { class: "row facts" },
    h("span", { title: TRUST[hop.basis] }, badge(`${hop.basis} ${KINDS[hop.kind] ?? hop.kind}`, TONES[hop.basis])),
    hop.cardinality && h("span", {}, CARDINALITIES[hop.cardinality]),
    hop.match_text && h("span", { title: "The share of the referring rows that find a match" }, `${hop.match_text} match`),
    hop.used && h("span", {}, `in ${hop.used} ${hop.used === 1 ? "query" : "queries"}`),
    hop.ignores_case && h("span", {}, "ignoring case and outer spaces"),
    proviso(hop) && h("span", {}, proviso(hop)),
    h("span", { title: "How sure this join is, from 0 to 1" }, `weight ${hop.weight_text}`));
}
