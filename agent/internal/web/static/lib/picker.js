// A text box that suggests tables as one types.
import { get } from "./api.js";
import { h } from "./dom.js";
import { count, fullName, siteColour } from "./ui.js";

const SUGGESTIONS = 8;
let pickers = 0;

/**
 * A labelled combobox. Its input is a form field called `name`, and holds a full name once a table is picked.
 * The arrow keys choose, Enter picks, and Escape closes; with nothing chosen, Enter submits the form.
 * @param {{label: string, name: string, value?: string, autofocus?: boolean, required?: boolean, onpick?: (name: string) => void}} options
 * @returns {HTMLElement}
 */
export function tablePicker({ label, name, value = "", autofocus = false, required = true, onpick }) {
  const id = `picker-${++pickers}`;
  const list = h("ul", { id: `${id}-list`, role: "listbox", "aria-label": "Tables" });
  const status = h("p", { class: "muted", role: "status" });
  // Without preventDefault, a press would take the focus from the input and close the list before the click.
  const popup = h("div", { class: "suggestions", hidden: true, onmousedown: (event) => event.preventDefault() }, list, status);
  const input = h("input", {
    id, name, value, autofocus, required, role: "combobox", placeholder: "Type a table's name", autocomplete: "off", spellcheck: "false",
    "aria-autocomplete": "list", "aria-controls": list.id, "aria-expanded": "false", oninput: suggest, onclick: suggest, onblur: close, onkeydown,
  });
  const picker = h("div", { class: "picker" }, h("label", { for: id }, label), input, popup);
  /** @type {string[]} */
  let names = [];
  let chosen = -1;
  let asking = new AbortController();

  async function suggest() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    choose(-1);
    picker.ariaBusy = "true";
    try {
      const { results, total } = await get("browse", { name: input.value, limit: String(SUGGESTIONS) }, signal);
      open(results, total === 0 ? "No table has that in its name." : total > results.length ? `${count(total - results.length)} more: keep typing.` : "");
    } catch (error) {
      if (!signal.aborted) open([], /** @type {Error} */ (error).message);
    }
  }

  /** @type {(tables: import("./ui.js").Table[], message: string) => void} */
  const open = (tables, message) => {
    names = tables.map(fullName);
    list.replaceChildren(...tables.map((table, i) =>
      h("li", { id: `${id}-${i}`, role: "option", onclick: () => pick(i) },
        h("span", { class: "name" }, table.workbook ?? table.table),
        h("span", { class: `site site-${siteColour(table.site)}` }, `${table.site}/${table.source}`))));
    choose(-1);
    status.textContent = message;
    popup.hidden = false;
    input.ariaExpanded = "true";
    picker.ariaBusy = "false";
  };

  function close() {
    asking.abort();
    choose(-1);
    popup.hidden = true;
    input.ariaExpanded = picker.ariaBusy = "false";
  }

  /** @param {number} index -1 for none */
  function choose(index) {
    chosen = index;
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === index)));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${id}-${index}`);
  }

  /** @param {number} index */
  function pick(index) {
    input.value = names[index];
    close();
    onpick?.(input.value);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (popup.hidden) suggest();
      else if (names.length > 0) choose((event.key === "ArrowDown" ? chosen + 1 : Math.max(chosen, 0) + names.length - 1) % names.length);
    } else if (event.key === "Enter" && chosen >= 0) {
      event.preventDefault();
      pick(chosen);
    } else if (event.key === "Escape") {
      close();
    }
  }

  return picker;
}
