const KEY = "driftline.token";

/** Holds the token where the browser refuses storage. */
let inMemory: string | undefined;

export function readToken(): string | undefined {
  try {
    return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? undefined;
  } catch {
    return inMemory;
  }
}

/** Keeps the token for this tab, or if asked for every tab of this browser. `undefined` forgets it. */
export function storeToken(token: string | undefined, { remember = false } = {}): void {
  inMemory = token;
  try {
    sessionStorage.removeItem(KEY);
    localStorage.removeItem(KEY);
    if (token !== undefined) (remember ? localStorage : sessionStorage).setItem(KEY, token);
  } catch {
    // `inMemory` serves until the page is closed.
  }
}
