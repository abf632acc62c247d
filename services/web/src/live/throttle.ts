/**
 * Returns a trigger for `work`. A lone trigger runs it at once; those that come while it runs or rests
 * are served by one more run.
 */
export function throttled(work: () => void | Promise<void>, restMs: number): () => void {
  let busy = false;
  let wanted = false;
  async function run(): Promise<void> {
    busy = true;
    wanted = false;
    try {
      await work();
    } finally {
      setTimeout(() => {
        busy = false;
        if (wanted) void run();
      }, restMs);
    }
  }
  return () => {
    if (busy) wanted = true;
    else void run();
  };
}
