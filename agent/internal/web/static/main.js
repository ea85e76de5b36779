// Shows the page that the URL's fragment names. A fragment never reaches a server or its logs, and may hold searched values.
import { ApiError, agentEvents, get, hasToken, setToken } from "./lib/api.js";
import { h, href } from "./lib/dom.js";
import { acceptDrops, bring } from "./lib/drop.js";
import { startPulse } from "./lib/pulse.js";
import { returnFromProvider, sentence, signInForm, signOut as endSession } from "./lib/signin.js";
import { startTheme } from "./lib/theme.js";
import { failure, notice, siteColour } from "./lib/ui.js";

/**
 * A page gives its title and content. The signal aborts when the reader leaves it.
 * @typedef {(params: URLSearchParams, signal: AbortSignal) => Promise<{title: string, content: Node}>} Page
 */

const PAGES = ["home", "search", "browse", "table", "join", "bring", "around", "srql", "sql", "changes", "review", "federation"];
const RETRY_MS = 1000;

const main = /** @type {HTMLElement} */ (document.getElementById("page"));
const signOut = /** @type {HTMLElement} */ (document.getElementById("sign-out"));
const who = /** @type {HTMLElement} */ (document.getElementById("who"));
const sqlLink = /** @type {HTMLElement} */ (document.querySelector("header nav a[href='#/sql']"));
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

/** @param {{name: string, role: string, sql: boolean} | null} caller */
function showCaller(caller) {
  sqlLink.hidden = !caller?.sql;
  signOut.hidden = !hasToken();
  who.textContent = caller?.name ?? "";
  signOut.title = caller ? `${caller.name}, ${caller.role}` : "";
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
    const [page] = await Promise.all([import(`./pages/${name}.js`), get("caller", {}, signal).then(showCaller), colourSites()]);
    return await page.render(params, signal);
  } catch (error) {
    if (error instanceof ApiError && error.code === "no_snapshot") {
      const status = await get("status", {}, signal).catch(() => ({})); // the error's own message must do
      setTimeout(() => signal.aborted || show(false), RETRY_MS);
      const explained = error.message.includes(": ");
      const causes = [error.message, ...(explained ? [] : [status.failure, status.waiting && `it waits for ${status.waiting}`])].filter(Boolean);
      const progress = h("a", { href: href("federation") }, "See its progress.");
      return { title: "Starting", content: notice("info", causes.map((cause) => `${sentence(cause)} `), "This page opens when it is ready. ", progress) };
    }
    // A browser remembers that a script failed to load, until the page is loaded again.
    if (!(error instanceof ApiError) || error.code === "unreachable") agentEvents.addEventListener("back", () => location.reload(), { signal });
    return { title: "Error", content: failure(error) };
  }
}

/**
 * Takes the place of whatever is shown or being drawn. The URL stays, so the reader comes back to it.
 * @param {string} reason
 * @param {boolean} refused
 */
async function askToSignIn(reason, refused) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  setToken("");
  showCaller(null);
  main.ariaBusy = "true";
  main.replaceChildren();
  const form = await signInForm(reason, refused, () => show(true));
  if (signal.aborted) return;
  document.title = "Sign in · Aurum";
  main.replaceChildren(form);
  main.ariaBusy = "false";
  /** @type {HTMLElement} */ (form.querySelector("[autofocus]")).focus();
}

document.getElementById("search")?.addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = href("search", { q: searchBox.value.trim() });
});
document.getElementById("skip")?.addEventListener("click", () => main.focus());
signOut.addEventListener("click", () => endSession().then(() => {
  showCaller(null);
  show(true);
}, (error) => main.prepend(notice("error", `You are still signed in. ${sentence(error.message)}`))));
agentEvents.addEventListener("unauthorized", (event) => askToSignIn(/** @type {CustomEvent} */ (event).detail, hasToken()));
addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
  if (event.key === "/" && !typing && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    searchBox.focus();
  }
});
addEventListener("hashchange", () => show(true));
acceptDrops();
signOut.addEventListener("click", () => bring(null));
startTheme(/** @type {HTMLElement} */ (document.getElementById("theme")));
startPulse(/** @type {HTMLElement} */ (document.getElementById("silence")));
returnFromProvider().then(() => show(false), (error) => askToSignIn(error.message, true));
