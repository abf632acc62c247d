import type { ReactNode } from "react";
import { Link } from "../routing/link.tsx";
import { applicationHref } from "../routing/routes.ts";
import { useCapped } from "../ui/more.tsx";

export interface RowProps {
  /** Whether to name the application and the cluster. */
  readonly withApplication: boolean;
}

interface InApplicationProps {
  readonly cluster: string;
  readonly application?: string | null;
  readonly at?: string;
}

/** `in shop on prod-eu`. */
export function InApplication({ cluster, application, at }: InApplicationProps): ReactNode {
  return (
    <span className="muted">
      {application && (
        <>
          in{" "}
          <Link className="quiet-link" href={applicationHref(cluster, application, { at })}>
            {application}
          </Link>{" "}
        </>
      )}
      on {cluster}
    </span>
  );
}

export function InGap(): ReactNode {
  return <span className="chip chip-unknown">at some time in a gap</span>;
}

const MOST_FIELDS = 4;

/** The first few of a row's fields, and a button for the rest. */
export function Fields({ children }: { readonly children: readonly ReactNode[] }): ReactNode {
  const [shown, more] = useCapped(children, MOST_FIELDS, 100);
  return (
    <>
      {shown}
      {more}
    </>
  );
}
