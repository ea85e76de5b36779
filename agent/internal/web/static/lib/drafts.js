// Keeps what was typed into the consoles, in this tab, until its owner signs out.

const KEY = "aurum.drafts";
/** How many texts are kept, for all consoles together. */
const MAX_DRAFTS = 20;

/** @typedef {{owner: string, page: string, base: string, text: string}} Draft `base` is the text in the URL at which it was typed */

/** @type {() => Draft[]} */
const kept = () => JSON.parse(sessionStorage.getItem(KEY) ?? "[]");

/**
 * One person's drafts for one console.
 * @param {string} page
 * @param {string} owner
 * @param {string} base the text in the URL; without one, the console opens with what was last typed
 */
export function draftsOf(page, owner, base) {
  const own = (/** @type {Draft} */ draft) => draft.owner === owner && draft.page === page;
  const others = () => kept().filter((draft) => draft.owner === owner && !(own(draft) && draft.base === base));
  /** @type {(drafts: Draft[]) => void} */
  const store = (drafts) => {
    try {
      sessionStorage.setItem(KEY, JSON.stringify(drafts.slice(0, MAX_DRAFTS)));
    } catch {
      if (drafts.length > 0) store(drafts.slice(0, -1)); // the storage is full, so the oldest goes
    }
  };
  /** @type {(text: string) => void} */
  const keep = (text) => store([{ owner, page, base, text }, ...others()]);
  return {
    text: kept().find((draft) => own(draft) && (!base || draft.base === base))?.text ?? base,
    keep,
    /** @param {string} text it goes into a new URL, and the earlier one shows its own text again */
    ran(text) {
      store(others());
      base = text;
      keep(text);
    },
  };
}

export function forgetDrafts() {
  sessionStorage.removeItem(KEY);
}
