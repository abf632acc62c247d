import { expect, it } from "vitest";
import { matchResource } from "./find.ts";

const deployment = { group: "apps", kind: "Deployment", namespace: "shop", name: "web" };
const policy = { group: "networking.k8s.io", kind: "NetworkPolicy", namespace: "shop", name: "web" };
const twin = { ...policy, namespace: "edge" };
const ALL = [deployment, policy, twin];

it.each(["Deployment/web", "deploy/web", "deployments.apps/web"])("finds %s", (spelled) => {
  expect(matchResource(ALL, spelled)).toBe(deployment);
});

it("asks for a namespace only where there is doubt", () => {
  expect(() => matchResource(ALL, "networkpolicies/web")).toThrow("add -n");
  expect(matchResource(ALL, "networkpolicies/web", "edge")).toBe(twin);
});
