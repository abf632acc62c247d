/** What a field manager is to one application. */
export type ManagerRole = "deployer" | "person" | "controller";

/** A label or annotation that the deploy tool writes at the top of each object that it applies. */
export interface MarkKey {
  readonly field: "labels" | "annotations";
  readonly key: string;
}
