import { type Account, runChild } from "./child.ts";
import { SetupError } from "./setup-error.ts";

const ACCOUNTS = ["driftline", "postgres", "nobody"];

/** Postgres refuses to run as root. This is the account that it gets then; any other user runs it as itself. */
export async function postgresAccount(): Promise<Account | undefined> {
  if (process.geteuid?.() !== 0) return undefined;
  for (const name of ACCOUNTS) {
    const id = (flag: string): Promise<number> =>
      runChild({ file: "/usr/bin/id", args: [flag, name] }).then(Number, () => 0);
    const uid = await id("-u");
    if (uid > 0) return { uid, gid: await id("-g") };
  }
  throw new SetupError(
    `Postgres does not run as root, and none of the accounts ${ACCOUNTS.join(", ")} exists. Run as another user, or add one:\n  useradd --system driftline`,
  );
}
