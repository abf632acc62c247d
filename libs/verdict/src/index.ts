export { ClusterFold, type FoldOptions } from "./cluster-fold.ts";
export { allFindings, type Steps } from "./steps.ts";
