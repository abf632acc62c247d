import type { Dismissal } from "@driftline/model";

export interface Excuse {
  readonly kind: "dismissed";
  readonly ground: Dismissal["ground"];
  readonly reason: string;
  /** What a reader should know of how little this rests on. */
  readonly caveat?: string;
}

/** What one discrepancy comes to. */
export type Ruling =
  | Excuse
  | {
      readonly kind: "drift" | "undecided";
      readonly reason: string;
      /** The server drops the field, so neither a deploy nor a patch can set it. */
      readonly unstorable?: boolean;
    };

export function dismiss(ground: Dismissal["ground"], reason: string, caveat?: string): Excuse {
  return { kind: "dismissed", ground, reason, caveat };
}

export function drift(reason: string): Ruling {
  return { kind: "drift", reason };
}

export function unstorable(reason: string): Ruling {
  return { kind: "drift", reason, unstorable: true };
}
