import { findExecutable } from "./search-path.ts";

type Server = "nats" | "postgres";

const COMMANDS: readonly ({ readonly manager: string } & Partial<Record<Server, string>>)[] = [
  { manager: "brew", nats: "brew install nats-server", postgres: "brew install postgresql@17" },
  { manager: "apt-get", nats: "sudo apt-get install nats-server", postgres: "sudo apt-get install postgresql" },
  { manager: "dnf", nats: "sudo dnf install nats-server", postgres: "sudo dnf install postgresql-server" },
  { manager: "apk", nats: "sudo apk add nats-server", postgres: "sudo apk add postgresql" },
  { manager: "pacman", nats: "sudo pacman -S nats-server", postgres: "sudo pacman -S postgresql" },
];

const ANYWHERE: Readonly<Record<Server, string>> = {
  nats: "go install github.com/nats-io/nats-server/v2@latest",
  postgres: "conda install -c conda-forge postgresql",
};

/** The one command that installs a server on this machine. */
export function installCommand(server: Server): string {
  return COMMANDS.find(({ manager }) => findExecutable(manager))?.[server] ?? ANYWHERE[server];
}
