import { printable } from "@driftline/model";
import { Command } from "commander";
import { addClientCommands } from "./commands/client-commands.ts";
import { addDiffCommand } from "./commands/diff-command.ts";
import { withExamples } from "./commands/options.ts";
import { addRemedyCommands } from "./commands/remedy-commands.ts";
import { addServiceCommands, addUpCommand } from "./commands/service-commands.ts";
import { addSetupCommands } from "./commands/setup-commands.ts";
import { VERSION } from "./version.ts";

/** Declares every command. Each imports its code only when it runs, so that none pays for another's. */
export function createProgram(name: string): Command {
  const program = new Command(name)
    .description("Tells what has drifted in a Kubernetes fleet, who changed it, and when.")
    .version(VERSION, "-V, --version", "print the version")
    .helpOption("-h, --help", "print help")
    .showHelpAfterError("Add --help to see the usage.")
    .configureOutput({ outputError: (text, write) => write(text.split("\n").map(printable).join("\n")) })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .exitOverride();

  program.commandsGroup("Find drift:");
  addDiffCommand(program);
  addUpCommand(program);
  program.commandsGroup("Act on it:");
  addRemedyCommands(program);
  program.commandsGroup("Ask a running Driftline:");
  addClientCommands(program);
  program.commandsGroup("Run the services apart:");
  addServiceCommands(program);
  program.commandsGroup("Set up:");
  addSetupCommands(program);
  program.helpCommand("help [command]", "print help for a command");

  return withExamples(program, {
    "What has drifted in the current context?": "$0 diff",
    "Keep watching, with history and a web page": "$0 up",
  });
}
