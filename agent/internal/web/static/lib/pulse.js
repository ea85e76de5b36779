// @ts-check
// Asks the agent something cheap all the time, to tell a hang from a request that is merely long.
import { ApiError, agentEvents, hasToken, request } from "./api.js";

/** The pause between two probes, and how long one may take. A hang shows within their sum. */
const PAUSE_MS = 2000;
const LIMIT_MS = 4000;

/**
 * Whether the agent answers in time. With a token it also learns if that has ended, which request reports.
 * @returns {Promise<boolean>}
 */
async function probe() {
  // Without credentials a browser uses other connections, so the probe does not queue behind the page's six.
  /** @type {{signal: AbortSignal, credentials: RequestCredentials}} */
  const options = { signal: AbortSignal.timeout(LIMIT_MS), credentials: "omit" };
  try {
    if (hasToken()) await (await request("caller", options)).text();
    else await (await fetch("/healthz", options)).text();
    return true;
  } catch (error) {
    return error instanceof ApiError && error.code !== "unreachable";
  }
}

/**
 * Shows a banner while the agent does not answer, and sends the event "back" when it answers after any failure.
 * @param {HTMLElement} banner
 */
export function startPulse(banner) {
  let failed = false;
  agentEvents.addEventListener("unreachable", () => (failed = true));
  const beat = async () => {
    if (!document.hidden) {
      const alive = await probe();
      banner.hidden = alive;
      if (alive && failed) agentEvents.dispatchEvent(new Event("back"));
      failed = !alive;
    }
    setTimeout(beat, PAUSE_MS);
  };
  setTimeout(beat, PAUSE_MS);
}
