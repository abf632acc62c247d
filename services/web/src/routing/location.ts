import { useMemo, useSyncExternalStore } from "react";
import { Store } from "../live/store.ts";
import { type Params, queryString } from "./routes.ts";
import { rememberScroll } from "./scroll.ts";

const address = new Store(location.href);
addEventListener("popstate", () => address.set(location.href));

export function navigate(href: string, { replace = false } = {}): void {
  const leavesView = new URL(href, location.href).pathname !== location.pathname;
  if (!replace) rememberScroll();
  history[replace ? "replaceState" : "pushState"](null, "", href);
  if (leavesView) window.scrollTo(0, 0);
  address.set(location.href);
}

export function usePathname(): string {
  return useSyncExternalStore(address.subscribe, () => location.pathname);
}

export function useParams(): URLSearchParams {
  const search = useSyncExternalStore(address.subscribe, () => location.search);
  return useMemo(() => new URLSearchParams(search), [search]);
}

/** The present address with some of its parameters changed. */
export function hrefWith(changes: Params): string {
  return location.pathname + queryString({ ...Object.fromEntries(new URLSearchParams(location.search)), ...changes });
}

/** Changes filters in place, so that Back leaves the view and does not undo each keystroke. */
export function setParams(changes: Params): void {
  navigate(hrefWith(changes), { replace: true });
}

/** The parameter's value if it is one of the choices. */
export function oneOf<T extends string>(choices: readonly T[], value: string | null): T | undefined {
  return choices.find((choice) => choice === value);
}
