// The form that the SRQL and SQL consoles share.
import { withCompletion } from "./completion.js";
import { h } from "./dom.js";

/**
 * A text area that Ctrl+Enter submits. Tab leaves it, as it does any field.
 * @param {{label: string, drafts: ReturnType<typeof import("./drafts.js").draftsOf>, complete: import("./names.js").Completer, placeholder: string, run: () => unknown}} options
 * @param {...import("./dom.js").Child} controls shown beside the button
 * @returns {{form: HTMLFormElement, input: HTMLTextAreaElement}}
 */
export function editor({ label, drafts, complete, placeholder, run }, ...controls) {
  const input = h("textarea", { "aria-label": label, "aria-keyshortcuts": "Control+Enter Control+Space", placeholder, rows: 5, required: true, autofocus: true, spellcheck: "false", autocapitalize: "off" }, drafts.text);
  input.addEventListener("input", () => drafts.keep(input.value));
  const form = h("form", { class: "editor" }, withCompletion(input, complete),
    h("div", { class: "row" },
      h("button", { class: "primary" }, "Run"), ...controls,
      h("span", { class: "muted shortcut" }, h("kbd", {}, "Ctrl"), " + ", h("kbd", {}, "Enter"), " runs · ", h("kbd", {}, "Ctrl"), " + ", h("kbd", {}, "Space"), " completes")));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  return { form, input };
}

/**
 * Enters a URL in the history without drawing the page again, so the caret stays where it is.
 * @param {string} url
 */
export function remember(url) {
  if (url !== location.hash) history.pushState(null, "", url);
}
