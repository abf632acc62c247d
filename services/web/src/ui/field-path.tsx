import type { ReactNode } from "react";

const MOST_BREAKS = 40;

/** A field's path, which wraps between its steps. */
export function FieldPath({ path }: { readonly path: string }): ReactNode {
  const steps = path.split(/(?=[.[])/);
  return (
    <code className="field-path">
      {steps.length > MOST_BREAKS ? path : steps.flatMap((step, at) => [<wbr key={String(at)} />, step])}
    </code>
  );
}
