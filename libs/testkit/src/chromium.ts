import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fromApt, type Installer, unpackedLibraries } from "@driftline/servers";
import { output } from "./run.ts";

/** Debian's Chromium without root: its packages unpacked, and a launcher that points it at them. */
export function chromiumFromApt(): Installer | undefined {
  const apt = fromApt({ names: ["chromium", "chromium-common", "fonts-dejavu-core"], withDependencies: true });
  if (apt === undefined) return undefined;
  return {
    origin: apt.origin,
    async install(root, signal) {
      await apt.install(root, signal);
      const browser = join(root, "usr/lib/chromium/chromium");
      const libraries = unpackedLibraries(root)
        ?.split(":")
        .flatMap((folder) => [folder, join(folder, "pulseaudio")]);
      const fonts = `<fontconfig><dir prefix="relative">usr/share/fonts</dir><cachedir prefix="xdg">fontconfig</cachedir></fontconfig>`;
      const launcher = [
        "#!/bin/sh",
        `export LD_LIBRARY_PATH=${quoted(libraries?.join(":") ?? "")} FONTCONFIG_FILE=${quoted(join(root, "fonts.conf"))}`,
        `exec ${quoted(browser)} "$@"`,
      ];
      await mkdir(join(root, "launcher"));
      await writeFile(join(root, "fonts.conf"), fonts);
      await writeFile(join(root, "launcher/chromium"), `${launcher.join("\n")}\n`, { mode: 0o755 });
      await output(join(root, "launcher/chromium"), ["--version"]);
    },
  };
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
