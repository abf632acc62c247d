import { CAUSES, DRIFT_STATUSES, SEVERITIES, SYNC_STATUSES } from "@driftline/model";
import { type Command, Option } from "commander";
import {
  flag,
  inclusiveMoment,
  lazy,
  moment,
  outputOption,
  serverOption,
  wholeNumber,
  withExamples,
} from "./options.ts";

const TIMES =
  "\nA <time> is how long ago (90m, 2h, 7d), a date, or a time such as 2026-03-01T03:00Z. The default zone is UTC.";

export function addClientCommands(program: Command): void {
  const client = (name: string, description: string, cluster = "only this cluster"): Command =>
    program.command(name).description(description).addOption(serverOption()).option("--cluster <name>", cluster);
  addStatus(client("status", "list clusters and applications, worst first"));
  addHistory(client("history", "list drift, changes, deploys or conflicts, newest first"));
  addShow(client("show", "show an application's report or an object, now or as it was"));
  addTree(client("tree", "show an application's objects under their owners"));
  addWatch(client("watch", "follow events as they happen"));
  addCompare(
    client(
      "compare",
      "compare an application's live objects with those in another cluster",
      "the application's cluster",
    ),
  );
  addImages(client("images", "find where an image runs"));
}

function withFleetFilters(command: Command): Command {
  return command
    .option("-l, --selector <labels>", "only applications or clusters with these labels, such as env=prod,team=shop")
    .option("--cause <causes>", `only drift with one of these causes: ${CAUSES.join(",")}`)
    .option("--severity <severities>", `only drift of one of these severities: ${SEVERITIES.join(",")}`);
}

function addStatus(command: Command): void {
  const ofApplications = ["sync", "at", "cause", "severity", "selector"];
  withFleetFilters(command)
    .option("--at <time>", "as the fleet was then", inclusiveMoment)
    .argument("[search]", "a part of an application's name")
    .addOption(new Option("--sync <status>", "only applications in this state").choices(SYNC_STATUSES))
    .addOption(flag("--groups", "list open drift that is alike across the fleet", ["sync", "unmanaged", "at"]))
    .addOption(
      new Option("--by <what>", "group by field alone, whatever the container and the manager")
        .choices(["manager", "field"])
        .implies({ groups: true }),
    )
    .addOption(flag("--unmanaged", "list objects that a person made and no application has", ofApplications))
    .addOption(outputOption(["json", "yaml", "wide"]))
    .action(lazy(() => import("../client/status.ts"), "runStatus"))
    .addHelpText("after", TIMES);
  withExamples(command, {
    "The fleet": "$0 status",
    "What has drifted on one cluster": "$0 status --cluster prod-eu --sync OutOfSync",
    "Production as it stood at three": "$0 status -l env=prod --at 2026-03-01T03:00Z",
  });
}

function addHistory(command: Command): void {
  const ofDrift = ["status", "cause", "severity"];
  const ofObjects = [...ofDrift, "changes", "people", "namespace", "kind", "name", "manager", "user"];
  const ofOtherLists = ["overlap", "open", "conflicts"];
  const ofApplications = [...ofObjects, ...ofOtherLists, "deploys"];
  withFleetFilters(command)
    .argument("[application]")
    .addOption(flag("--changes", "list every change, drift or not", ["open", ...ofDrift]))
    .addOption(flag("--people", "list the changes that no deploy tool or controller made", ["open", ...ofDrift]))
    .addOption(flag("--deploys", "list each change of a deployed revision", [...ofObjects, ...ofOtherLists]))
    .addOption(flag("--conflicts", "list fields that writers keep taking from each other", ofObjects))
    .addOption(flag("--gaps", "list the periods in which changes could go unseen", ofApplications))
    .addOption(
      flag("--coverage", "show how much of the period was watched (default: the last day)", [
        ...ofApplications,
        "gaps",
      ]),
    )
    .option(
      "--overlap",
      "also drift or conflicts that began earlier and went on, or changes that were found after a gap",
    )
    .option("--since <time>", "from this time", moment)
    .option("--until <time>", "up to this time", moment)
    .option("-n, --namespace <name>", "only objects in this namespace")
    .option("--kind <kind>", "only objects of this kind, such as Deployment")
    .option("--name <name>", "only objects of this name")
    .option("--manager <name>", "only writes by this field manager, such as kubectl-edit")
    .option("--user <name>", "only writes by this person, as the audit log names them")
    .addOption(new Option("--status <status>", "only this kind of drift").choices(DRIFT_STATUSES))
    .option("--open", "only drift or conflicts that have not ended")
    .option("--limit <count>", "at most this many (default: 50 in a table, else all)", wholeNumber(1, 1e9))
    .addOption(outputOption(["json", "yaml", "wide", "csv", "jsonl"]))
    .action(lazy(() => import("../client/history.ts"), "runHistory"))
    .addHelpText("after", TIMES);
  withExamples(command, {
    "What changed in the last two hours, field by field": "$0 history --changes --since 2h -o wide",
    "What was drifted between two and three":
      "$0 history --overlap --since 2026-03-01T02:00Z --until 2026-03-01T03:00Z",
    "An application's drift that is still open": "$0 history shop --open",
    "Who changed production last quarter, in a file":
      "$0 history --changes --cluster prod-eu --since 2026-01-01 --until 2026-04-01 -o csv > q1.csv",
  });
}

