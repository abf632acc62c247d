import { getOwn, memoize, type StringMap } from "@driftline/model";

interface Requirement {
  readonly key: string;
  /** Absent where the key need only exist. */
  readonly values?: readonly string[];
  readonly negated: boolean;
}

const CLAUSE = /(?:\([^()]*\)|[^,])+/g;
const EXISTENCE = /^(!?)\s*([\w./-]+)$/;
const EQUALITY = /^([\w./-]+)\s*(==|=|!=)\s*([\w./:-]*)$/;
const MEMBERSHIP = /^([\w./-]+)\s+(in|notin)\s*\(([\w.,/:\s-]*)\)$/;

function parseClause(clause: string): Requirement | undefined {
  const [, bang, existingKey] = EXISTENCE.exec(clause) ?? [];
  if (existingKey) return { key: existingKey, negated: bang === "!" };
  const [, key, operator, operands = ""] = EQUALITY.exec(clause) ?? MEMBERSHIP.exec(clause) ?? [];
  if (!key) return undefined;
  const values = operands.split(",").map((value) => value.trim());
  return { key, values, negated: operator === "!=" || operator === "notin" };
}

const parse = memoize((selector): readonly Requirement[] | string => {
  const requirements: Requirement[] = [];
  for (const clause of selector.trim().match(CLAUSE) ?? []) {
    const requirement = parseClause(clause.trim());
    if (!requirement)
      return `"${clause.trim()}" is not one of key, !key, key=value, key!=value, key in (a,b), key notin (a,b)`;
    requirements.push(requirement);
  }
  return requirements;
});

/** Why the text is not a Kubernetes label selector, if it is not. */
export function labelSelectorProblem(selector: string): string | undefined {
  const parsed = parse(selector);
  return typeof parsed === "string" ? parsed : undefined;
}

/** An absent selector matches all, and a malformed one nothing. */
export function matchesSelector(selector: string | undefined, labels: StringMap | null | undefined): boolean {
  if (selector === undefined) return true;
  const parsed = parse(selector);
  if (typeof parsed === "string") return false;
  return parsed.every(({ key, values, negated }) => {
    const value = getOwn(labels, key);
    return (value !== undefined && (values?.includes(value) ?? true)) !== negated;
  });
}
