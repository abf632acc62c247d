/** Past this many missed events it is quicker to read the fleet again than to replay them. */
const MOST_TO_REPLAY = 5000n;

/** A newest id below the last one seen means that the server's database was replaced or restored. */
export function canResume(lastSeenId: string, newestId: string): boolean {
  const missed = BigInt(newestId) - BigInt(lastSeenId);
  return missed >= 0n && missed <= MOST_TO_REPLAY;
}

/** Doubles from half a second to eight. `jitter`, from 0 to 1, keeps a restart from bringing every tab back at once. */
export function retryDelay(failures: number, jitter: number): number {
  return Math.min(500 * 2 ** failures, 8000) * (0.5 + jitter / 2);
}
