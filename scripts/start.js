// `npm start`: installs, builds, and becomes `driftline up`.
import { existsSync, readFileSync } from "node:fs";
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
  if (DRIFTLINE_CONFIG || existsSync("driftline.yaml")) return true;
  if (KUBECONFIG) return KUBECONFIG.split(delimiter).some(namesServer);
  const inPod = Boolean(KUBERNETES_SERVICE_HOST) && existsSync("/var/run/secrets/kubernetes.io/serviceaccount/token");
  return inPod || namesServer(join(homedir(), ".kube/config"));
}

/**
 * Tools leave an empty kubeconfig behind when their last cluster is deleted.
 * @param {string} file
 */
function namesServer(file) {
  try {
    return readFileSync(file, "utf8").includes("server");
  } catch {
    // One that is there and can't be read is for `up` to report.
    return existsSync(file);
  }
}
