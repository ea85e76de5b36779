// Finds the names that fit what is being typed. It asks for a few tables at a time, and for the columns of tables that are named.
import { get } from "./api.js";
import { fullName } from "./ui.js";

/** @typedef {{label: string, hint: string, text: string}} Choice `text` is what is put in */
/** @typedef {{start: number, end: number, choices: Choice[]}} Offer the choices replace the text from start to end */
/** @typedef {(text: string, caret: number, signal: AbortSignal) => Promise<Offer>} Completer */

const MAX_CHOICES = 10;
/** How many of a statement's tables give their columns. */
const MAX_TABLES = 12;

/** Comments, strings, quoted names and words, each of which may be unfinished; or any other sign. */
const SQL_TOKEN = /--.*|\/\*[^]*?(?:\*\/|$)|'(?:[^']|'')*'?|"(?:[^"\n]|"")*"?|[\p{L}\p{N}_]+|\S/gu;
const SRQL_TOKEN = /#.*|"(?:[^"\\\n]|\\.)*"?|[\p{L}\p{N}_]+|\S/gu;
const NAME = /^["\p{L}_]/u;
const CLAUSE = /^(select|from|join|where|on|using|group|order|having|limit|window|union|except|intersect)$/i;
/** The keywords that SQLite does not take for a name, or takes for something else. */
const RESERVED = new Set(`add all alter and as autoincrement between case cast check collate commit constraint create cross current_date
  current_time current_timestamp default deferrable delete distinct drop else escape except exists false foreign from full group having in index
  indexed inner insert intersect into is isnull join left limit natural not nothing notnull null on or order outer primary raise references
  returning right select set table then to transaction true union unique update using values when where with`.split(/\s+/));

/** @type {(name: string) => string} */
const sqlName = (name) => (/^[a-z_]\w*$/i.test(name) && !RESERVED.has(name.toLowerCase()) ? name : `"${name.replaceAll('"', '""')}"`);
/** @type {(token: string) => string} */
const unquoted = (token) => (token[0] === '"' ? token.slice(1).replace(/"$/, "").replaceAll('""', '"') : token);

/**
 * Splits a text, and finds the token that is being typed: an empty one, if the caret follows a space or a sign.
 * @param {string} text
 * @param {number} caret
 * @param {RegExp} pattern
 */
function tokensOf(text, caret, pattern) {
  const tokens = [...text.matchAll(pattern)].map((match) => ({ text: match[0], start: match.index, end: match.index + match[0].length }));
  const at = tokens.find(({ text: token, start, end }) => start < caret && caret <= end && (token.length > 1 || /["'#\p{L}\p{N}_]/u.test(token)));
  const { start, end, text: token } = at ?? { start: caret, end: caret, text: "" };
  const open = token[0] === '"' && !/.+"$/.test(token); // the rest of its line is no part of the name
  return { tokens, start, end: open ? caret : end, typed: text.slice(start, caret), closed: token[0] === '"' && !open && caret === end };
}

/**
 * Those that begin with what was typed, then those that hold it.
 * @type {(choices: Choice[], typed: string) => Choice[]}
 */
function fitting(choices, typed) {
  const place = (/** @type {Choice} */ choice) => choice.label.toLowerCase().indexOf(typed.toLowerCase());
  return [...choices.filter((choice) => place(choice) === 0), ...choices.filter((choice) => place(choice) > 0)].slice(0, MAX_CHOICES);
}

/**
 * @param {string} name
 * @param {string} site empty for all
 * @param {(name: string) => string} spell
 * @param {AbortSignal} signal
 * @returns {Promise<Choice[]>}
 */
async function tablesLike(name, site, spell, signal) {
  /** @type {{results: import("./ui.js").Table[], short_names?: Record<string, string>}} */
  const { results, short_names: short } = await get("browse", { name, site, limit: String(MAX_CHOICES) }, signal);
  return results.map((table) => {
    const label = short?.[fullName(table)] ?? fullName(table);
    return { label, hint: `table in ${table.site}/${table.source}`, text: spell(label) };
  });
}

/**
 * Asks once for each table's columns. A name that is no table has none.
 * @param {AbortSignal} signal
 * @returns {(table: string) => Promise<{column: string, type: string}[]>}
 */
function columnFinder(signal) {
  const known = new Map();
  return (table) => {
    const failed = (/** @type {any} */ error) => {
      if (error.code !== "name") known.delete(table);
      return [];
    };
    if (!known.has(table)) known.set(table, get("describe", { table }, signal).then((found) => found.results, failed));
    return known.get(table);
  };
}

/**
 * Offers this site's tables after FROM and JOIN, and elsewhere the columns of the statement's tables.
 * @param {AbortSignal} pageSignal
 * @returns {Completer}
 */
export function sqlNames(pageSignal) {
  const columnsOf = columnFinder(pageSignal);
  let site = "";
  return async (text, caret, signal) => {
    const { tokens, start, end, typed, closed } = tokensOf(text, caret, SQL_TOKEN);
    if (closed || (typed && !NAME.test(typed))) return { start, end, choices: [] };
    const code = tokens.filter((token) => !/^(--|\/\*)/.test(token.text));
    const words = code.map((token) => token.text);
    const here = code.filter((token) => token.end <= start).length;
    const isTablePlace = (/** @type {number} */ i) =>
      /^(from|join)$/i.test(words[i - 1]) || (words[i - 1] === "," && /^from$/i.test(words.slice(0, i).findLast((word) => CLAUSE.test(word)) ?? ""));
    if (isTablePlace(here)) {
      site ||= (await get("status", {}, signal)).site;
      return { start, end, choices: await tablesLike(unquoted(typed), site, sqlName, signal) };
    }
    const named = words.flatMap((word, i) => (NAME.test(word) && isTablePlace(i) ? [{ table: unquoted(word), alias: words[/^as$/i.test(words[i + 1]) ? i + 2 : i + 1] ?? "" }] : []));
    const prefix = words[here - 1] === "." ? unquoted(words[here - 2] ?? "").toLowerCase() : null;
    const meant = named.filter(({ table, alias }) => prefix === null || [table, unquoted(alias)].some((name) => name.toLowerCase() === prefix));
    const lists = await Promise.all([...new Set(meant.map(({ table }) => table))].slice(0, MAX_TABLES).map(async (table) =>
      (await columnsOf(table)).map(({ column, type }) => ({ label: column, hint: `${type} in ${table}`, text: sqlName(column) }))));
    return { start, end, choices: fitting(lists.flat(), unquoted(typed)) };
  };
}

/**
 * Offers primitives; within quotes, tables; and after a table and a colon, its columns.
 * @param {AbortSignal} pageSignal
 * @returns {Completer}
 */
export function srqlNames(pageSignal) {
  const columnsOf = columnFinder(pageSignal);
  /** @type {{name: string, signature: string}[] | undefined} */
  let primitives;
  return async (text, caret, signal) => {
    const { tokens, start, end, typed, closed } = tokensOf(text, caret, SRQL_TOKEN);
    if (closed || (typed && !NAME.test(typed))) return { start, end, choices: [] };
    if (typed[0] !== '"') {
      const list = (primitives ??= /** @type {NonNullable<typeof primitives>} */ ((await get("primitives", {}, signal)).results));
      const opening = text[end] === "(" ? "" : "(";
      return { start, end, choices: fitting(list.map(({ name, signature }) => ({ label: name, hint: signature.slice(name.length), text: name + opening })), typed) };
    }
    // A search takes words or values, which may be private, and never a table.
    const call = tokens.findLast((token, i) => token.end <= start && tokens[i + 1]?.text === "(");
    if (call?.text.endsWith("Search")) return { start, end, choices: [] };
    const name = typed.slice(1).replace(/\\(["\\])/g, "$1");
    const colon = name.lastIndexOf(":");
    const columns = colon > 0 ? await columnsOf(name.slice(0, colon)) : [];
    if (columns.length === 0) return { start, end, choices: await tablesLike(name, "", JSON.stringify, signal) };
    const choices = columns.map(({ column, type }) => ({ label: column, hint: type, text: JSON.stringify(name.slice(0, colon + 1) + column) }));
    return { start, end, choices: fitting(choices, name.slice(colon + 1)) };
  };
}
