// How tables join: the routes between them, the evidence for each hop, and the SQL.
import { askForAccess } from "../lib/access.js";
import { ApiError, get, post } from "../lib/api.js";
import { Diagram } from "../lib/diagram.js";
import { h, href } from "../lib/dom.js";
import { columnPairs, hopFacts, hopKey } from "../lib/joins.js";
import { DIALECTS, joinSQL } from "../lib/joinsql.js";
import { tablePicker } from "../lib/picker.js";
import { badge, caveats, columnLink, counted, empty, failure, fullName, later, notice } from "../lib/ui.js";
import { runRoute } from "./join/run.js";

/** @typedef {import("../lib/ui.js").Table} Table */
/** @typedef {{from: string, to: string, also: string[], hops: number}} Question */
/**
 * @typedef {{id: string, score_text: string, hops: import("../lib/joins.js").Hop[], contacts?: string[], stale?: boolean,
 *   rows_text?: string, doubt?: string,
 *   warnings?: {kind: string, hop: number, message: string}[], why: {evidence: {text: string}[]},
 *   sql: import("../lib/joinsql.js").JoinSQL}} Path
 */

const DEFAULT_HOPS = 6;
const MAX_HOPS = 10;
const MAX_PATHS = 10;
/** How many routes are drawn beside the chosen one. */
const MAX_DRAWN = 3;
const FIRST_DIALECT = "auto";

/** @type {Record<string, string>} */
const WARNINGS = { loses: "Loses rows", multiplies: "Multiplies rows", crosses: "Crosses rows", folds: "Ignores case" };

/** @type {(path: Path) => Table[]} */
const tablesOn = (path) => [path.hops[0].from, ...path.hops.map((hop) => hop.to)];

/** @type {(path: Path) => string} */
const pathKey = (path) => path.hops.map((hop) => hop.kind + hopKey(hop)).join();

/** @type {(question: Question, options: {limit: number, sql?: string}, signal: AbortSignal) => Promise<any>} */
const findPaths = ({ from, to, also, hops }, options, signal) => post("join", { tables: [from, to, ...also], hops, why: true, ...options }, signal);

/** @type {(question: Question, choice?: Record<string, string | number | null>) => string} */
const urlOf = ({ also, ...rest }, choice = {}) => href("join", { ...rest, ...choice, also });

/**
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function render(params, signal) {
  const question = {
    from: params.get("from") ?? "",
    to: params.get("to") ?? "",
    hops: Math.min(MAX_HOPS, Math.max(1, parseInt(params.get("hops") ?? "") || DEFAULT_HOPS)),
    also: params.getAll("also").filter(Boolean),
  };
  const dialect = Object.keys(DIALECTS).find((known) => known === params.get("dialect")) ?? "";
  const asked = question.from && question.to;
  const body = asked
    ? await answer(question, { dialect, path: Number(params.get("path")) }, signal).catch((error) => {
      if (error instanceof ApiError && ["name", "time_limit"].includes(error.code)) return failure(error);
      throw error;
    })
    : empty("Pick two tables or more, from any sites, or one table twice. Aurum finds the keys between them, and writes the SQL.");
  return {
    title: asked ? `Join ${question.from} to ${question.to}` : "Join",
    content: h("div", { class: "join" }, h("h1", {}, "How do these tables join?"), questionForm(question), body),
  };
}

/**
 * @param {Question} question
 * @returns {HTMLElement}
 */
function questionForm({ from, to, also, hops }) {
  const ask = (/** @type {boolean} */ swap) => {
    const given = new FormData(form);
    const [first, second] = (swap ? ["to", "from"] : ["from", "to"]).map((name) => String(given.get(name)));
    location.hash = urlOf({ from: first, to: second, also: given.getAll("also").map(String).filter(Boolean), hops: Number(given.get("hops")) });
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    ask(false);
  };
  const form = h("form", { class: "question", onsubmit },
    tablePicker({ label: "From", name: "from", value: from, autofocus: !from }),
    h("button", { type: "button", class: "quiet", "aria-label": "Swap the tables", title: "Swap the tables", onclick: () => ask(true) }, "⇄"),
    tablePicker({ label: "To", name: "to", value: to, autofocus: Boolean(from) && !to }),
    [...also, ""].map((name) => tablePicker({ label: name ? "And" : "And (optional)", name: "also", value: name, required: false })),
    h("label", {}, "Up to", h("select", { name: "hops" },
      Array.from({ length: MAX_HOPS }, (_, i) => h("option", { value: i + 1, selected: i + 1 === hops }, counted(i + 1, "hop"))))),
    h("button", { class: "primary" }, "Find routes"));
  return form;
}

