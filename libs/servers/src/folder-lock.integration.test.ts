import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, tempDir } from "@driftline/testkit";
import { expect, test } from "vitest";
import { startChild } from "./child.ts";
import { tryLock, withLock } from "./folder-lock.ts";

test.each([
  ["a short path", "lock"],
  ["a path too long for a socket", join("x".repeat(200), "lock")],
])("a lock at %s is held by one at a time", async (_, name) => {
  const folder = join(tempDir(), name);
  const first = await tryLock(folder);
  expect(first.kind).toBe("held");
  expect(await tryLock(folder)).toEqual({ kind: "busy", holderPid: String(process.pid) });
  await first.release();
  expect(readdirSync(folder)).toEqual([]);
  expect((await tryLock(folder)).kind).toBe("held");
});

test("a paused holder keeps the lock, and a killed one loses it", async () => {
  const folder = tempDir();
  const script = `const { tryLock } = await import("@driftline/servers");
    console.log((await tryLock(process.argv[1])).kind); setInterval(() => {}, 1000)`;
  const holder = startChild({
    file: process.execPath,
    args: ["--import", "tsx", "--input-type=module", "-e", script, folder],
  });
  await eventually(() => expect(holder.tail()).toBe("held"));
  holder.signal("SIGSTOP");
  expect(await tryLock(folder)).toEqual({ kind: "busy", holderPid: String(holder.pid) });
  await holder.stop("SIGKILL");
  expect((await tryLock(folder)).kind).toBe("held");
});

test("contenders that come at once each get a turn alone", async () => {
  const folder = tempDir();
  let inside = 0;
  const turn = async () => {
    const company = inside++;
    await sleep(10);
    inside--;
    return company;
  };
  expect(await Promise.all([1, 2, 3, 4].map(() => withLock(folder, turn)))).toEqual([0, 0, 0, 0]);
});
