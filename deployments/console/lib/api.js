// Calls the Gateway with the key. The key lives in this tab's sessionStorage, and never in an address.

export class ApiError extends Error {
  /** The status is 0 if no answer came. */
  constructor(status, detail = "") {
    super(detail);
    this.status = status;
  }
}

/** `userId` is the person on show. It stays out of the address, because the browser's history outlives an erasure. */
export const session = { key: null, me: null, userId: "" };

export const can = (scope) => session.me.scopes.includes(scope);

export async function signIn(key) {
  if (/[^\x20-\x7e]/.test(key)) throw new ApiError(401); // A header cannot carry it.
  session.key = key;
  session.me = await get("/v1/me");
  sessionStorage.setItem("key", key);
}

export async function resume() {
  const key = sessionStorage.getItem("key");
  try {
    if (key) await signIn(key);
  } catch (error) {
    if (error.status === 401) sessionStorage.removeItem("key");
    throw error;
  }
}

/** Reloads, so that nothing that the key read stays in memory. */
export function signOut() {
  sessionStorage.removeItem("key");
  location.reload();
}

export async function request(method, path, { query = {}, body } = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  const response = await fetch(search.size ? `${path}?${search}` : path, {
    method,
    headers: { Authorization: `Bearer ${session.key}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    cache: "no-store",
  }).catch(() => Promise.reject(new ApiError(0)));
  if (response.ok) return response;
  if (response.status === 401 && session.me) location.reload(); // Revoked: `resume` then says so.
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail);
}

export const get = async (path, query) => (await request("GET", path, { query })).json();

export async function send(method, path, body) {
  const response = await request(method, path, { body });
  return response.status === 204 ? null : response.json();
}

/** Follows `next_cursor` until there are `wanted` items or no more. */
export async function list(path, field, query, wanted = Infinity) {
  const items = [];
  let cursor = null;
  do {
    const page = await get(path, { ...query, cursor });
    items.push(...page[field]);
    cursor = page.next_cursor;
  } while (cursor && items.length < wanted);
  return { items, more: Boolean(cursor) };
}
