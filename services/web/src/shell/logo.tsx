import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <span className="logo">
      <svg viewBox="0 0 20 16" aria-hidden="true">
        <path className="logo-drift" d="M2 12c8 0 8-8 16-8" />
        <path d="M2 12h16" />
      </svg>
      Driftline
    </span>
  );
}
