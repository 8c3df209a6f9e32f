import type { Bot } from '../../src/bot/bot.ts';
import { type Log, messageOf } from '../../src/bot/log.ts';
import { type AppCredentials, type Client, patientClient } from './client.ts';
import { ownerOf, PLATFORM, storeId, toPlace } from './posts.ts';
import { RepoSync } from './repo-sync.ts';

/** A post from further back gets no reply when polling finds it after an outage. */
const MAX_AGE_MS = 24 * 60 * 60_000;

export interface Reading {
  credentials: AppCredentials;
  pauseMs: number;
  /** Set for polling, in which new posts and commands are answered. */
  botName?: string | undefined;
}

/** Brings the store in line with the App's installations: what it has lost is deleted, and the rest is read. */
export class Installations {
  readonly #clients = new Map<string | undefined, Client>();

  constructor(
    private readonly bot: Bot,
    private readonly log: Log,
  ) {}

  /** Returns how many repositories there are. */
  async read(reading: Reading): Promise<number> {
    const { places, gate } = this.bot;
    // Taken first, so that what an event adds meanwhile does not look lost.
    const held = places.tenants(PLATFORM).filter((tenant) => /:\d+$/.test(tenant));
    const lost = new Set(held.flatMap((tenant) => places.of(tenant)));
    const installations = await this.#client(reading).paginate('GET /app/installations', { per_page: 100 });
    const syncs: RepoSync[] = [];
    for (const { id, suspended_at } of installations) {
      const installation = String(id);
      const client = this.#client(reading, installation);
      const repositories = suspended_at
        ? undefined
        : await this.#logged(
            client.paginate('GET /installation/repositories', { per_page: 100 }),
            installation,
          );
      // Nothing is known of these, so nothing of them is deleted.
      if (!repositories) for (const place of places.of(storeId(id))) lost.delete(place);
      for (const repository of repositories ?? []) {
        const source = { repository, installation };
        lost.delete(toPlace(source).id);
        if (!gate.allows(PLATFORM, ownerOf(repository))) continue;
        places.confirm(toPlace(source));
        syncs.push(
          new RepoSync(this.bot, client, source, {
            pauseMs: reading.pauseMs,
            answer: this.#answering(toPlace(source).id, reading),
          }),
        );
      }
    }
    for (const id of lost) places.remove({ id });
    for (const tenant of held)
      if (!installations.some(({ id }) => storeId(id) === tenant)) places.removeTenant(tenant);
    for (const sync of syncs) await this.#logged(sync.run().then(() => sync.prune()));
    return syncs.length;
  }

  /** From when polling first saw the repository. */
  #answering(placeId: string, { botName }: Reading) {
    if (!botName) return undefined;
    const name = `polled since ${placeId}`;
    let first = this.bot.notes.get<number>(name);
    if (first === undefined) {
      // GitHub's times are whole seconds.
      first = 1000 * Math.floor(Date.now() / 1000);
      this.bot.notes.set(name, first, { placeId });
    }
    return { since: Math.max(first, Date.now() - MAX_AGE_MS), botName };
  }

  #client({ credentials }: Reading, installation?: string): Client {
    const mayWait = (seconds: number) => {
      this.log.warn({ installation, seconds }, "Waiting for GitHub's rate limit");
      return !this.bot.stopped.aborted;
    };
    const client = this.#clients.get(installation) ?? patientClient(credentials, mayWait, installation);
    this.#clients.set(installation, client);
    return client;
  }

  /** One repository's trouble must not keep the others from being read. */
  async #logged<Result>(work: Promise<Result>, installation?: string): Promise<Result | undefined> {
    try {
      return await work;
    } catch (error) {
      this.bot.stopped.throwIfAborted();
      this.#clients.clear();
      this.log.warn(
        { installation, error: messageOf(error) },
        'Could not read from GitHub; it will try again',
      );
      return undefined;
    }
  }
}
