import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface Cable {
  readonly port: number;
  /** Resets every connection, and each new one. */
  cut(): void;
  /** Swallows all that is sent, with no sign to either end. */
  blackHole(): void;
  /** Connections that have lost bytes are reset, and new ones work. */
  mend(): void;
  stop(): Promise<void>;
}

/** A TCP proxy on loopback, to a port on loopback. */
export async function startCable(targetPort: number): Promise<Cable> {
  const sockets = new Set<Socket>();
  let state: "whole" | "cut" | "black-hole" = "whole";
  const resetAll = (): void => {
    for (const socket of sockets) socket.destroy();
  };
  const forward = (from: Socket, to: Socket): void => {
    sockets.add(from.setNoDelay());
    from.on("data", (data) => state === "whole" && to.write(data));
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      if (state !== "black-hole") to.destroySoon();
    });
  };
  const server = createServer((client) => {
    if (state === "cut") return void client.destroy();
    const target = connect(targetPort, "127.0.0.1");
    forward(client, target);
    forward(target, client);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    port: (server.address() as AddressInfo).port,
    cut(): void {
      state = "cut";
      resetAll();
    },
    blackHole(): void {
      state = "black-hole";
    },
    mend(): void {
      resetAll();
      state = "whole";
    },
    async stop(): Promise<void> {
      resetAll();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
