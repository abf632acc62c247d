import * as z from "zod";
import { fileSchema } from "./file-schema.ts";

/** What editors check `driftline.yaml` against. Draft 7 is the one that they all read. */
export function jsonSchema(): object {
  return z.toJSONSchema(fileSchema.meta({ title: "driftline.yaml" }), {
    target: "draft-7",
    io: "input",
    unrepresentable: "any",
  });
}
