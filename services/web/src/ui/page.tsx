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
  /** A sentence below the title. */
  readonly lead?: ReactNode;
  readonly children?: ReactNode;
}

export function PageHeader({ title, trail, badge, actions, lead, children }: PageHeaderProps): ReactNode {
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
        {lead && <p className="page-lead">{lead}</p>}
        {children}
      </div>
      {actions && <div className="page-actions">{actions}</div>}
    </header>
  );
}

/** Those that have a value, by their labels. */
export function Facts({ facts }: { readonly facts: Readonly<Record<string, ReactNode>> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value);
  return (
    <dl className="facts">
      {known.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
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
