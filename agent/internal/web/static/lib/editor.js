// The form that the SRQL and SQL consoles share.
import { h } from "./dom.js";

/**
 * A text area that Ctrl+Enter submits. Tab leaves it, as it does any field.
 * @param {{label: string, text: string, placeholder: string, run: () => unknown}} options
 * @param {...import("./dom.js").Child} controls shown beside the button
 * @returns {{form: HTMLFormElement, input: HTMLTextAreaElement}}
 */
export function editor({ label, text, placeholder, run }, ...controls) {
  const input = h("textarea", { "aria-label": label, "aria-keyshortcuts": "Control+Enter", placeholder, rows: 5, required: true, autofocus: true, spellcheck: "false", autocapitalize: "off" }, text);
  const form = h("form", { class: "editor" }, input,
    h("div", { class: "row" },
      h("button", { class: "primary" }, "Run"), ...controls,
      h("span", { class: "muted shortcut" }, h("kbd", {}, "Ctrl"), " + ", h("kbd", {}, "Enter"), " runs")));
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
