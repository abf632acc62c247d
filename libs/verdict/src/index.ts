export { ClusterFold, type FoldOptions } from "./cluster-fold.ts";
