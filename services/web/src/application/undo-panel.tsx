import { undoCommand } from "@driftline/diff/remedies";
import type { ResourceVerdict } from "@driftline/model";
import type { ReactNode } from "react";
import { Icon } from "../ui/icon.tsx";
import { useCopy } from "../ui/use-copy.tsx";
import { LongText } from "../yaml/long-text.tsx";

/** How to take back what was changed in the cluster. The page runs nothing itself. */
export function UndoPanel({ cluster, resource }: { cluster: string; resource: ResourceVerdict }): ReactNode {
  const command = undoCommand(resource, cluster);
  const [button, outcome] = useCopy("Copy the command", `${command}\n`);
  if (!resource.undo) return null;
  return (
    <section className="undo">
      <div className="undo-heading">
        <h3>
          <Icon name="undo" /> To undo it
        </h3>
        <p className="muted">
          {command && "Run this, with your own name for the context. It changes nothing if the object has moved on. "}
          {command && resource.undo.manual && "Then, by hand: "}
          {resource.undo.manual}
        </p>
        <span role="status">{outcome}</span>
        {command && button}
      </div>
      {command && (
        <pre className="yaml">
          {command.split("\n").map((line, at) => (
            <LongText key={String(at)} text={`${line}\n`} />
          ))}
        </pre>
      )}
    </section>
  );
}