function addShow(command: Command): void {
  command
    .argument("<application>")
    .argument("[kind/name]", "one of its objects, such as deployment/web")
    .option("--at <time>", "as it was then", inclusiveMoment)
    .option("-n, --namespace <name>", "the object's namespace, where two have the same name")
    .option("--since <time>", "show how the object changed from then to now, or to --at", moment)
    .addOption(flag("--versions", "list the object's versions", ["since", "at"]))
    .option("--explain", "also show the differences that do not count, and why")
    .option("--hidden", "also show the objects that a rule hides")
    .option("--suggest-rules", "show the rule that would accept each difference, and no other")
    .option("--context <name>", "with -o undo: the cluster's context in your kubeconfig (default: the cluster's name)")
    .addOption(outputOption(["json", "yaml", "wide", "undo"]))
    .action(lazy(() => import("../client/show.ts"), "runShow"))
    .addHelpText("after", TIMES);
  withExamples(command, {
    "The report as it stood at three": "$0 show shop --at 2026-03-01T03:00Z",
    "A script that takes back what was changed by hand": "$0 show shop -o undo > undo.sh",
    "An object as it was yesterday": "$0 show shop deployment/web --at 1d",
    "How it has changed since": "$0 show shop deployment/web --since 1d",
  });
}

function addTree(command: Command): void {
  command
    .argument("<application>")
    .option("--at <time>", "as it was then", inclusiveMoment)
    .addOption(outputOption(["json", "yaml", "wide"]))
    .action(lazy(() => import("../client/tree.ts"), "runTree"))
    .addHelpText("after", TIMES);
  withExamples(command, { "With the reason for each verdict": "$0 tree shop -o wide" });
}

function addWatch(command: Command): void {
  command
    .argument("[application]")
    .option("--type <type>", "only events of this type, such as driftline.sync.changed")
    .option("--after <id>", "begin after this event, rather than now", wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .addOption(outputOption(["json", "wide"]))
    .action(lazy(() => import("../client/watch.ts"), "runWatch"))
    .addHelpText("after", "\nAfter a lost connection it resumes where it was, so it misses no event.");
  withExamples(command, {
    "One application": "$0 watch shop",
    "A CloudEvent to a line": "$0 watch --type driftline.sync.changed -o json",
  });
}

function addCompare(command: Command): void {
  command
    .argument("<application>")
    .argument("[other]", "the other application, if it has another name")
    .option("--with <cluster>", "the other application's cluster")
    .addOption(outputOption(["json", "yaml", "csv"]))
    .action(lazy(() => import("../client/compare.ts"), "runCompare"));
  withExamples(command, {
    "How does production differ from staging?": "$0 compare shop --cluster staging --with prod-eu",
  });
}

function addImages(command: Command): void {
  command
    .argument("[search]", "a part of the image's name, tag or digest")
    .option("-l, --selector <labels>", "only applications and clusters with these labels")
    .option("--at <time>", "as of this time", inclusiveMoment)
    .addOption(outputOption(["json", "yaml", "csv"]))
    .action(lazy(() => import("../client/images.ts"), "runImages"));
  withExamples(command, { "Where did it run two days ago?": "$0 images nginx:1.25 --at 2d" });
}
