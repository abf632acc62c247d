// `npm start`: installs, builds, and becomes `driftline up`.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { build, install } from "./checkout.js";

install();
build();

// Relative paths in the flags start where the user typed them.
process.chdir(process.env.INIT_CWD ?? ".");
const flags = process.argv.slice(2);
const chosen = flags.some((flag) => /^(--(config|kubeconfig|context|demo|help)(=|$)|-[ch]$)/.test(flag));
if (!chosen && !hasCluster()) {
  console.error("No kubeconfig was found (KUBECONFIG, ~/.kube/config), so this runs the demo: two recorded clusters.");
  flags.push("--demo");
}
process.argv.splice(2, Infinity, "up", ...flags);
await import("../bin/driftline.js");

function hasCluster() {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST, DRIFTLINE_CONFIG } = process.env;
  const kubeconfigs = KUBECONFIG ? KUBECONFIG.split(delimiter) : [join(homedir(), ".kube/config")];
  const account = KUBERNETES_SERVICE_HOST ? ["/var/run/secrets/kubernetes.io/serviceaccount/token"] : [];
  return Boolean(DRIFTLINE_CONFIG) || [...kubeconfigs, ...account, "driftline.yaml"].some((file) => existsSync(file));
}
