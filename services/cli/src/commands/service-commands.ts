import { type Command, Option } from "commander";
import { LOG_LEVELS } from "../flags.ts";
import { configFileOf, kubeconfigOf } from "../settings.ts";
import type { UpOptions } from "../up/up-plan.ts";
import {
  configOption,
  DEFAULT_PORT,
  lazy,
  outputOption,
  repeated,
  wholeNumber,
  withExamples,
  withKubeOptions,
} from "./options.ts";

const NATS_HELP = `  NATS_URL                      nats://[user:password@]host:4222 or tls://…; commas between several
  NATS_CREDS                    a .creds file
  NATS_CA, NATS_CERT, NATS_KEY  files for TLS
  DRIFTLINE_NATS_REPLICAS       copies of each stream, 1 to 5
  DRIFTLINE_NATS_MAX_BYTES      the size of the observation log, such as 2Gi
  DRIFTLINE_INSTANCE            a name that outlives the process, so that a restart keeps its leases`;
const DATABASE_HELP = "  DATABASE_URL                  postgres://user:password@host:5432/database";
const COLLECTOR_HELP = `  DRIFTLINE_SECRET_KEY          the fleet's key for hashing secret values
  DRIFTLINE_AUDIT_TOKEN         opens /hooks/audit/<cluster> to this bearer token
  DRIFTLINE_PUSH_SECRET         opens /hooks/git to pushes that are signed with it`;

function withEnvironment(command: Command, ...rows: readonly string[]): Command {
  return command.addHelpText(
    "after",
    `\nEnvironment (a URL, key, token or secret may be in the file that NAME_FILE names):\n${rows.join("\n")}`,
  );
}

/** Not DRIFTLINE_PORT: Kubernetes sets that in every Pod beside a Service named driftline. */
function withListening(command: Command, port: number, what: string): Command {
  return command
    .addOption(new Option("--host <address>", "where to listen").env("DRIFTLINE_LISTEN_HOST").default("127.0.0.1"))
    .addOption(
      new Option("--port <number>", `for ${what}`)
        .env("DRIFTLINE_LISTEN_PORT")
        .argParser(wholeNumber(0, 65_535))
        .default(port),
    )
    .addOption(
      new Option("--log-level <level>", "the least to log")
        .choices(LOG_LEVELS)
        .env("DRIFTLINE_LOG_LEVEL")
        .default("info"),
    );
}

function withHooks(command: Command): Command {
  return command
    .option(
      "--hooks-port <number>",
      "also serve /hooks/ over TLS here, as an API server's audit webhook needs",
      wholeNumber(1, 65_535),
    )
    .option("--hooks-cert <file>", "the certificate for --hooks-port")
    .option("--hooks-key <file>", "its private key");
}

function unauthenticatedOption(): Option {
  return new Option("--allow-unauthenticated", "with no token or issuer, let anyone read, on any address").default(
    false,
  );
}

export function addUpCommand(program: Command): void {
  const up = program
    .command("up")
    .description("keep watching, with history, events and the web page")
    .option("--data-dir <folder>", "where history is kept")
    .option(
      "--nats-port <number>",
      "the port of its own NATS, for subscribers (default: a free one)",
      wholeNumber(1, 65_535),
    )
    .option("--demo", "replay a recording of two clusters, and read none of yours", false);
  withHooks(
    withListening(withKubeOptions(up), DEFAULT_PORT, "the page and the API").addOption(unauthenticatedOption()),
  );
  up.action(async (flags: UpOptions) => {
    const { runUp } = await import("../up/run-up.ts");
    await runUp({ ...flags, config: flags.demo ? flags.config : configFileOf(flags), kubeconfig: kubeconfigOf(flags) });
  });
  up.addHelpText("after", "\nIt starts its own NATS and Postgres, unless NATS_URL and DATABASE_URL name yours.");
  withExamples(up, { "The current context": "$0 up", "A look around, with no cluster": "$0 up --demo" });
}

export function addServiceCommands(program: Command): void {
  const collector = program
    .command("collector")
    .description("watch clusters and sources, and publish what is seen")
    .addOption(
      new Option("--name <name>", "tells its applications from another collector's; a standby has the same")
        .env("DRIFTLINE_COLLECTOR_NAME")
        .default("default"),
    )
    .option("--cache-dir <folder>", "where Git repositories and charts are kept (default: a temporary folder)");
  withHooks(withListening(withKubeOptions(collector), DEFAULT_PORT + 1, "health, metrics and hooks"));
  withEnvironment(collector, NATS_HELP, COLLECTOR_HELP).action(
    lazy(() => import("../serve/run-collector.ts"), "runCollector"),
  );

  const reconciler = program.command("reconciler").description("judge what collectors publish");
  // Its rules come by way of the collectors. It takes the flag so that one command line serves all three services.
  reconciler.addOption(configOption().hideHelp());
  withListening(reconciler, DEFAULT_PORT + 2, "health and metrics");
  withEnvironment(reconciler, NATS_HELP).action(lazy(() => import("../serve/run-reconciler.ts"), "runReconciler"));

  const query = program
    .command("query")
    .description("keep history, and serve the API, events and the web page")
    .addOption(configOption())
    .option("--migrate", "bring the schema up to date, rather than wait for `migrate`");
  withListening(query, DEFAULT_PORT, "the page and the API").addOption(unauthenticatedOption());
  withEnvironment(query, NATS_HELP, DATABASE_HELP).action(lazy(() => import("../serve/run-query.ts"), "runQuery"));

  const migrate = program.command("migrate").description("bring the database's schema up to date");
  withEnvironment(migrate.addOption(configOption().hideHelp()), DATABASE_HELP).action(
    lazy(() => import("../serve/run-database.ts"), "runMigrate"),
  );

  addAdminCommands(
    program.command("admin").description("rebuild history's projections, make credentials, and try a webhook"),
  );
}

function addAdminCommands(admin: Command): void {
  const rebuild = admin.command("rebuild").description("remake every projection from the record");
  withEnvironment(rebuild.addOption(configOption().hideHelp()), DATABASE_HELP).action(
    lazy(() => import("../serve/run-database.ts"), "runRebuild"),
  );

  const token = admin
    .command("token")
    .description("make an access token, and the entry for driftline.yaml that holds its hash")
    .argument("<name>", "whose it is")
    .option("--cluster <glob>", "limit it to these clusters (repeatable)", repeated)
    .option("--application <glob>", "limit it to these applications (repeatable)", repeated)
    .option("--acknowledge", "let it acknowledge drift too")
    .addOption(outputOption(["json"]))
    .action(lazy(() => import("../serve/make-token.ts"), "runToken"));
  withExamples(token, {
    "For one team's applications in production": "$0 admin token shop-team --cluster 'prod-*' --application shop",
  });

  admin
    .command("test-webhook")
    .description("send a webhook a sample, and print its answer")
    .argument("<name>")
    .addOption(configOption())
    .action(lazy(() => import("../serve/test-webhook.ts"), "runTestWebhook"));

  admin
    .command("nats-permissions")
    .description("print the NATS permissions of an agent that may speak for one cluster alone")
    .argument("<cluster>")
    .action(lazy(() => import("../serve/nats-permissions.ts"), "runNatsPermissions"));
}
