// Keeps a part of a page in step with the agent.
import { h } from "./dom.js";
import { notice } from "./ui.js";

const POLL_MS = 2000;

/**
 * Draws an answer, and draws again whenever a later one differs, until the reader leaves the page.
 * `trouble` says when the agent has stopped answering, and `refresh` asks at once.
 * @template Answer
 * @param {Answer} first
 * @param {() => Promise<Answer>} load
 * @param {(answer: Answer) => void} draw
 * @param {AbortSignal} signal
 * @returns {{trouble: HTMLElement, refresh: () => Promise<void>}}
 */
export function follow(first, load, draw, signal) {
  const trouble = h("div");
  let [shown, asked, answered] = [JSON.stringify(first), 0, 0];
  const refresh = async () => {
    const turn = ++asked;
    try {
      const answer = await load();
      if (turn < answered) return; // a later request has overtaken this one
      answered = turn;
      trouble.replaceChildren();
      const text = JSON.stringify(answer);
      if (text !== shown) draw(answer);
      shown = text;
    } catch (error) {
      const text = `${/** @type {Error} */ (error).message} What follows may be out of date.`;
      if (trouble.textContent !== text) trouble.replaceChildren(notice("error", text));
    }
  };
  const poll = () => setTimeout(async () => {
    if (signal.aborted) return;
    if (!document.hidden) await refresh();
    poll();
  }, POLL_MS);
  draw(first);
  poll();
  return { trouble, refresh };
}
