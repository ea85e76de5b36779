// The SQL of a path, with what it takes to run it.
import { h } from "./dom.js";
import { codeBlock, fullName, notice } from "./ui.js";

/** @typedef {import("./ui.js").Table & {contact?: string, file: string, statement: string}} Extract */
/** @typedef {{dialect: string, statement?: string, notes?: string[], extracts?: Extract[], problem?: string, instead?: string[]}} JoinSQL */

/** @type {Record<string, string>} */
export const DIALECTS = {
  aurum: "Aurum", postgres: "PostgreSQL", mysql: "MySQL", duckdb: "DuckDB", trino: "Trino", extracts: "DuckDB over extracts",
};

/**
 * @param {JoinSQL} sql
 * @param {(dialect: string) => void} choose switches to another dialect
 * @returns {HTMLElement}
 */
export function joinSQL(sql, choose) {
  if (!sql.statement) {
    const offer = (/** @type {string} */ other) => h("button", { type: "button", onclick: () => choose(other) }, `Use ${DIALECTS[other]}`);
    return h("div", {}, notice("warn", `No SQL for ${DIALECTS[sql.dialect]}: ${sql.problem}.`), h("div", { class: "row" }, sql.instead?.map(offer)));
  }
  return h("div", {},
    codeBlock(sql.statement),
    sql.notes?.map((note) => h("p", { class: "muted small" }, note)),
    sql.extracts && h("h3", {}, "Extracts to ask for"),
    sql.extracts?.map((extract) =>
      h("details", {},
        h("summary", { title: fullName(extract) }, h("span", { class: "name" }, extract.file), h("span", { class: "muted" }, ` from ${extract.contact ?? extract.site}`)),
        codeBlock(extract.statement))));
}
