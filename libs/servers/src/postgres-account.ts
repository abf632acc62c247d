import { type Account, runChild } from "./child.ts";
import { SetupError } from "./setup-error.ts";

const ACCOUNTS = ["driftline", "postgres", "nobody"];

/** Postgres refuses to run as root. This is the account that it gets then; any other user runs it as itself. */
export async function postgresAccount(): Promise<Account | undefined> {
  if (process.geteuid?.() !== 0) return undefined;
  for (const name of ACCOUNTS) {
    const answer = await runChild({ file: "/usr/bin/id", args: [name], env: { LC_ALL: "C" } }).catch(() => "");
    const [uid = 0, gid = 0] = (/^uid=(\d+).*? gid=(\d+)/.exec(answer) ?? []).slice(1).map(Number);
    if (uid > 0) return { uid, gid };
  }
  throw new SetupError(
    `Postgres does not run as root, and none of the accounts ${ACCOUNTS.join(", ")} exists. Run as another user, or add one:\n  useradd --system driftline`,
  );
}
