import { expect, test } from "vitest";
import { rewriteForV8 } from "./rewrite-for-v8.ts";

test("each object that adds to a leading spread is rewritten, at any depth", () => {
  expect(rewriteForV8("f({...{...a,b},c},{ ...d, ...e })")).toBe(
    "f({...null,...{...null,...a,b},c},{ ...null,...d, ...e })",
  );
});

test("each arrow function that is assigned to a property is wrapped, at any depth", () => {
  expect(rewriteForV8("a.b=()=>c[d]=e=>({...e,f});g()")).toBe("a.b=(0,()=>c[d]=(0,e=>({...null,...e,f})));g()");
});

test.each([
  ["a function that takes its name from a variable", "a=()=>b"],
  ["a method", "A.prototype.b=function(){}"],
  ["a plain copy", "f({...a})"],
  ["a later spread", "f({b,...a})"],
  ["a pattern", "const {...rest}=a,{b,...more}=a"],
  ["text", 'f("{...a,b}",`{...a,b}`,/{...a,b}/)'],
])("%s is left alone", (_, code) => {
  expect(rewriteForV8(code)).toBe(code);
});
