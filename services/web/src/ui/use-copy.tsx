import { type ReactNode, useState } from "react";
import { Icon } from "./icon.tsx";

const COPIED = "Copied.";
/** Browsers offer the clipboard only over HTTPS and on localhost. */
const REFUSED = "The browser refused the clipboard, so copy this by hand.";

/** A button that copies the text, and what came of the last click on it. */
export function useCopy(label: string, text: string): readonly [button: ReactNode, outcome: string | undefined] {
  const [outcome, setOutcome] = useState<string>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome(COPIED);
    } catch {
      setOutcome(REFUSED);
    }
  }
  const button = (
    <button type="button" className="button small" onClick={copy}>
      <Icon name={outcome === COPIED ? "check" : "copy"} />
      {label}
    </button>
  );
  return [button, outcome];
}
