import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathFolders } from "@driftline/servers";
import { removeDir } from "./temp-dir.ts";
import { toolFolders } from "./tools.ts";

/** Gives the run a TMPDIR of its own, and puts the fetched tools where the product looks for them. */
export default function setup(): () => Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "driftline-"));
  process.env.TMPDIR = root;
  process.env.PATH = [...pathFolders(), ...toolFolders()].join(delimiter);
  return () => removeDir(root);
}
