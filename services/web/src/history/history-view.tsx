import type { ReactNode } from "react";
import { PageHeader } from "../ui/page.tsx";
import { HistoryPanel } from "./history-panel.tsx";

export function HistoryView(): ReactNode {
  return (
    <div className="page">
      <PageHeader title="History">
        <p className="page-lead">Each episode of drift, each change to a tracked object, and each gap in the record.</p>
      </PageHeader>
      <HistoryPanel />
    </div>
  );
}
