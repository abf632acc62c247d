import { type ReactNode, useEffect, useRef } from "react";
import { navigate } from "../routing/location.ts";
import { hrefOf } from "../routing/routes.ts";
import { Icon } from "../ui/icon.tsx";
import { SECTIONS } from "./sections.ts";

const HELP = [
  ["/", "Search, or go to the first filter"],
  ...SECTIONS.map(({ key, title }) => [`g ${key}`, `Go to ${title}`]),
  ["← ↑ ↓ →", "Move in the grid or the chart"],
  ["Enter", "Open what the cursor is on"],
  ["?", "Show this help"],
];
const CHORD_MS = 1500;

/** The page's single-key shortcuts, and a button that lists them. */
export function Shortcuts(): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    let chordEnds = 0;
    function onKeyDown(event: KeyboardEvent): void {
      const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
      if (typing || event.ctrlKey || event.metaKey || event.altKey || dialog.current?.open) return;
      const section = event.timeStamp < chordEnds ? SECTIONS.find(({ key }) => key === event.key) : undefined;
      chordEnds = event.key === "g" ? event.timeStamp + CHORD_MS : 0;
      if (section) navigate(hrefOf({ kind: section.kind }));
      else if (event.key === "?") dialog.current?.showModal();
      else if (event.key === "/") {
        const filter = document.querySelector<HTMLInputElement>(".toolbar input");
        if (filter) event.preventDefault();
        filter?.focus();
      }
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <>
      <button
        type="button"
        className="bar-button wide-only"
        title="Keyboard shortcuts"
        aria-label="Keyboard shortcuts"
        onClick={() => dialog.current?.showModal()}
      >
        <Icon name="keyboard" />
      </button>
      <dialog ref={dialog} className="card dialog" aria-label="Keyboard shortcuts">
        <h2>Keyboard shortcuts</h2>
        <dl>
          {HELP.map(([keys, meaning]) => (
            <div key={keys}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
        <button type="button" className="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </dialog>
    </>
  );
}
