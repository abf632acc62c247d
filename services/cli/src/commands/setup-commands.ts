import { Argument, type Command, Option } from "commander";
import { SHELLS, type Shell } from "../flags.ts";
import { print } from "../terminal/output.ts";
import { configOption, lazy, outputOption, withExamples, withKubeOptions } from "./options.ts";

export function addSetupCommands(program: Command): void {
  withKubeOptions(program.command("doctor").description("check the configuration, rights, programs and connections"))
    .addOption(new Option("-s, --server <url>", "also check this running Driftline").env("DRIFTLINE_SERVER"))
    .addOption(outputOption(["json", "yaml"]))
    .addHelpText("after", "\nIt only reads. Exit code: 0 if nothing failed, else 2.")
    .action(lazy(() => import("../doctor/run-doctor.ts"), "runDoctor"));

  const config = program.command("config").description("check driftline.yaml, or print its JSON Schema");
  config
    .command("check")
    .description("check the file, and connect to nothing")
    .addOption(configOption())
    .action(lazy(() => import("../doctor/check-config.ts"), "runConfigCheck"));
  config
    .command("schema")
    .description("print the JSON Schema, for editors")
    .action(async () => {
      const { jsonSchema } = await import("@driftline/config");
      await print(`${JSON.stringify(jsonSchema(), undefined, 2)}\n`);
    });

  const completion = program
    .command("completion")
    .description("print the script that completes commands in a shell")
    .addArgument(new Argument("<shell>").choices(SHELLS))
    .action(async (shell: Shell) => print((await import("../completion/scripts.ts")).COMPLETION_SCRIPTS[shell]));
  withExamples(completion, {
    "In ~/.bashrc": "source <($0 completion bash)",
    "In ~/.zshrc, after compinit": "source <($0 completion zsh)",
    "In ~/.config/fish/config.fish": "$0 completion fish | source",
  });

  program
    .command("__complete", { hidden: true })
    .argument("[word...]")
    .action(async (words: string[]) => {
      const { complete } = await import("../completion/complete.ts");
      const rows = complete(program, words).map(({ word, description }) => `${word}\t${description}\n`);
      await print(rows.join(""));
    });
}
