import type { ReactNode } from "react";
import { hasStatus } from "../api/client.ts";
import { Icon, type IconName } from "./icon.tsx";

interface EmptyProps {
  readonly icon?: IconName;
  readonly title: string;
  readonly children?: ReactNode;
}

export function Empty({ icon, title, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      {icon && <Icon name={icon} className={`empty-${icon}`} />}
      <p className="empty-title">{title}</p>
      {children}
    </div>
  );
}

export function EmptyCard(props: EmptyProps): ReactNode {
  return (
    <div className="card">
      <Empty {...props} />
    </div>
  );
}

export function Loading({ what }: { readonly what: string }): ReactNode {
  return (
    <div className="loading" role="status">
      <span className="visually-hidden">Loading {what}</span>
      <i />
      <i />
      <i />
    </div>
  );
}

interface FailureProps {
  readonly what: string;
  readonly error: Error;
  readonly retry: () => void;
}

export function Failure({ what, error, retry }: FailureProps): ReactNode {
  return (
    <div role="alert">
      <Empty icon="warning" title={`Could not ${hasStatus(error, 404) ? "find" : "load"} ${what}`}>
        <p>{error.message}</p>
        <button type="button" className="button" onClick={retry}>
          Try again
        </button>
      </Empty>
    </div>
  );
}

export interface Loadable<T> {
  readonly data?: T;
  readonly error: Error | null;
  refetch(): unknown;
}

interface LoadedProps<T> {
  /** Completes "Could not load …". */
  readonly what: string;
  readonly query: Loadable<T>;
  /** Shown in place of a list that has no items. */
  readonly empty?: ReactNode;
  readonly children: (data: T) => ReactNode;
}

/** Shows a query's data, or why there is none. Data that could not be refreshed stays, and says so. */
export function Loaded<T>({ what, query, empty, children }: LoadedProps<T>): ReactNode {
  const { data, error } = query;
  if (error && (data === undefined || hasStatus(error, 404))) {
    return <Failure what={what} error={error} retry={() => query.refetch()} />;
  }
  if (data === undefined) return <Loading what={what} />;
  return (
    <>
      {error && (
        <p className="stale">
          <Icon name="warning" /> This may be out of date. {error.message}
        </p>
      )}
      {empty && Array.isArray(data) && data.length === 0 ? empty : children(data)}
    </>
  );
}

export function LoadedCard<T>(props: LoadedProps<T>): ReactNode {
  return (
    <div className="card">
      <Loaded {...props} />
    </div>
  );
}

/** Why what the reader just asked for has failed. */
export function Alert({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <p className="tone-critical" role="alert">
      {children}
    </p>
  );
}

interface NoticeProps {
  readonly tone: "unknown" | "drift" | "quiet" | "past";
  readonly icon: IconName;
  readonly children: ReactNode;
}

export function Notice({ tone, icon, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice notice-${tone}`}>
      <Icon name={icon} />
      <div>{children}</div>
    </div>
  );
}
