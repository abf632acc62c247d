import { memoize } from "@driftline/model";

/**
 * How surely a name says that its value is a credential. The less sure the name, the more the value must look like one:
 * `password` is certain, `stripeKey` is likely, and `key` or `existingSecret` is only possible.
 */
export type Certainty = "certain" | "likely" | "possible";

const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Every name that can say "credential" holds one of these, so text is searched for them alone. */
export const NAME_STEMS =
  /pass|pw|secret|token|key|auth|cred|salt|psk|sig|cookie|dsn|jwt|hmac|pepper|seed|licen[sc]e|community|connection.?string|(?<![a-z])pat(?![a-z])/i;

/** These need no word breaks, as in `PGPASSWORD` and `clientsecret`. */
const CREDENTIAL_ENDING = new RegExp(
  "(?:passw(?:or)?d|pass(?:phrase|code)|token|pwd|(?:root|bind)pw|masterauth|setcookie" +
    "|(?:require|store|key|bind|db|pg|sql|redis|ldap|mail|smtp|ftp|auth|root|admin|user)pass" +
    "|(?:api|access|private|signing|encryption|license|master|account|auth|app)key|(?:client|app|api|jwt|accesskey)secret)s?$",
);
const CREDENTIAL_WORDS = wordSet("pass pw psk pat salt pepper authorization");

/** Before `key` or `secret`, these make it the credential itself. */
const CREDENTIAL_QUALIFIERS = wordSet(`
  api access private signing encryption license licence master account app application client consumer jwt hmac shared
  cookie session oauth csrf admin subscription integration`);

/** Before `key`, these make it an index into something; before `secret`, the name of a Secret. */
const REFERENCE_QUALIFIERS = wordSet(`
  existing external pull from configmap map username flag sort partition foreign unique shard range row group cache label
  annotation topology taint toleration selector tag field header message time id index lookup object kms lock leader election
  idempotency metadata context match name value queue prefix project feature locale region translation`);

/** The same in a field. In a variable, as in `S3_KEY` and `TOKEN_SECRET`, the credential itself is as common. */
const AMBIGUOUS_QUALIFIERS = wordSet(`
  config credential credentials creds password token key user host primary hash node log s3 source target data`);
/** `TLS_SECRET` names a Secret, and `TLS_KEY` may be the key. */
const CERTIFICATE_QUALIFIERS = wordSet("tls ssl cert certificate ca");

/** A last word that only tells one credential from another, as in `API_KEY_PROD`. */
const VARIANT_WORDS = wordSet(`
  prod production live staging stage dev development test qa readonly ro rw admin root old new previous next primary secondary`);

/** A last word that says that the value is about a credential, and is not one. */
const ABOUT_WORDS = wordSet(`
  name names namespace ref refs reference arn id ids file files filename path paths dir directory location url uri endpoint
  host server address addr port enabled enable disabled required optional type types mode method methods provider backend
  driver engine store class kind header headers issuer audience audiences scope scopes claim field prefix suffix label labels
  selector annotation annotations env var variable template format pattern regex algorithm alg encoding encoder encryption
  strategy source version ttl timeout expiry expires expiration lifetime lifespan validity duration period interval age
  seconds minutes hours days ms length size limit count policy rotation user username email role realm domain command cmd
  helper plugin authentication description message prompt hint text mount volume service at changed usage usages
  update updated page bucket rate tag repository image sh py js lua tpl`);

/** A first word that makes the name a switch or a limit. */
const SWITCH_WORDS = wordSet("use allow enable disable skip require has is no max min num automount generate");

/** A value that sums something up, as `checksum/secret` does, or that says where Vault keeps a secret. */
const NO_CREDENTIAL =
  /checksum|fingerprint|(?:digest|sha(?:1|256|512)(?:sum)?)(?:$|\/)|secrets?[-_.]?hash|hash\/|\/agent-inject-secret-/i;
/** Names whose words mislead: Kafka's `user:password`, the header, and Redis' password. */
const KNOWN_NAME = /auth[._]user[._]info$|AUTH_USER_INFO$|^Cookie$|REQUIRE_PASS(?:WORD)?$/;
/** An id that is itself half of a login, or all of it. */
const CREDENTIAL_ID = /(?:access.?key|secret|token).?id$/i;

/** A file of credentials is one, whatever its format. */
const DATA_EXTENSION = /\.(?:json|ya?ml|toml|ini|txt|env|properties|xml)$/;
const CREDENTIAL_FILE = /(?:^|[-_.])(?:secrets?|credentials?|creds)$/i;
/** Words that say how the value is written, and not what it is. */
const FORM_WORDS = wordSet("value data string plain plaintext raw base b64 base64 encoded hex pem json");