/**
 * @param {Question} question
 * @param {{dialect: string, path: number}} choice as in the URL, where paths count from 1
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
async function answer(question, choice, signal) {
  const [first, caller] = await Promise.all([findPaths(question, { limit: MAX_PATHS, sql: choice.dialect || FIRST_DIALECT }, signal), get("caller", {}, signal)]);
  if (first.results.length === 0) {
    return h("div", {}, caveats(first), first.complete ? noPath(question, first.tables, signal) : empty("No path was found in the part of the graph that could be read."));
  }

  /** @type {Path[]} */
  const paths = first.results;
  let chosen = paths[choice.path - 1] ?? paths[0];
  let { dialect } = choice;

  const answers = new Map([[dialect || FIRST_DIALECT, first]]);
  /** @type {(path: Path, dialect: string) => Promise<Path["sql"]>} */
  const sqlOf = async (path, dialect) => {
    if (!answers.has(dialect)) answers.set(dialect, await findPaths(question, { limit: MAX_PATHS, sql: dialect }, signal));
    const same = answers.get(dialect).results.find((/** @type {Path} */ other) => pathKey(other) === pathKey(path));
    return same?.sql ?? { dialect, problem: "the catalog has changed, so reload the page" };
  };

  const diagram = new Diagram({
    label: "The routes between the tables, which are also listed below",
    signal,
    onTable: (name) => (location.hash = href("table", { name })),
    onJoin: (key) => choose([chosen, ...paths].find((path) => path.hops.some((hop) => hopKey(hop) === key)) ?? chosen, dialect),
  });
  const buttons = paths.map((path) => pathButton(path, () => choose(path, dialect)));
  const [evidencePlace, sqlPlace, accessPlace, runPlace] = [h("section"), h("div"), h("div"), h("div")];
  let offered;
  let shownRoute = new AbortController();
  const dialects = h("select", { "aria-label": "SQL dialect", onchange: () => choose(chosen, dialects.value) },
    Object.entries(DIALECTS).map(([value, title]) => h("option", { value }, title)));

  const show = () => {
    const [path, asked] = [chosen, dialect];
    const drawn = [path, ...paths.filter((other) => other !== path).slice(0, MAX_DRAWN)];
    diagram.draw({ boxes: arrange(drawn), hops: drawn.flatMap((one) => one.hops) });
    diagram.highlight({ tables: tablesOn(path).map(fullName), joins: path.hops.map(hopKey), fadeOthers: true });
    buttons.forEach((button, i) => (button.ariaPressed = String(paths[i] === path)));
    evidencePlace.replaceChildren(evidence(path));
    if (offered !== path) {
      const { from, to, also, hops } = question;
      accessPlace.replaceChildren(askForAccess({ tables: [from, to, ...also], hops, route: paths.indexOf(path) + 1 }, signal));
      shownRoute.abort();
      shownRoute = new AbortController();
      const route = { tables: [from, to, ...also], hops, route_id: path.id };
      const unreachable = !choice.dialect && path.sql?.dialect === "extracts"; // the last resort of auto
      runPlace.replaceChildren(caller.sql && !unreachable ? runRoute(route, path.rows_text, AbortSignal.any([signal, shownRoute.signal])) : "");
    }
    offered = path;
    sqlPlace.replaceChildren(later(async () => {
      const sql = await sqlOf(path, asked || FIRST_DIALECT);
      if (path === chosen && asked === dialect) dialects.value = sql.dialect;
      return joinSQL(sql, (other) => {
        choose(path, other);
        dialects.focus();
      });
    }));
  };
  const choose = (/** @type {Path} */ path, /** @type {string} */ newDialect) => {
    [chosen, dialect] = [path, newDialect];
    history.replaceState(history.state, "", urlOf(question, { path: path === paths[0] ? null : paths.indexOf(path) + 1, dialect }));
    show();
  };
  show();

  return h("div", {},
    caveats(first),
    diagram.element,
    paths.length > 1 && h("section", {},
      h("h2", {}, `${counted(paths.length, "route")}, best first`),
      h("ol", { class: "paths" }, buttons.map((button) => h("li", {}, button)))),
    h("div", { class: "halves" },
      h("div", {}, evidencePlace, accessPlace),
      h("section", { class: "sql" }, h("div", { class: "row heading" }, h("h2", {}, "SQL"), dialects), sqlPlace)),
    runPlace,
    h("p", { class: "small" }, h("a", { href: href("srql", { q: first.query }) }, "Open this question in SRQL")));
}

