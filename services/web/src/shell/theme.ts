import { oneOf } from "../routing/location.ts";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

const KEY = "driftline.theme";

export function savedTheme(): Theme {
  try {
    return oneOf(THEMES, localStorage.getItem(KEY)) ?? "system";
  } catch {
    return "system";
  }
}

export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    // Where storage is refused, the choice lasts until the page is closed.
  }
}
