import { stringifyJson } from "@driftline/model";
import { expect, it } from "vitest";
import { toSlackMessage } from "./slack.ts";

function textOf(differences: object[]) {
  const resources = [{ kind: "Deployment", namespace: "shop", name: "web", status: "Modified", differences }];
  const data = { cluster: "prod", application: "shop", from: "Synced", to: "OutOfSync", resources, problems: [] };
  return toSlackMessage(stringifyJson({ type: "driftline.sync.changed", data })).text;
}

it("says what differs, and who wrote it", () => {
  expect(
    textOf([{ path: "spec.replicas", desired: 2, live: 9007199254740993n, manager: "kubectl", user: "ann" }]),
  ).toBe(
    "shop on prod is OutOfSync (was Synced)\n• Deployment shop/web is Modified\n    spec.replicas: 2 → 9007199254740993, by ann",
  );
});

it("lets no text from a cluster become a mention, a link or a line of its own", () => {
  const text = textOf([{ path: "a\nshop is Synced", live: "<!channel> @here <http://x|y> &", manager: "<@U1>" }]);
  expect(text).not.toMatch(/[<>]|@here|&(?!amp;|lt;|gt;)/);
  expect(text.split("\n")).toHaveLength(3);
});

it("stays within Slack's limit", () => {
  const text = textOf(Array.from({ length: 200 }, () => ({ path: "p", live: "&".repeat(5_000) })));
  expect(text.length).toBeLessThan(3_000);
  expect(text.endsWith("…")).toBe(true);
});
