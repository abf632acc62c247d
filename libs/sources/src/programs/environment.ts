/** What any program needs in order to start, and to reach the network as Driftline does. */
const BASIC = /^(?:PATH|SSL_CERT_(?:FILE|DIR)|(?:https?|all|no)_proxy|(?:HTTPS?|ALL|NO)_PROXY)$/;

/** Driftline's own secrets, and what would point git at the repository of whoever runs Driftline, as in a hook. */
const PRIVATE =
  /^(?:DRIFTLINE_|DATABASE_URL$|NATS_|GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|OBJECT_DIRECTORY|TRACE.*)$)/;

function variables(keep: (name: string) => boolean): NodeJS.ProcessEnv {
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => keep(name))), LC_ALL: "C" };
}

/** For a program that must see none of the user's settings, plugins or credentials. */
export function isolatedEnvironment(home: string): NodeJS.ProcessEnv {
  return { ...variables((name) => BASIC.test(name)), HOME: home, TMPDIR: home };
}

/** For a program that signs in as the user who runs Driftline: by credential helper, SSH agent or registry login. */
export function ambientEnvironment(): NodeJS.ProcessEnv {
  return variables((name) => !PRIVATE.test(name));
}
