import type { Command } from "commander";
import {
  deadline,
  duration,
  flag,
  laterMoment,
  lazy,
  outputOption,
  repeated,
  serverOption,
  withExamples,
  withKubeOptions,
} from "./options.ts";

export function addRemedyCommands(program: Command): void {
  addArgoRules(program.command("argocd-rules"));
  addAck(program.command("ack"));
  addAccept(program.command("accept"));
}

function addAccept(command: Command): void {
  command
    .summary("add to driftline.yaml the rules that accept an application's drift")
    .description(
      "Compare the application with its source, and add to driftline.yaml a rule for each difference, which accepts " +
        "that difference and no other. Comments and layout are kept.",
    )
    .argument("<application>")
    .argument("[kind/name]", "only this object, such as deployment/web")
    .argument("[path]", "only this difference, as diff prints it")
    .option("--reason <text>", "why it is accepted; reports show it")
    .option("--until <time>", "when the rules lapse: how long from now (7d), a date or a time", deadline)
    .option("-n, --namespace <name>", "the object's namespace, where two have the same name")
    .option("--cluster <glob>", "only on these clusters (repeatable)", repeated)
    .option("--dry-run", "print the rules, and leave the file as it is");
  withKubeOptions(command).action(lazy(() => import("../accept/run-accept.ts"), "runAccept"));
  withExamples(command, {
    "One difference, for a week": "$0 accept shop deployment/web spec.replicas --reason 'load test' --until 7d",
    "See the rules for all that was changed by hand": "$0 accept shop --dry-run",
  });
}

function addArgoRules(command: Command): void {
  command
    .summary("print the rules that end Argo CD's false alarms")
    .description(
      "For each Application that Argo CD calls OutOfSync for something that is not drift, print the narrowest " +
        "ignoreDifferences that makes it Synced, or advice where no rule can. It changes nothing.",
    )
    .argument("[application...]", "names or globs (default: all)")
    .option("--cluster <glob>", "only applications that deploy to these clusters (repeatable)", repeated)
    .addOption(outputOption(["json", "yaml"]));
  withKubeOptions(command).action(lazy(() => import("../argocd/run-argocd-rules.ts"), "runArgoRules"));
  command.addHelpText(
    "after",
    "\nExit code: 0, or 2 if a cluster or an application that is OutOfSync could not be read.",
  );
  withExamples(command, {
    "The reasons, with a kubectl command for each Application": "$0 argocd-rules",
    "The rules alone, for an Application that is kept in Git": "$0 argocd-rules shop -o yaml",
  });
}

function addAck(command: Command): void {
  const making = ["for", "until", "reason"];
  command
    .summary("say that drift is known, so that it alerts no one for a while")
    .description(
      "Acknowledge an application's open drift, or one object's, in a running Driftline. The verdict stands, but it " +
        "alerts no one until the time is up or the drift changes.",
    )
    .argument("[application]")
    .argument("[kind/name]", "one of its objects, such as deployment/web (default: all that have drifted)")
    .addOption(flag("--for <duration>", "for how long, such as 4h or 7d", ["until"]).argParser(duration))
    .option("--until <time>", "until this date or time, in UTC by default", laterMoment)
    .option("--reason <text>", "why it may stay")
    .addOption(flag("--withdraw", "take the acknowledgement back", [...making, "list"]))
    .addOption(flag("--list", "list those in force", making))
    .addOption(flag("--all", "list those that have ended too", [...making, "withdraw"]).implies({ list: true }))
    .option("--cluster <name>", "the application's cluster, where it is on several")
    .option("-n, --namespace <name>", "only objects in this namespace")
    .addOption(serverOption())
    .addOption(outputOption(["json", "yaml"]))
    .action(lazy(() => import("../client/ack.ts"), "runAck"));
  withExamples(command, {
    "Known, for a week": "$0 ack shop deployment/web --for 7d --reason 'scaled up for the sale'",
    "What is acknowledged": "$0 ack --list",
  });
}
