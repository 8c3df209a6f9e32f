import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import pRetry from 'p-retry';
import type { Post, Reply } from '../post/post.ts';
import type { Entry, Ledger } from '../store/ledger.ts';
import { type Log, messageOf } from './log.ts';
import type { Decision } from './manners.ts';
import { type Outlet, RateLimitedError, RefusedError } from './outlet.ts';

/** Counted in the ledger, so across restarts. With waits that grow fourfold from 2 s, they span 11 minutes. */
export const MAX_FAILURES = 6;
const BACKOFF_FACTOR = 4;

/** Enough to fill a GPU's next batch. The rest wait here, where a backlog cannot overflow the inference queue. */
const UNASKED_AT_ONCE = 8;

type PostName = Pick<Post, 'platform' | 'id'>;

export interface ReplierOptions {
  ledger: Ledger;
  decide(entry: Entry): Promise<Decision>;
  log: Log;
  firstRetryMs: number;
  /** Once it is aborted, rows stay as they are for the next start. */
  stopped: AbortSignal;
}

/** Takes rows of the ledger to their end, with one reply at most. */
export class Replier {
  readonly #options: ReplierOptions;
  readonly #unasked = new PQueue({ concurrency: UNASKED_AT_ONCE });
  readonly #sending = new PQueue();

  constructor(options: ReplierOptions) {
    this.#options = options;
  }

  /** Call it once for a row. It never rejects. */
  async run(name: PostName, outlet: Outlet): Promise<void> {
    const { ledger, log, stopped } = this.#options;
    try {
      await this.#retry(name, outlet);
    } catch (error) {
      if (stopped.aborted) return;
      log.error({ ...fields(name), error: messageOf(error) }, 'Gave up on a reply');
      try {
        ledger.finish(name, 'failed');
      } catch (fault) {
        log.error({ ...fields(name), error: messageOf(fault) }, 'Could not write to the ledger');
      }
    }
  }

  /** Resolves when no reply is between being sent and being recorded. */
  sent(): Promise<void> {
    return this.#sending.onIdle();
  }

  async #retry(name: PostName, outlet: Outlet): Promise<void> {
    const { ledger, log, firstRetryMs, stopped } = this.#options;
    const entry = ledger.entry(name);
    if (!entry) return;
    const attempt = () => this.#attempt(name, outlet);
    await pRetry(entry.post.asked ? attempt : () => this.#unasked.add(attempt), {
      retries: Math.max(0, MAX_FAILURES - 1 - entry.failures),
      minTimeout: firstRetryMs,
      factor: BACKOFF_FACTOR,
      signal: stopped,
      shouldRetry: ({ error }) => !(error instanceof RefusedError),
      async onFailedAttempt({ error, retriesLeft }) {
        stopped.throwIfAborted();
        ledger.countFailure(name);
        if (retriesLeft === 0 || error instanceof RefusedError) return;
        log.warn({ ...fields(name), error: error.message, retriesLeft }, 'A reply failed');
        if (error instanceof RateLimitedError) await sleep(error.waitMs, undefined, { signal: stopped });
      },
    });
  }

  async #attempt(name: PostName, outlet: Outlet): Promise<void> {
    const { ledger, decide, log, stopped } = this.#options;
    stopped.throwIfAborted();
    const entry = ledger.entry(name);
    if (!entry) return;

    const earlier = entry.state === 'sending' ? await outlet.findReply(entry.post) : undefined;
    stopped.throwIfAborted();
    if (earlier) {
      ledger.finish(name, 'answered', earlier);
      log.info(fields(name), 'Found an earlier reply');
      return;
    }

    const { reply, reason } = await decide(entry);
    stopped.throwIfAborted();
    if (reply) return this.#sending.add(() => this.#send(entry.post, reply, reason, outlet));
    ledger.finish(name, 'silent');
    log.info({ ...fields(name), reason }, 'Kept silent');
  }

  async #send(post: Post, reply: Reply, reason: string, outlet: Outlet): Promise<void> {
    const { ledger, log } = this.#options;
    if (!ledger.startSending(post)) return;
    ledger.finish(post, 'answered', await outlet.send(post, reply));
    log.info({ ...fields(post), reason, titles: reply.titles.length, links: reply.links.length }, 'Replied');
  }
}

function fields({ platform, id }: PostName) {
  return { platform, post: id };
}
