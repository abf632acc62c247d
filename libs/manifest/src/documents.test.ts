import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { decodeText, parseYamlDocuments, toYaml } from "./index.ts";

const read = (text: string) => parseYamlDocuments(text, "app.yaml");

describe("scalars, as kubectl reads them", () => {
  it.each([
    ["yes", true],
    ["N", false],
    ["Off", false],
    ["oN", "oN"],
    ["~", null],
    ["", null],
    ["0644", 420],
    ["0o644", 420],
    ["089", 89],
    ["-0x1F", -31],
    ["0b101", 5],
    ["1_000", 1000],
    ["+1e3", 1000],
    [".5", 0.5],
    ["1.10", 1.1],
    ["9007199254740993", 9007199254740993n],
    ["1e18", 10n ** 18n],
    ["1e999", "1e999"],
    ["1:30", "1:30"],
    ["1.2.3", "1.2.3"],
    ["2026-01-02", "2026-01-02"],
    ["=", "="],
    ["<<", "<<"],
    ["'yes'", "yes"],
    ["!!str 1", "1"],
    ["!!binary aGk=", "hi"],
    ["!unknown 1", "1"],
  ])("%s", (text, value) => {
    expect(read(`key: ${text}`)).toEqual([{ key: value }]);
  });
});

describe("maps", () => {
  it("reads keys as scalars, and lets the last of two win", () => {
    expect(read("{on: 1, 010: 2, a: 3, a: 4}")).toEqual([{ true: 1, 8: 2, a: 4 }]);
  });

  it("refuses a repeated key when asked to", () => {
    expect(() => parseYamlDocuments("a: 1\na: 2", "app.yaml", { uniqueKeys: true })).toThrow(
      /^app.yaml:2: .*duplicated/,
    );
  });

  it("lets a merge override the keys before it, and the first of a list of merges win", () => {
    const [document] = read("one: &one {a: 1, b: 1}\ntwo: &two {a: 2, c: 2}\nmerged: {a: 0, <<: [*one, *two], b: 0}");
    expect(document).toMatchObject({ merged: { a: 1, b: 0, c: 2 } });
  });

  it.each(["__proto__: {polluted: 1}", '{"__proto__": {"polluted": 1}}', "<<: {__proto__: {polluted: 1}}"])(
    "keeps the key in %s",
    (text) => {
      expect(JSON.stringify(read(text))).toBe('[{"__proto__":{"polluted":1}}]');
    },
  );
});

describe("streams", () => {
  const clean = "a: |\n  é\n  two\n---\nb: 1\n";
  const utf16 = Buffer.from(`\uFEFF${clean}`, "utf16le");

  it.each([
    ["CRLF", Buffer.from(clean.replaceAll("\n", "\r\n"))],
    ["a byte order mark on each part", Buffer.from(`\uFEFF${clean.replace("---", "\uFEFF---")}`)],
    ["UTF-16", utf16],
    ["big-endian UTF-16", Buffer.from(utf16).swap16()],
    ["empty documents", Buffer.from(`# note\n---\n---\n${clean}...\n--- # note\nnull\n---`)],
    ["a directive", Buffer.from(`%YAML 1.1\n---\n${clean}`)],
  ])("are the same with %s", (_name, bytes) => {
    expect(read(decodeText(bytes))).toEqual([{ a: "é\ntwo\n" }, { b: 1 }]);
  });

  it("may be JSON values in a row", () => {
    expect(read('{\n\t"a": "}\\"\\/"\n}{"b": 9007199254740993}\n# end')).toEqual([
      { a: '}"/' },
      { b: 9007199254740993n },
    ]);
  });
});

describe("faults", () => {
  const bomb = Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`).join("\n");

  it.each([
    ["a: 1\n---\nb: 1\n c: 2", /^app.yaml:4: invalid YAML: bad indentation/],
    ['{"a": 1}\n{"b":\n 1 "c": 2}', /^app.yaml:3: /],
    ["---\n# note\nimage: {{ .Values.image }}", /^app.yaml:3: .*not rendered/],
    ["```yaml\na: 1\n```", /Markdown code fence/],
    ["a:\u00a01\nb: 2", /no-break space/],
    ["a: .inf", /neither .inf nor .nan/],
    ["<<: text", /<< takes a map/],
    ["a: &self [*self]", /alias contains itself/],
    [`a0: &a0 x\n${bomb}`, /aliases expand to more than the limit of 16 MiB/],
    [`a: ${"[".repeat(100_000)}`, /more than 200 levels/],
    [`${"[".repeat(300)}${"]".repeat(300)}`, /more than 200 levels/],
    ["a\0:\0 \0", /save it as UTF-8/],
  ])("name their place and cause (%#)", (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  it.each(["*hunter2", "!hunter2!x y", "!<hunter2^> y", "!!int hunter2", "'hunter2", "hunter2: a: b", "@hunter2"])(
    "do not quote %s",
    (value) => {
      expect(() => read(`password: ${value}`)).toThrow(/^app.yaml:\d+: (?!.*hunter2)/s);
    },
  );
});

it("reads back what it writes", () => {
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom("y", "Off", "089", "1_0", "0O7", "<<", "~", "1E3", ".inf", "---", "__proto__"),
  );
  const leaf = fc.oneof(word, fc.integer(), fc.boolean(), fc.constantFrom(null, 0.5, 1e-7, 2n ** 62n + 1n));
  const maps = fc.array(fc.tuple(word, fc.oneof(leaf, fc.array(leaf)))).map((entries) => Object.fromEntries(entries));
  fc.assert(
    fc.property(maps, (map) => {
      expect(read(toYaml(map))).toEqual([map]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
