#!/usr/bin/env node
import { existsSync } from "node:fs";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
const main = new URL("../dist/main.js", import.meta.url);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Driftline needs Node.js 20.19 or later. This is ${process.versions.node}.`);
  process.exitCode = 2;
} else if (!existsSync(main)) {
  console.error("Driftline is not built. In its checkout, run: npm ci && npm run build");
  process.exitCode = 2;
} else {
  await import(main.href);
}
