import { type Command, Option } from "commander";
import { DIFF_FORMATS, FAIL_ON } from "../flags.ts";
import { flag, lazy, namespaceName, outputOption, repeated, withExamples, withKubeOptions } from "./options.ts";

export function addDiffCommand(program: Command): void {
  const diff = program
    .command("diff")
    .summary("compare clusters with their sources, once, with no servers")
    .description(
      "Compare clusters with their sources, once, with no servers. With no configuration, it finds the current " +
        "context's Argo CD, Flux and Helm applications.",
    )
    .argument("[application...]", "names or globs (default: all)")
    .option("-f, --filename <path>", "compare this file, folder or kustomization; - is stdin (repeatable)", repeated)
    .option("--whole", "with -f: it is the whole source, so report extraneous objects (default, except for files)")
    .option("--no-whole", "with -f: judge only the objects that are given")
    .option("--name <application>", "with -f: what to call it; a configured application lends its rules")
    .option("--live <file>", "with -f: compare with this `kubectl get -o yaml` dump, offline (repeatable)", repeated)
    .option(
      "-n, --namespace <name>",
      "with -f: for objects that name none; else only that namespace's applications",
      namespaceName,
    )
    .addOption(
      flag("--revision <rev>", "what merging this branch, tag or commit would change", ["filename", "checkout"]),
    )
    .addOption(flag("--checkout <folder>", "what deploying this working copy would change", ["filename"]))
    .option("--repository <url>", "with --revision or --checkout: the repository that it belongs to")
    .option("--cluster <glob>", "only these clusters (repeatable)", repeated)
    .option("--explain", "also show the differences that do not count, and why")
    .option("--suggest-rules", "show the rule that would accept each difference, and no other")
    .addOption(
      new Option(
        "--fail-on <drift>",
        "what exits 1: a hand change that a deploy would overwrite, any change in the cluster, a critical one, or any drift (default)",
      ).choices(FAIL_ON),
    )
    .addOption(outputOption(DIFF_FORMATS));
  withKubeOptions(diff).action(lazy(() => import("../diff/run-diff.ts"), "runDiff"));
  diff.addHelpText("after", "\nExit code: 0 in sync, 1 drifted, 2 an error or anything Unknown (even beside drift).");
  withExamples(diff, {
    "Every application in the current context, or in ./driftline.yaml": "$0 diff",
    "One application, with what was dismissed and why": "$0 diff shop --explain",
    "A chart as it renders now": "helm template shop ./chart | $0 diff -f - -n shop",
    "A script that takes back what was changed by hand": "$0 diff shop -o undo > undo.sh",
    "Would this pull request overwrite a hotfix?": "$0 diff --checkout . --fail-on overwrite -o markdown",
    Offline: "$0 diff -f ./shop -n shop --live dump.yaml",
  });
}
