import { type ReactNode, useEffect } from "react";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Driftline`;
  }, [title]);
}

interface PageHeaderProps {
  readonly title: string;
  /** Links to the views that hold this one. */
  readonly trail?: ReactNode;
  readonly badge?: ReactNode;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

export function PageHeader({ title, trail, badge, actions, children }: PageHeaderProps): ReactNode {
  useTitle(title);
  return (
    <header className="page-header">
      <div className="page-heading">
        {trail && (
          <nav className="trail" aria-label="Breadcrumb">
            {trail}
          </nav>
        )}
        <div className="page-title">
          <h1>{title}</h1>
          {badge}
        </div>
        {children}
      </div>
      {actions && <div className="page-actions">{actions}</div>}
    </header>
  );
}

export function Fact({ label, children }: { readonly label: string; readonly children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

interface SectionProps {
  readonly title: string;
  readonly aside?: ReactNode;
  readonly children: ReactNode;
}

export function Section({ title, aside, children }: SectionProps): ReactNode {
  return (
    <section className="section">
      <div className="section-heading">
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

interface TableProps {
  readonly columns: readonly string[];
  readonly className?: string;
  readonly children: ReactNode;
}

export function Table({ columns, className = "", children }: TableProps): ReactNode {
  return (
    <table className={`table ${className}`}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
