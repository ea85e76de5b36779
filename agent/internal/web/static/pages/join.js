// How two tables join: the paths between them, the evidence for each hop, and the SQL.
import { ApiError, post } from "../lib/api.js";
import { Diagram } from "../lib/diagram.js";
import { h, href } from "../lib/dom.js";
import { columnPairs, hopFacts, hopKey } from "../lib/joins.js";
import { DIALECTS, joinSQL } from "../lib/joinsql.js";
import { tablePicker } from "../lib/picker.js";
import { badge, caveats, columnLink, counted, empty, failure, fullName, later, notice } from "../lib/ui.js";

/** @typedef {import("../lib/ui.js").Table} Table */
/** @typedef {{from: string, to: string, hops: number, via: string}} Question */
/**
 * @typedef {{score_text: string, hops: import("../lib/joins.js").Hop[], contacts?: string[], stale?: boolean,
 *   warnings?: {kind: string, hop: number, message: string}[], why: {evidence: {text: string}[]},
 *   sql: import("../lib/joinsql.js").JoinSQL}} Path
 */

const DEFAULT_HOPS = 4;
const MAX_HOPS = 8;
const MAX_PATHS = 10;
const ROW_SPACING = 1.2;
const FIRST_DIALECT = "aurum";

/** @type {(path: Path) => Table[]} */
const tablesOn = (path) => [path.hops[0].from, ...path.hops.map((hop) => hop.to)];

/** @type {(path: Path) => string} */
const pathKey = (path) => path.hops.map((hop) => hop.kind + hopKey(hop)).join();

/** @type {(question: Question, options: {limit: number, sql?: string}, signal: AbortSignal) => Promise<any>} */
const findPaths = ({ from, to, hops, via }, options, signal) => post("paths", { from, to, hops, overlaps: Boolean(via), ...options }, signal);

/**
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 */
export async function render(params, signal) {
  const question = {
    from: params.get("from") ?? "",
    to: params.get("to") ?? "",
    hops: Math.min(MAX_HOPS, Math.max(1, parseInt(params.get("hops") ?? "") || DEFAULT_HOPS)),
    via: params.get("via") === "overlap" ? "overlap" : "",
  };
  const dialect = Object.keys(DIALECTS).find((known) => known === params.get("dialect")) ?? "";
  const asked = question.from && question.to;
  const body = asked
    ? await answer(question, { dialect, path: Number(params.get("path")) }, signal).catch((error) => {
      if (error instanceof ApiError && ["name", "time_limit"].includes(error.code)) return failure(error);
      throw error;
    })
    : empty("Pick two tables, from any sites. Aurum finds the keys that lead from one to the other, and writes the SQL.");
  return {
    title: asked ? `Join ${question.from} to ${question.to}` : "Join",
    content: h("div", { class: "join" }, h("h1", {}, "How do these two join?"), questionForm(question), body),
  };
}

/**
 * @param {Question} question
 * @returns {HTMLElement}
 */
function questionForm({ from, to, hops, via }) {
  const ask = (/** @type {boolean} */ swap) => {
    const given = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    location.hash = href("join", swap ? { ...given, from: given.to, to: given.from } : given);
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    ask(false);
  };
  const form = h("form", { class: "question", onsubmit },
    tablePicker({ label: "From", name: "from", value: from, autofocus: !from }),
    h("button", { type: "button", class: "quiet", "aria-label": "Swap the tables", title: "Swap the tables", onclick: () => ask(true) }, "⇄"),
    tablePicker({ label: "To", name: "to", value: to, autofocus: Boolean(from) && !to }),
    h("label", {}, "Follow", h("select", { name: "via" },
      h("option", { value: "" }, "keys"), h("option", { value: "overlap", selected: Boolean(via) }, "keys and overlaps"))),
    h("label", {}, "Up to", h("select", { name: "hops" },
      Array.from({ length: MAX_HOPS }, (_, i) => h("option", { value: i + 1, selected: i + 1 === hops }, counted(i + 1, "hop"))))),
    h("button", { class: "primary" }, "Find paths"));
  return form;
}

/**
 * @param {Question} question
 * @param {{dialect: string, path: number}} choice as in the URL, where paths count from 1
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
async function answer(question, choice, signal) {
  const first = await findPaths(question, { limit: MAX_PATHS, sql: choice.dialect || FIRST_DIALECT }, signal);
  if (first.results.length === 0) {
    return h("div", {}, caveats(first), first.complete ? noPath(question, first, signal) : empty("No path was found in the part of the graph that could be read."));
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
    label: "The paths between the two tables, which are also listed below",
    signal,
    onTable: (name) => (location.hash = href("table", { name })),
    onJoin: (key) => choose([chosen, ...paths].find((path) => path.hops.some((hop) => hopKey(hop) === key)) ?? chosen, dialect),
  });
  const buttons = paths.map((path) => pathButton(path, () => choose(path, dialect)));
  const [evidencePlace, sqlPlace] = [h("section"), h("div")];
  const dialects = h("select", { "aria-label": "SQL dialect", onchange: () => choose(chosen, dialects.value) },
    Object.entries(DIALECTS).map(([value, title]) => h("option", { value }, title)));

  const show = () => {
    const [path, asked] = [chosen, dialect];
    diagram.highlight({ tables: tablesOn(path).map(fullName), joins: path.hops.map(hopKey), fadeOthers: true });
    buttons.forEach((button, i) => (button.ariaPressed = String(paths[i] === path)));
    evidencePlace.replaceChildren(evidence(path));
    sqlPlace.replaceChildren(later(async () => {
      let sql = await sqlOf(path, asked || FIRST_DIALECT);
      if (!asked && sql.instead?.length) sql = await sqlOf(path, sql.instead[0]);
      if (path === chosen && asked === dialect) dialects.value = sql.dialect;
      return joinSQL(sql, (other) => {
        choose(path, other);
        dialects.focus();
      });
    }));
  };
  const choose = (/** @type {Path} */ path, /** @type {string} */ newDialect) => {
    [chosen, dialect] = [path, newDialect];
    history.replaceState(null, "", href("join", { ...question, path: path === paths[0] ? null : paths.indexOf(path) + 1, dialect }));
    show();
  };
  diagram.draw({ boxes: arrange(paths), hops: paths.flatMap((path) => path.hops) });
  show();

  return h("div", {},
    caveats(first),
    diagram.element,
    paths.length > 1 && h("section", {},
      h("h2", {}, `${counted(paths.length, "path")}, shortest first`),
      h("ol", { class: "paths" }, buttons.map((button) => h("li", {}, button)))),
    h("div", { class: "halves" },
      evidencePlace,
      h("section", { class: "sql" }, h("div", { class: "row heading" }, h("h2", {}, "SQL"), dialects), sqlPlace)),
    h("p", { class: "small" }, h("a", { href: href("srql", { q: first.query }) }, "Open this question in SRQL")));
}

