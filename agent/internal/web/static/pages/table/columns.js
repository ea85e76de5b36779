// A table's columns, a page at a time.
import { h, href } from "../../lib/dom.js";
import { badge, columnLink, count, counted, empty, fullColumn, notice } from "../../lib/ui.js";
import { distribution, meter } from "./charts.js";
import { editableNote, noteView } from "./notes.js";

const PAGE_COLUMNS = 50;
/** A table with more columns than this gets a filter. */
const FEW_COLUMNS = 12;

/**
 * @param {any[]} columns their profiles
 * @param {URLSearchParams} params `column` is highlighted; `filter` and `page` follow the reader
 * @param {boolean} curates
 * @returns {HTMLElement}
 */
export function columnList(columns, params, curates) {
  const asked = params.get("column");
  const chosen = columns.find(({ column }) => column === asked) ?? columns.find(({ column }) => column.toLowerCase() === asked?.toLowerCase());
  const filter = h("input", { type: "search", value: params.get("filter"), placeholder: "Filter by name, type or note", "aria-label": "Filter the columns" });
  const body = h("tbody");
  const status = h("span", { class: "muted", role: "status" });
  const none = empty("No column fits the filter.");
  const previous = h("button", { type: "button", onclick: () => turn(page - 1, next) }, "Previous");
  const next = h("button", { type: "button", onclick: () => turn(page + 1, previous) }, "Next");
  const fitting = () => columns.filter((column) => wordsOf(column).includes(filter.value.trim().toLowerCase()));
  let page = Math.trunc(Number(params.get("page"))) || Math.floor(fitting().indexOf(chosen) / PAGE_COLUMNS) + 1;

  // A row is made once, so that a note being written in it is still there after paging or filtering.
  const rows = new Map();
  const rowOf = (/** @type {any} */ column) => rows.get(column) ?? rows.set(column, row(column, column === chosen, curates)).get(column);

  const draw = () => {
    const found = fitting();
    const pages = Math.ceil(found.length / PAGE_COLUMNS);
    page = Math.max(1, Math.min(page, pages));
    const first = (page - 1) * PAGE_COLUMNS;
    body.replaceChildren(...found.slice(first, first + PAGE_COLUMNS).map(rowOf));
    status.textContent = (pages > 1 ? `${count(first + 1)}–${count(first + body.rows.length)} of ` : "") + counted(found.length, "column");
    none.hidden = found.length > 0 || columns.length === 0;
    previous.hidden = next.hidden = pages <= 1;
    previous.disabled = page === 1;
    next.disabled = page === pages;
  };
  /** @type {(to: number, fallback: HTMLElement) => void} */
  const turn = (to, fallback) => {
    const pressed = document.activeElement;
    page = to;
    draw();
    if (pressed?.matches(":disabled")) fallback.focus();
    history.replaceState(history.state, "", href("table", { ...Object.fromEntries(params), filter: filter.value, page }));
  };
  filter.addEventListener("input", () => turn(1, filter));
  draw();
  body.querySelector(".chosen")?.setAttribute("autofocus", "");

  const head = h("tr", {}, ["Column", "Nulls", "Distinct", "Values", "Notes"].map((title) => h("th", { scope: "col" }, title)));
  return h("div", {},
    asked && !chosen && notice("warn", `This table has no column named “${asked}”.`),
    (columns.length > FEW_COLUMNS || filter.value) && h("div", { class: "row column-tools" }, filter, status, previous, next),
    h("div", { class: "data columns" }, h("table", {}, h("thead", {}, head), body), none));
}

/** @type {(column: any) => string} */
const wordsOf = ({ column, type, comment, note }) => [column, type, comment, note?.text, note?.owner, note?.tags].join("\n").toLowerCase();

/**
 * @param {any} column
 * @param {boolean} chosen
 * @param {boolean} curates
 * @returns {HTMLElement}
 */
function row(column, chosen, curates) {
  const key = column.primary_key ? badge("primary key", "good") : column.unique && badge("unique");
  return h("tr", { class: chosen && "chosen", "aria-current": chosen && "true", tabindex: chosen && -1 },
    h("th", { scope: "row" }, h("div", { class: "name" }, column.column), h("div", { class: "row byline" }, column.type, key)),
    column.withheld
      ? h("td", { colspan: 3, class: "muted wide" }, badge("withheld"), " Its site shares only the name and type.")
      : profile(column),
    h("td", { class: "wide" },
      column.comment && h("div", { class: "prose" }, column.comment),
      editableNote(column, fullColumn(column), column.column, curates),
      column.inherited?.map((/** @type {any} */ note) => noteView(note, "From ", columnLink(note.from)))));
}

/**
 * @param {any} column
 * @returns {HTMLElement[]}
 */
function profile({ rows, nulls, nulls_text: nullsText, distinct, range, histogram, top = [], shares_of: sharesOf, shapes = [], patterns = [] }) {
  const share = (/** @type {number} */ part) => part / Math.max(rows, 1);
  const forms = [
    ...shapes.map((/** @type {any} */ found) => form(badge(found.shape, "good"), found.percent)),
    ...(range || shapes.length > 0 ? [] : patterns).map((/** @type {any} */ found) => form(h("code", { title: `${found.pattern}: A is a letter, 9 a digit` }, found.pattern), found.percent)),
  ];
  return [
    h("td", { class: "figure", "data-label": "Nulls", title: `${count(nulls)} of ${counted(rows, "row")}` }, nullsText, meter(share(nulls), "warn")),
    h("td", { class: "figure", "data-label": "Distinct" }, count(distinct), meter(share(distinct))),
    h("td", { class: "values wide" }, range && distribution({ range, histogram }), forms,
      forms.length > 0 && sharesOf !== "rows" && h("div", { class: "byline" }, "of its distinct values"),
      top.length > 0 && h("details", { class: "top" }, h("summary", {}, "Commonest values"), top.map((/** @type {any} */ found) =>
        h("div", { class: "form" }, h("code", { title: found.value }, found.value), meter(share(found.rows)), h("span", { class: "muted" }, count(found.rows)))))),
  ];
}

/** @type {(label: HTMLElement, share: number) => HTMLElement} */
const form = (label, share) => h("div", { class: "form" }, label, meter(share / 100), h("span", { class: "muted" }, `${share}%`));
