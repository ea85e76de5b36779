// @ts-check
// Signing in, through the site's provider or with a token, and signing out.
import { ApiError, get, post, setToken } from "./api.js";
import { h } from "./dom.js";
import { forgetDrafts } from "./drafts.js";
import { failure, notice } from "./ui.js";

/** Where a tab keeps its sign-in while it is at the provider. */
const PENDING_KEY = "aurum.sign-in";

/** @type {(text: string) => string} */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;

/**
 * @param {string} reason why the agent asks
 * @param {boolean} refused whether something was tried, and failed
 * @param {() => void} retry is called once a token is given
 * @returns {Promise<HTMLElement>}
 */
export async function signInForm(reason, refused, retry) {
  const { provider } = await get("sign-in").catch(() => ({})); // a token may still do
  const alert = h("div", {}, refused ? notice("error", sentence(reason)) : h("p", { class: "muted" }, sentence(reason)));
  const token = h("input", { type: "password", required: true, autofocus: !provider, autocomplete: "off" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    setToken(token.value.trim());
    retry();
  };
  const onclick = () => leaveForProvider().catch((error) =>
    alert.replaceChildren(error instanceof ApiError ? notice("error", sentence(error.message)) : failure(error)));
  return h("form", { class: "card sign-in", onsubmit },
    h("h1", {}, "Sign in"),
    alert,
    provider && h("button", { type: "button", class: "primary provider", autofocus: true, onclick }, `Sign in with ${provider}`),
    h("label", {}, provider ? "Or give a token" : "Token", token),
    h("button", { class: !provider && "primary" }, provider ? "Use the token" : "Sign in"),
    h("p", { class: "muted" }, "You stay signed in until you close this tab, at the latest."));
}

async function leaveForProvider() {
  const { url, ticket } = await post("sign-in/start", {});
  sessionStorage.setItem(PENDING_KEY, JSON.stringify({ ticket, page: location.hash }));
  location.assign(url);
}

/**
 * Ends a sign-in, if the provider has just sent the browser back, and returns to the page at which it began.
 * @returns {Promise<void>}
 */
export async function returnFromProvider() {
  const back = new URLSearchParams(location.search);
  if (!back.has("code") && !back.has("error")) return;
  /** @type {{ticket: string, page: string} | null} */
  const pending = JSON.parse(sessionStorage.getItem(PENDING_KEY) ?? "null");
  sessionStorage.removeItem(PENDING_KEY);
  history.replaceState(null, "", `/${pending?.page ?? ""}`);
  if (!pending) throw new ApiError({ code: "unauthorized", message: "this sign-in was not started in this tab: start again" });
  const fields = Object.fromEntries(["state", "code", "iss", "error"].map((name) => [name, back.get(name) ?? ""]));
  setToken((await post("sign-in/finish", { ticket: pending.ticket, ...fields })).token);
}

/**
 * Ends the session at the agent, and forgets it. A token has none. It fails if the agent could not be told.
 * @returns {Promise<void>}
 */
export async function signOut() {
  await post("sign-out", {}).catch((error) => {
    if (!(error instanceof ApiError && ["refused", "unauthorized"].includes(error.code))) throw error;
  });
  setToken("");
  forgetDrafts();
}
