import type { ReactNode } from "react";

interface WriterProps {
  readonly user?: string | null;
  readonly manager?: string | null;
}

/** `by alice with kubectl-edit`, or as much of it as is known. */
export function Writer({ user, manager }: WriterProps): ReactNode {
  if (!user && !manager) return null;
  return (
    <span>
      by <bdi className="writer">{user || manager}</bdi>
      {user && manager && (
        <>
          {" "}
          with <bdi>{manager}</bdi>
        </>
      )}
    </span>
  );
}