/**
 * Places tables from left to right. The best path runs straight, and each other one takes the nearest free row.
 * @param {Path[]} paths
 * @returns {import("../lib/diagram.js").Box[]}
 */
function arrange(paths) {
  const last = Math.max(...paths.map((path) => path.hops.length));
  /** @type {Map<string, import("../lib/diagram.js").Box>} */
  const boxes = new Map();
  for (const path of paths) {
    const added = tablesOn(path)
      .map((table, i) => ({ table, column: Math.round((i * last) / path.hops.length) }))
      .filter(({ table }) => !boxes.has(fullName(table)));
    const taken = [...boxes.values()].filter((box) => added.some(({ column }) => column === box.column)).map((box) => box.row);
    let row = path === paths[0] ? 0 : 1;
    while (taken.includes(row)) row = row > 0 ? -row : 1 - row;
    for (const box of added) boxes.set(fullName(box.table), { ...box, row });
  }
  return [...boxes.values()].map((box) => ({ ...box, row: box.row * ROW_SPACING }));
}

/**
 * @param {Path} path
 * @param {() => void} onclick
 * @returns {HTMLElement}
 */
function pathButton(path, onclick) {
  const kinds = [...new Set(path.warnings?.map((warning) => warning.kind))].sort();
  return h("button", { type: "button", class: "row", onclick },
    h("span", { class: "route name" },
      path.hops.map(({ from }) => [from.table, h("span", { class: "muted" }, ` (${from.column}) → `)]), tablesOn(path).at(-1)?.table),
    path.stale && badge("stale", "warn"),
    kinds.map((kind) => badge(`${kind} rows`, "warn")),
    h("span", { class: "muted small" }, `certainty ${path.score_text}`));
}

/**
 * @param {Path} path
 * @returns {HTMLElement}
 */
function evidence(path) {
  return h("div", {},
    h("div", { class: "row heading" },
      h("h2", {}, "Evidence"), h("span", { class: "muted" }, `${counted(path.hops.length, "hop")}, certainty ${path.score_text}`)),
    path.stale && notice("warn", "A table on this path is stale: its last read failed, or its site is offline."),
    h("ol", { class: "hops" }, path.hops.map((hop, i) =>
      h("li", {},
        columnPairs(hop).map(({ from, to }) => h("div", {}, columnLink(from), " = ", columnLink(to))),
        hopFacts(hop),
        h("p", { class: "muted small" }, path.why.evidence[i].text),
        hop.note?.text && h("p", { class: "small" }, `${hop.note.author}: ${hop.note.text}`),
        path.warnings?.filter((warning) => warning.hop === i + 1).map(({ kind, message }) =>
          h("p", { class: "small warning" }, h("strong", {}, kind === "loses" ? "Loses rows: " : "Multiplies rows: "), message))))),
    path.contacts && h("p", { class: "small name" }, h("span", { class: "muted" }, "Ask for access: "), path.contacts.join(", ")));
}

/**
 * Says that there is no path, and offers a wider search only if it finds one.
 * @param {Question} question
 * @param {{from: Table, to: Table}} ends
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function noPath(question, { from, to }, signal) {
  const around = (/** @type {Table} */ table) => h("a", { class: "button", href: href("around", { name: fullName(table) }) }, `Explore around ${table.table}`);
  if (fullName(from) === fullName(to)) {
    return h("div", { class: "card no-path" }, h("h2", {}, "These are the same table"), h("p", {}, "Pick another, or see what joins this one."), around(from));
  }
  const widen = async () => {
    for (const via of new Set([question.via, "overlap"])) {
      const [path] = (await findPaths({ ...question, via, hops: MAX_HOPS }, { limit: 1 }, signal)).results;
      if (!path) continue;
      const hops = Math.max(path.hops.length, question.hops);
      return h("p", {}, `There is one of ${counted(path.hops.length, "hop")}${via && ", through columns whose values overlap"}. `,
        h("a", { href: href("join", { ...question, via, hops }) }, "Show it"));
    }
    return h("p", {}, `Keys and overlapping values give none within ${MAX_HOPS} hops. If you know how they join, record it with `, h("code", {}, "aurumctl link"), ".");
  };
  return h("div", { class: "card no-path" },
    h("h2", { class: "name" }, `No path from ${from.table} to ${to.table} within ${counted(question.hops, "hop")}`),
    later(widen),
    h("div", { class: "row" }, around(from), around(to)));
}
