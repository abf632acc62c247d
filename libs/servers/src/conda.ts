import { type Installer, runInstaller } from "./installer.ts";
import { findExecutable } from "./search-path.ts";

/** Installs these package specifications from conda-forge. Undefined where there is no conda client. */
export function fromCondaForge(packages: readonly string[]): Installer | undefined {
  const onPath = ["micromamba", "mamba", "conda"].map((name) => findExecutable(name));
  // `conda init` and `micromamba shell init` define shell functions, and name the program in these variables.
  const client = [...onPath, process.env.MAMBA_EXE, process.env.CONDA_EXE].find(Boolean);
  if (client === undefined) return undefined;
  return {
    origin: "conda-forge",
    async install(folder, signal) {
      const args = ["create", "--yes", "--quiet", "--prefix", folder, "--override-channels", "-c", "conda-forge"];
      await runInstaller(client, [...args, ...packages], { signal });
    },
  };
}
