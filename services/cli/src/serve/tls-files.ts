// A service waits for a server that refuses it, so files that can never work are refused at the start, by name.
import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { messageOf } from "@driftline/model";

export function checkAuthority(file: string, name: string): void {
  if (!readFileSync(file, "utf8").includes("CERTIFICATE-----")) {
    throw new Error(`${name}: ${file} holds no certificate in PEM form`);
  }
}

export function checkKeyPair(certFile: string, keyFile: string, names: string): void {
  try {
    createSecureContext({ cert: readFileSync(certFile), key: readFileSync(keyFile) });
  } catch (error) {
    throw new Error(`${names} must be a certificate and its key, in PEM form: ${messageOf(error)}`);
  }
}
