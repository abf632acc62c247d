import { formatSuggestedRule, suggestRule } from "@driftline/diff/remedies";
import type { Difference, ResourceVerdict } from "@driftline/model";
import type { ReactNode } from "react";
import { useCopy } from "../ui/use-copy.tsx";

interface AcceptProps {
  readonly cluster: string;
  readonly resource: ResourceVerdict;
  /** Absent for a resource that is missing or extraneous as a whole. */
  readonly difference?: Difference;
}

export function AcceptButton({ cluster, resource, difference }: AcceptProps): ReactNode {
  const rule = suggestRule(cluster, resource, difference);
  const text = rule ? formatSuggestedRule(rule) : "";
  const [button, outcome] = useCopy("Copy rule to accept", text);
  if (!rule) return null;

  return (
    <>
      {button}
      <div className="accept" role="status">
        {outcome && (
          <>
            <p>
              {outcome} Add it to the list <code>rules.{rule.list}</code> in <code>driftline.yaml</code>. Nothing has
              been changed.
            </p>
            <pre className="yaml">{text}</pre>
          </>
        )}
      </div>
    </>
  );
}
