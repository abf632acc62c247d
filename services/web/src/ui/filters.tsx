import { type ReactNode, useEffect, useId, useState } from "react";
import { Link } from "../routing/link.tsx";
import { hrefWith, setParams, useParams } from "../routing/location.ts";
import { Icon } from "./icon.tsx";

// Each control keeps its value in the URL parameter `name`.

interface FilterProps {
  readonly name: string;
  readonly label: string;
}

const TYPING_PAUSE_MS = 150;

/** A parameter's text as it is typed. The URL follows at each pause, since browsers limit how often it may change. */
function useDraft(name: string): readonly [string, (text: string) => void] {
  const saved = useParams().get(name) ?? "";
  const [draft, setDraft] = useState<string>();
  useEffect(() => {
    if (draft === undefined) return undefined;
    const timer = setTimeout(() => {
      setParams({ [name]: draft });
      setDraft(undefined);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [name, draft]);
  return [draft ?? saved, setDraft];
}

export function SearchFilter({ name, label }: FilterProps): ReactNode {
  const [text, setText] = useDraft(name);
  return (
    <div className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <kbd>/</kbd>
    </div>
  );
}

export function TextFilter({
  name,
  label,
  suggestions,
  placeholder = "Any",
}: FilterProps & { readonly suggestions: readonly string[]; readonly placeholder?: string }): ReactNode {
  const listId = useId();
  const [text, setText] = useDraft(name);
  return (
    <label className="field">
      <span>{label}</span>
      <input
        placeholder={placeholder}
        list={listId}
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <datalist id={listId}>
        {suggestions.map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </label>
  );
}

export function ToggleFilter({ name, label }: FilterProps): ReactNode {
  const checked = useParams().get(name) === "true";
  return (
    <label className="toggle">
      <input type="checkbox" checked={checked} onChange={() => setParams({ [name]: !checked })} />
      {label}
    </label>
  );
}

interface ChoiceProps extends FilterProps {
  readonly current: string | undefined;
  /** The label of each value. An empty value leaves the parameter out. */
  readonly choices: Readonly<Record<string, string>>;
}

export function ChoiceFilter({ name, label, current = "", choices }: ChoiceProps): ReactNode {
  return (
    <nav className="choices" aria-label={label}>
      {Object.entries(choices).map(([value, text]) => (
        <Link key={value} href={hrefWith({ [name]: value })} aria-current={value === current}>
          {text}
        </Link>
      ))}
    </nav>
  );
}