/** What the name of a field, variable, flag, header or annotation says of its value. */
export const certaintyOf = memoize((spelled: string): Certainty | undefined => {
  if (!NAME_STEMS.test(spelled) || NO_CREDENTIAL.test(spelled)) return undefined;
  if (KNOWN_NAME.test(spelled)) return "certain";
  if (CREDENTIAL_ID.test(spelled)) return "possible";
  const fullName = spelled.slice(spelled.lastIndexOf("/") + 1);
  const name = fullName.replace(DATA_EXTENSION, "");
  if (name !== fullName && CREDENTIAL_FILE.test(name)) return "certain";
  const words = wordsOf(name);
  while ([FORM_WORDS, VARIANT_WORDS].some((set) => set.has(words.at(-1) ?? ""))) words.pop();
  const [last = "", qualifier = ""] = words.toReversed();
  if (ABOUT_WORDS.has(last)) return undefined;
  if (words.includes("existing") || SWITCH_WORDS.has(words[0] ?? "")) return "possible";
  const isVariable = isVariableName(name) || /^--?(?:key|auth)$|(?:^|[_.])secret_key$/.test(name);
  const certainty = certaintyOfEnding(last, qualifier, isVariable);
  if (certainty !== undefined || name !== fullName) return certainty;
  // As in `PASSWORD_ADMIN` and `SECRET_KEY_BASE`.
  const earlier = words.map((word, at) => certaintyOfEnding(word, words[at - 1] ?? "", false));
  if (earlier.includes("certain")) return "likely";
  return words.includes("secret") ? (isVariable ? "likely" : "possible") : undefined;
});

/** Maps of which a chart or a program makes a Secret, whatever their keys are called. */
const SECRET_MAP = /^(?:stringData|secureJsonData|secret(?:Data|Env|EnvVars|Values)|envSecrets)$/;

const mayTell = memoize((name: string): boolean => NAME_STEMS.test(name) || SECRET_MAP.test(name));

/** In `api: {key: …}` and `password: {value: …}` the field is known by its parent. */
export function certaintyWithin(parent: string, name: string): Certainty | undefined {
  if (!mayTell(parent) && !mayTell(name)) return undefined;
  if (SECRET_MAP.test(parent)) return "certain";
  if (FORM_WORDS.has(name)) return certaintyOf(parent);
  if ((name === "key" || name === "secret") && CREDENTIAL_QUALIFIERS.has(parent)) return "certain";
  // In these it names a key of a Secret, and elsewhere it goes with an access key.
  if (name === "secretKey" && !/^(?:data|match)$|secret|ref$/i.test(parent)) return "certain";
  if (name === "key" && /^(?:auth|credentials|tls)$/.test(parent)) return "likely";
  if (name === "credentials" && parent === "authorization") return "certain";
  const own = certaintyOf(name);
  const ofParent = certaintyOf(parent);
  if (own !== undefined || ofParent === undefined || isAbout(name)) return own;
  if (/^(?:passwords|tokens|api_?keys)$/i.test(parent)) return "certain";
  if (/^secrets?$/.test(parent) && isVariableName(name)) return "certain";
  return parent === "secrets" || ofParent === "certain" ? "likely" : "possible";
}

const isAbout = memoize((name: string): boolean => ABOUT_WORDS.has(wordsOf(name).at(-1) ?? ""));
const isVariableName = (name: string): boolean => name === name.toUpperCase();

/** A variable such as `STRIPE_KEY` holds the credential, while a field such as `stripeKey` as often points to one. */
function certaintyOfEnding(word: string, qualifier: string, isVariable: boolean): Certainty | undefined {
  // nginx's directives
  if (word === "pass" && !isVariable && /^(?:proxy|fastcgi|uwsgi|grpc)$/.test(qualifier)) return undefined;
  // They are counted as often as they are listed.
  if (word === "tokens") return "likely";
  if (CREDENTIAL_WORDS.has(word) || CREDENTIAL_ENDING.test(word)) return "certain";
  if (word === "community") return qualifier === "snmp" ? "certain" : undefined;
  if (/^(?:sig|signature|seed|licen[sc]e|\w+secret)$/.test(word)) return "possible";
  if (/^(?:cookie|jwt|hmac|connection|connectionstring)$/.test(word))
    return qualifier === "erlang" ? "certain" : "likely";
  if (/^(?:auth|credentials?|creds|secretkey|dsn)$/.test(word)) return isVariable ? "certain" : "likely";
  if (!/^(?:key|secret)s?$/.test(word)) return undefined;
  if (CREDENTIAL_QUALIFIERS.has(qualifier)) return "certain";
  if (/^(?:public|pub|publishable|site)$/.test(qualifier)) return undefined;
  if (/^(?:routing|redis)$/.test(qualifier) || (qualifier === "key" && word === "secret")) return "likely";
  if (qualifier === "" && word.startsWith("key")) return isVariable ? "likely" : "possible";
  if (REFERENCE_QUALIFIERS.has(qualifier)) return "possible";
  if (CERTIFICATE_QUALIFIERS.has(qualifier)) return isVariable && word === "key" ? "likely" : "possible";
  if (AMBIGUOUS_QUALIFIERS.has(qualifier)) return isVariable ? "likely" : "possible";
  return isVariable ? "certain" : "likely";
}

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .map((word) => word.replace(/(?<=[a-z]{3})\d+$/, ""))
    .filter((word) => /[a-z]/.test(word));
}