/**
 * Orders tables from left to right, as the first route that has them meets them.
 * @param {Path[]} paths
 * @returns {import("../lib/diagram.js").Box[]}
 */
function arrange(paths) {
  /** @type {Map<string, import("../lib/diagram.js").Box>} */
  const boxes = new Map();
  for (const path of paths) {
    tablesOn(path).forEach((table, i) => boxes.has(fullName(table)) || boxes.set(fullName(table), { table, column: i / path.hops.length }));
  }
  return [...boxes.values()];
}

/**
 * @param {Path} path
 * @param {() => void} onclick
 * @returns {HTMLElement}
 */
function pathButton(path, onclick) {
  const named = (/** @type {Table} */ table) => [h("span", { class: "muted" }, `${table.source}/`), table.table];
  const kinds = [...new Set(path.warnings?.map((warning) => warning.kind))].sort();
  return h("button", { type: "button", class: "row", onclick },
    h("span", { class: "route name" },
      path.hops.map((hop, i) => [
        fullName(hop.from) !== fullName(path.hops[i - 1]?.to ?? {}) && [i > 0 && "; ", ...named(hop.from)],
        h("span", { class: "muted" }, ` (${columnPairs(hop).map(({ from }) => from.column).join(" + ")}) → `), named(hop.to),
      ].flat())),
    path.doubt && badge("a guess", "bad"),
    path.stale && badge("stale", "warn"),
    kinds.map((kind) => badge(WARNINGS[kind].toLowerCase(), "warn")),
    path.rows_text && h("span", { class: "small" }, path.rows_text),
    h("span", { class: "muted small" }, `certainty ${path.score_text}`));
}

/**
 * @param {Path} path
 * @returns {HTMLElement}
 */
function evidence(path) {
  return h("div", {},
    h("div", { class: "row heading" },
      h("h2", {}, "Evidence"), h("span", { class: "muted" }, [counted(path.hops.length, "hop"), `certainty ${path.score_text}`, path.rows_text].filter(Boolean).join(", "))),
    path.doubt && notice("warn", h("strong", {}, "Only a guess: "), `${path.doubt}.`),
    path.stale && notice("warn", "A table on this path is stale: its last read failed, or its site is offline."),
    h("ol", { class: "hops" }, path.hops.map((hop, i) =>
      h("li", {},
        columnPairs(hop).map(({ from, to }) => h("div", {}, columnLink(from), " = ", columnLink(to))),
        hopFacts(hop),
        h("p", { class: "muted small" }, path.why.evidence[i].text),
        hop.note?.text && h("p", { class: "small" }, `${hop.note.author}: ${hop.note.text}`),
        path.warnings?.filter((warning) => warning.hop === i + 1).map(({ kind, message }) =>
          h("p", { class: "small warning" }, h("strong", {}, `${WARNINGS[kind]}: `), message))))),
    path.contacts && h("p", { class: "small name" }, h("span", { class: "muted" }, "Ask for access: "), path.contacts.join(", ")));
}

/**
 * Says that there is no path, and offers a wider search only if it finds one.
 * @param {Question} question
 * @param {Table[]} tables
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function noPath(question, tables, signal) {
  const around = (/** @type {Table} */ table) => h("a", { class: "button", href: href("around", { name: fullName(table) }) }, `Explore around ${table.table}`);
  const distinct = [...new Map(tables.map((table) => [fullName(table), table])).values()];
  const widen = async () => {
    const [path] = question.hops < MAX_HOPS ? (await findPaths({ ...question, hops: MAX_HOPS }, { limit: 1 }, signal)).results : [];
    if (path) return h("p", {}, `There is one of ${counted(path.hops.length, "hop")}. `, h("a", { href: urlOf({ ...question, hops: MAX_HOPS }) }, "Show it"));
    const reader = (await get("caller", {}, signal)).role === "reader";
    return h("p", {}, `Keys and overlapping values give none within ${MAX_HOPS} hops. If you know how they join, ${reader ? "propose" : "record"} it with `,
      h("code", {}, "aurumctl link"), reader ? "." : ". Where another site curates a table, that is a proposal.");
  };
  const subject = distinct.length === 1 ? `from ${distinct[0].table} to itself` : `between ${distinct.map((table) => table.table).join(" and ")}`;
  return h("div", { class: "card no-path" },
    h("h2", { class: "name" }, `No route ${subject} within ${counted(question.hops, "hop")}`),
    later(widen),
    h("div", { class: "row" }, distinct.map(around)));
}
