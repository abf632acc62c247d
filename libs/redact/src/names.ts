import { memoize } from "@driftline/rules";

/** Found anywhere in a name, since `PGPASSWORD` and `clientsecret` have no word breaks. */
const CREDENTIAL_STEMS =
  /passw(?:or)?d|passphrase|secret(?!ar)|token(?!i[sz])|credential|(?:api|access|private|signing|encryption|license|master|account|auth)key|connectionstring/;

/** Too short to look for inside other words. */
const CREDENTIAL_WORDS = new Set(["pass", "pwd", "pw", "creds", "dsn", "psk", "pat", "htpasswd", "salt"]);

/** A last word that says that the value is about a credential, and is not one. */
const ABOUT_WORDS = new Set([
  ...["name", "names", "namespace", "ref", "arn", "file", "filename", "path", "dir", "url", "uri", "endpoint", "host"],
  ...["enabled", "disabled", "required", "type", "mode", "provider", "backend", "header", "issuer", "audience"],
  ...[
    "ttl",
    "timeout",
    "expiry",
    "expiration",
    "lifetime",
    "interval",
    "seconds",
    "length",
    "limit",
    "count",
    "policy",
  ],
]);

/** Does the name of a variable or key say that its value is a credential? */
export const namesCredential = memoize((name: string): boolean => {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  if (ABOUT_WORDS.has(words.at(-1) ?? "")) return false;
  return words.some((word, at) => CREDENTIAL_WORDS.has(word) || CREDENTIAL_STEMS.test(withKey(word, words[at + 1])));
});

function withKey(word: string, next: string | undefined): string {
  return next === "key" || next === "string" ? word + next : word;
}
