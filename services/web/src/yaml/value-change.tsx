import type { Json } from "@driftline/model";
import type { ReactNode } from "react";
import { FieldPath } from "../ui/field-path.tsx";
import { inlineYaml } from "./yaml-lines.ts";

const LONGEST = 100;

export function InlineValue({ value }: { readonly value: Json | undefined }): ReactNode {
  if (value === undefined) return <span className="absent">not set</span>;
  const text = inlineYaml(value);
  return <bdi className="value">{text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text}</bdi>;
}

interface ValueChangeProps {
  readonly path: string;
  readonly from: Json | undefined;
  readonly to: Json | undefined;
}

/** A field and its two values, on one line. */
export function ValueChange({ path, from, to }: ValueChangeProps): ReactNode {
  return (
    <p className="value-change">
      <FieldPath path={path} />{" "}
      <span>
        <InlineValue value={from} /> → <InlineValue value={to} />
      </span>
    </p>
  );
}
