export { isLiteralGlob, matchesAnyGlob, matchesGlob } from "./glob.ts";
export { ignoredPaths, ignoresWholeResource, matchesIgnoreRule, pointerProblem } from "./ignored-paths.ts";
export { type Jq, type JqOutcome, loadJq } from "./jq.ts";
export {
  concernsKind,
  excludesKind,
  hasLapsed,
  matchesExclusion,
  matchesKind,
  matchesResource,
  type RuleSubject,
  subjectOf,
} from "./match.ts";
export { firstGroup, matchesRegex, regexProblem } from "./regex.ts";
export { describeRule, listRules, mergeRules, nextLapse, rulesInForce } from "./rule-sets.ts";
export { ruledOwners } from "./ruled-owners.ts";
export { labelSelectorProblem, matchesSelector } from "./selector.ts";
