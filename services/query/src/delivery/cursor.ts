import type { EventFeed } from "../events/event-feed.ts";

const SAVE_DELAY_MS = 2_000;

/** A consumer's place in the events. Saving it late is safe, as it costs only a repeat. */
export class Cursor {
  readonly #feed: EventFeed;
  readonly #name: string;
  #id: number;
  #saved: number;
  #timer: NodeJS.Timeout | undefined;

  static async load(feed: EventFeed, name: string, fallback: number): Promise<Cursor> {
    return new Cursor(feed, name, (await feed.loadCursor(name)) ?? fallback);
  }

  private constructor(feed: EventFeed, name: string, id: number) {
    this.#feed = feed;
    this.#name = name;
    this.#id = id;
    this.#saved = id;
  }

  get id(): number {
    return this.#id;
  }

  /** It is saved soon after. */
  advance(id: number): void {
    if (id <= this.#id) return;
    this.#id = id;
    this.#timer ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  /** It never rejects: the next save makes up for one that fails. */
  async save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const id = this.#id;
    if (id === this.#saved) return;
    try {
      await this.#feed.saveCursor(this.#name, id);
      this.#saved = id;
    } catch {}
  }
}
