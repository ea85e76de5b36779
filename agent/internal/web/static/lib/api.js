// Calls the agent's HTTP API.

const TOKEN_KEY = "aurum.token";
const WRITES = /^(notes|link|unlink|proposals|decisions|views|access)\b/;

/** The agent's reason for not answering. */
export class ApiError extends Error {
  /** @param {{code: string, message: string, line?: number, column?: number, suggestion?: string, excerpt?: string}} detail */
  constructor(detail) {
    super(detail.message);
    this.code = detail.code;
    this.detail = detail;
  }
}

/** Tells the frame what any request learns: "unreachable", "back", and "unauthorized" with its reason as the detail. */
export const agentEvents = new EventTarget();

/** @param {string} token empty to sign out */
export function setToken(token) {
  sessionStorage.setItem(TOKEN_KEY, encodeURI(token)); // a header takes only ASCII
}

/** @returns {boolean} */
export function hasToken() {
  return Boolean(sessionStorage.getItem(TOKEN_KEY));
}

/**
 * A response whose status is 200; any other is thrown as an ApiError.
 * @param {string} route such as "tables", under /v1
 * @param {{body?: object, signal?: AbortSignal, credentials?: RequestCredentials, accept?: string}} options a body makes it a POST
 * @returns {Promise<Response>}
 */
export async function request(route, { body, signal, credentials, accept }) {
  const headers = new Headers(body && { "Content-Type": "application/json" });
  const token = sessionStorage.getItem(TOKEN_KEY);
  if (accept) headers.set("Accept", accept);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(`/v1/${route}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal, credentials }).catch((error) => {
    const doubt = body && WRITES.test(route) ? " The change may still take effect, and is safe to repeat." : "";
    if (!signal?.aborted) agentEvents.dispatchEvent(new Event("unreachable"));
    throw signal?.aborted ? error : new ApiError({ code: "unreachable", message: `The agent does not answer.${doubt}` });
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => null);
  if (failure?.error?.code === "unauthorized" && !route.startsWith("sign-") && token === sessionStorage.getItem(TOKEN_KEY)) {
    agentEvents.dispatchEvent(new CustomEvent("unauthorized", { detail: failure.error.message }));
  }
  throw new ApiError(failure?.error ?? { code: "internal", message: `The agent answered with the status ${response.status}.` });
}

/**
 * @param {string} route
 * @param {Record<string, string>} params
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function get(route, params = {}, signal) {
  return (await request(`${route}?${new URLSearchParams(params)}`, { signal })).json();
}

/**
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function post(route, body, signal) {
  return (await request(route, { body, signal })).json();
}
