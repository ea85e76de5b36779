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
 * @param {{body?: object, signal?: AbortSignal}} options a body makes it a POST
 * @returns {Promise<Response>}
 */
export async function request(route, { body, signal }) {
  const headers = new Headers(body && { "Content-Type": "application/json" });
  if (hasToken()) headers.set("Authorization", `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`);
  const response = await fetch(`/v1/${route}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal }).catch((error) => {
    const doubt = body && WRITES.test(route) ? " The change may still take effect, and is safe to repeat." : "";
    throw signal?.aborted ? error : new ApiError({ code: "unreachable", message: `The agent does not answer.${doubt}` });
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => null);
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
