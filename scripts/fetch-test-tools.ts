import { messageOf } from "@driftline/model";
import { ensureNats, ensurePostgres } from "@driftline/servers";
import { fetchTools } from "@driftline/testkit";

const onProgress = (message: string): void => console.error(message);

try {
  const [problems] = await Promise.all([
    fetchTools(),
    ensureNats({ onProgress }),
    ensurePostgres(undefined, { onProgress }),
  ]);
  for (const problem of problems) console.error(`\nNOT AVAILABLE: ${problem}`);
  if (problems.length > 0) {
    console.error(
      "\nThe tests that need these will be SKIPPED. Put them on PATH, or install micromamba to have them fetched.\n",
    );
    if (process.env.CI === "true") process.exitCode = 1;
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
