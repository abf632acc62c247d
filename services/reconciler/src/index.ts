export { type ReconcilerOptions, startReconciler } from "./reconciler.ts";
