import type { DeployerState, Report } from "@driftline/model";
import type { ReactNode } from "react";
import { labelsOf } from "../clusters/sight.ts";
import { Facts } from "../ui/page.tsx";
import { Revision } from "../ui/revision.tsx";
import { Notice } from "../ui/states.tsx";
import { Writer } from "../ui/writer.tsx";

const ORIGINS = { config: "driftline.yaml", argocd: "Argo CD", flux: "Flux", helm: "Helm" } as const;

export function ApplicationFacts({ report }: { readonly report: Report }): ReactNode {
  const { source, revision, namespace, origin, deployer } = report;
  // Flux puts a branch and an algorithm before a commit's hash.
  const deployed =
    deployer?.revision !== revision && !deployer?.revision?.endsWith(`:${revision}`) && deployer?.revision;
  const facts = {
    Source: source,
    Revision: revision && <Revision revision={revision} />,
    Deployed: deployed && <Revision revision={deployed} />,
    Namespace: namespace,
    "Deployed by": deployer && describeDeployer(deployer),
    "Found in": !deployer && ORIGINS[origin],
    Labels: labelsOf(report).join(", "),
  };
  return <Facts facts={facts} />;
}

function describeDeployer({ tool, deploying, suspended, selfHeal }: DeployerState): string {
  const healing = selfHeal !== null && `self-heal ${selfHeal ? "on" : "off"}`;
  return [ORIGINS[tool], deploying && "deploying now", suspended && "suspended", healing].filter(Boolean).join(", ");
}

/** What a reader must know before trusting the verdict. */
export function ApplicationNotices({ report }: { readonly report: Report }): ReactNode {
  const { problems, warnings, deployer } = report;
  return (
    <>
      {problems.length > 0 && (
        <Notice tone="unknown" icon="blind">
          <strong>Not everything could be read, so drift may go unseen.</strong>
          {problems.map((problem) => (
            <p key={problem}>{problem}</p>
          ))}
        </Notice>
      )}
      {deployer?.overrides?.length ? (
        <Notice tone="quiet" icon="edit">
          <strong>These were set in {ORIGINS[deployer.tool]}, outside Git. They count as part of the source.</strong>
          {deployer.overrides.map(({ name, value, manager }) => (
            <p key={name}>
              <code>
                {name}={value}
              </code>{" "}
              <Writer manager={manager} />
            </p>
          ))}
        </Notice>
      ) : null}
      {warnings.length > 0 && (
        <Notice tone="quiet" icon="info">
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
    </>
  );
}
