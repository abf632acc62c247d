import { expect, it } from "vitest";
import { connectionOptions } from "./settings.ts";

it.each([
  ["127.0.0.1:4222", { servers: ["127.0.0.1:4222"] }],
  ["nats://ann:p%40ss@a:1, nats://b:2", { servers: ["a:1", "b:2"], user: "ann", pass: "p@ss" }],
  [
    "tls://token@[::1]:4222",
    { servers: ["[::1]:4222"], token: "token", tls: { checkServerIdentity: expect.any(Function) } },
  ],
])("reads %s", (url, options) => {
  expect(connectionOptions({ url })).toEqual(options);
});

it.each(["", "http://ann:hunter2@a", "nats://ann:hunter2%@a", "nats://ann:hunter2@a:port"])(
  "refuses %j without quoting it",
  (url) => {
    expect(() => connectionOptions({ url })).toThrow(/^(?!.*hunter2).*NATS URL/);
  },
);

it("names a file that it can't read", () => {
  expect(() => connectionOptions({ url: "a:1", tls: { caFile: "/no/such/ca.pem" } })).toThrow("/no/such/ca.pem");
});
