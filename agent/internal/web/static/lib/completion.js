// A list of names under a text area, which follows what is typed.
import { h } from "./dom.js";
import { counted } from "./ui.js";

/** How long typing must pause before the agent is asked. */
const PAUSE_MS = 120;

/**
 * The arrow keys choose, Enter or Tab takes, and Escape closes. Until a name is chosen, Enter and Tab do what they always do.
 * @param {HTMLTextAreaElement} input
 * @param {import("./names.js").Completer} complete
 * @returns {HTMLElement} the input with its list
 */
export function withCompletion(input, complete) {
  const list = h("ul", { id: "completions", role: "listbox", "aria-label": "Names" });
  // Without preventDefault, a press would take the focus from the input and close the list before the click.
  const popup = h("div", { class: "suggestions", hidden: true, onmousedown: (event) => event.preventDefault() }, list);
  const status = h("span", { class: "spoken", "aria-live": "polite" });
  /** @type {import("./names.js").Offer} */
  let offer = { start: 0, end: 0, choices: [] };
  let chosen = -1;
  let asking = new AbortController();

  /** @param {boolean} asked whether the reader asked for the list, and did not just type */
  async function suggest(asked) {
    close();
    const { signal } = (asking = new AbortController());
    popup.ariaBusy = "true";
    if (!asked) await new Promise((done) => setTimeout(done, PAUSE_MS));
    if (signal.aborted) return;
    const found = await complete(input.value, input.selectionStart, signal).catch(() => null); // running the text reports what is wrong
    if (signal.aborted) return;
    popup.ariaBusy = "false";
    if (!found?.choices.some(({ text }) => asked || text !== input.value.slice(found.start, found.end))) {
      status.textContent = asked ? "No name fits." : "";
      return;
    }
    offer = found;
    list.replaceChildren(...offer.choices.map(({ label, hint }, i) =>
      h("li", { id: `completion-${i}`, role: "option", onclick: () => take(i) }, h("span", { class: "name" }, label), h("span", { class: "muted" }, hint))));
    popup.hidden = false;
    status.textContent = `${counted(offer.choices.length, "name")}. The down arrow chooses.`;
    choose(asked ? 0 : -1);
  }

  function close() {
    asking.abort();
    choose(-1);
    popup.hidden = true;
    popup.ariaBusy = "false";
    status.textContent = "";
  }

  /** @param {number} index -1 for none */
  function choose(index) {
    chosen = index;
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === index)));
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `completion-${index}`);
  }

  /** @param {number} index */
  function take(index) {
    input.setSelectionRange(offer.start, offer.end);
    document.execCommand("insertText", false, offer.choices[index].text); // unlike setting the value, this can be undone
    close();
  }

  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  input.addEventListener("blur", close);
  input.addEventListener("click", close);
  input.addEventListener("input", (event) => {
    const typing = event instanceof InputEvent && !event.isComposing && event.inputType !== "insertFromPaste";
    if (typing && /[\p{L}\p{N}_.:/"-]$/u.test(input.value.slice(0, input.selectionStart).slice(-2))) suggest(false);
    else close();
  });
  input.addEventListener("keydown", (event) => {
    const { key } = event, plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey), total = offer.choices.length;
    if (event.isComposing || ["Shift", "Control", "Alt", "Meta"].includes(key)) return;
    if (key === " " && event.ctrlKey) suggest(true);
    else if (plain && !popup.hidden && key === "ArrowDown") choose((chosen + 1) % total);
    else if (plain && chosen >= 0 && key === "ArrowUp") choose((chosen + total - 1) % total);
    else if (plain && chosen >= 0 && (key === "Enter" || key === "Tab")) take(chosen);
    else return close();
    event.preventDefault();
  });
  return h("div", { class: "completing" }, input, popup, status);
}
