// Shows the page that the URL's fragment names. A fragment never reaches a server or its logs, and may hold searched values.
import { ApiError, get, hasToken, setToken } from "./lib/api.js";
import { h, href } from "./lib/dom.js";
import { startTheme } from "./lib/theme.js";
import { failure, notice, siteColour } from "./lib/ui.js";

/**
 * A page gives its title and content. The signal aborts when the reader leaves it.
 * @typedef {(params: URLSearchParams, signal: AbortSignal) => Promise<{title: string, content: Node}>} Page
 */

const PAGES = ["home", "search", "browse", "table", "join", "around", "srql", "sql", "changes", "review", "federation"];
const RETRY_MS = 1000;

const main = /** @type {HTMLElement} */ (document.getElementById("page"));
const signOut = /** @type {HTMLElement} */ (document.getElementById("sign-out"));
const searchBox = /** @type {HTMLInputElement} */ (document.querySelector("#search input"));
let leaving = new AbortController();
let sitesColoured = false;
/**
 * How far each entry of the history was scrolled when the reader left it.
 * @type {Map<number, number>}
 */
const places = new Map();
let shownEntry = 0;
history.scrollRestoration = "manual"; // the browser would try before the page is there

/** Gives out colours in one order, so that a site's colour does not depend on the page that was opened first. */
async function colourSites() {
  if (sitesColoured) return;
  const members = await get("members").catch(() => null); // the page's own requests report the cause
  members?.results.map((/** @type {{site: string}} */ member) => member.site).sort().forEach(siteColour);
  sitesColoured = members !== null;
}

/** @param {boolean} moveFocus */
async function show(moveFocus) {
  leaving.abort();
  if (location.hash.startsWith("#token=")) {
    setToken(location.hash.slice("#token=".length));
    history.replaceState(null, "", location.pathname);
  }
  places.set(shownEntry, scrollY);
  if (!history.state?.entry) history.replaceState({ entry: Math.random() }, "");
  const { entry } = history.state;
  const { signal } = (leaving = new AbortController());
  const url = new URL(location.hash.replace(/^#\/*/, "./"), location.origin);
  const name = url.pathname.slice(1) || "home";
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.getAttribute("href") === href(name) ? "page" : null;
  }
  const typing = !moveFocus && document.activeElement === searchBox;
  if (!typing) searchBox.value = name === "search" ? (url.searchParams.get("q") ?? "") : "";
  signOut.hidden = !hasToken();
  main.ariaBusy = "true";
  const { title, content } = await render(name, url.searchParams, signal);
  if (signal.aborted) return;
  document.title = title ? `${title} · Aurum` : "Aurum";
  main.replaceChildren(content);
  main.ariaBusy = "false";
  if (moveFocus) scrollTo(0, 0);
  const first = /** @type {HTMLElement | null} */ (main.querySelector("[autofocus]"));
  if (first) first.focus();
  else if (moveFocus) main.focus({ preventScroll: true });
  if (places.has(entry) && entry !== shownEntry) scrollTo(0, places.get(entry) ?? 0);
  shownEntry = entry;
}

/**
 * @param {string} name
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 * @returns {ReturnType<Page>}
 */
async function render(name, params, signal) {
  if (!PAGES.includes(name)) return { title: "Not found", content: notice("error", "There is no such page.") };
  try {
    const [page] = await Promise.all([import(`./pages/${name}.js`), colourSites()]);
    return await page.render(params, signal);
  } catch (error) {
    if (error instanceof ApiError && error.code === "unauthorized") return { title: "Sign in", content: signIn(error.message) };
    if (error instanceof ApiError && error.code === "no_snapshot") {
      setTimeout(() => signal.aborted || show(false), RETRY_MS);
      const progress = h("a", { href: href("federation") }, "See its progress.");
      return { title: "Starting", content: notice("info", "The agent is reading its sources. This page opens when it is done. ", progress) };
    }
    return { title: "Error", content: failure(error) };
  }
}

/**
 * @param {string} reason
 * @returns {HTMLElement}
 */
function signIn(reason) {
  const token = h("input", { type: "password", required: true, autofocus: true, autocomplete: "off" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    setToken(token.value.trim());
    show(true);
  };
  return h("form", { class: "card sign-in", onsubmit },
    h("h1", {}, "Sign in"),
    hasToken() && notice("error", "The agent refused that token."),
    h("p", { class: "muted" }, `${reason[0].toUpperCase()}${reason.slice(1)}. A token is kept until you close this tab.`),
    h("label", {}, "Token", token),
    h("button", { class: "primary" }, "Sign in"));
}

document.getElementById("search")?.addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = href("search", { q: searchBox.value.trim() });
});
document.getElementById("skip")?.addEventListener("click", () => main.focus());
signOut.addEventListener("click", () => {
  setToken("");
  show(true);
});
addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
  if (event.key === "/" && !typing && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    searchBox.focus();
  }
});
addEventListener("hashchange", () => show(true));
startTheme(/** @type {HTMLElement} */ (document.getElementById("theme")));
show(false);
