import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import pRetry from 'p-retry';
import { Turns } from '../inference/turns.ts';
import type { Reply } from '../post/post.ts';
import type { Entry, Ledger, PostName } from '../store/ledger.ts';
import { type Log, messageOf } from './log.ts';
import type { Decision } from './manners.ts';
import type { Metrics } from './metrics.ts';
import { type Outlet, RateLimitedError, RefusedError } from './outlet.ts';

/** Counted in the ledger, so across restarts. With waits that grow fourfold from 2 s, they span 11 minutes. */
export const MAX_FAILURES = 6;
const BACKOFF_FACTOR = 4;
/** A rate limit is no failure, but some last an hour, and then a reply is still worth having. */
const MAX_WAIT_MS = 3 * 60 * 60_000;

/** Enough to fill a GPU's next batch. The rest wait here, where a backlog cannot overflow the inference queue. */
const UNASKED_AT_ONCE = 8;

const MESSAGES = {
  sent: 'Replied',
  edited: 'Edited a reply',
  removed: 'Removed a reply',
  dismissed: 'Left a deleted reply deleted',
  silent: 'Kept silent',
  'dry run': 'Would have replied, but this is a dry run',
};
type Outcome = keyof typeof MESSAGES;

export interface ReplierOptions {
  ledger: Ledger;
  /** Runs before an unasked post takes one of the places that all tenants share, since it can take minutes. */
  prepare(entry: Entry): Promise<void>;
  decide(entry: Entry, outlet: Outlet): Promise<Decision>;
  log: Log;
  metrics: Metrics;
  firstRetryMs: number;
  /** Once it is aborted, rows stay as they are for the next start. */
  stopped: AbortSignal;
}

/** Takes rows of the ledger to their end: one reply at most, which then follows its post's edits. */
export class Replier {
  readonly #options: ReplierOptions;
  readonly #running = new Map<string, Promise<boolean>>();
  readonly #unasked = new PQueue({ concurrency: UNASKED_AT_ONCE });
  readonly #turns = new Turns();
  readonly #sending = new PQueue();

  constructor(options: ReplierOptions) {
    this.#options = options;
  }

  /** Call it whenever a row may have become unfinished. It resolves to false if it gave up, and never rejects. */
  run({ platform, id }: PostName, outlet: Outlet): Promise<boolean> {
    const key = `${platform} ${id}`;
    const running =
      this.#running.get(key) ?? this.#finish({ platform, id }, outlet, () => this.#running.delete(key));
    this.#running.set(key, running);
    return running;
  }

  /** Resolves when the rows that it has now are through. */
  async idle(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  /** Resolves when no reply is between being sent and being recorded. */
  sent(): Promise<void> {
    return this.#sending.onIdle();
  }

  /** `onEnd` runs in the same turn as the last look at the row, so that no edit falls between the two. */
  async #finish(name: PostName, outlet: Outlet, onEnd: () => void): Promise<boolean> {
    const { ledger, log, stopped } = this.#options;
    try {
      do await this.#retry(name, outlet);
      while (ledger.entry(name));
      return true;
    } catch (error) {
      if (stopped.aborted) return false;
      log.error({ ...fields(name), error: messageOf(error) }, 'Gave up on a reply');
      this.#options.metrics.replies.inc({ platform: name.platform, outcome: 'failed' });
      try {
        if (ledger.entry(name)?.post.isDeleted) ledger.withdraw(name);
        else ledger.close(name, 'failed');
      } catch (fault) {
        log.error({ ...fields(name), error: messageOf(fault) }, 'Could not write to the ledger');
      }
      return false;
    } finally {
      onEnd();
    }
  }

  async #retry(name: PostName, outlet: Outlet): Promise<void> {
    const { ledger, log, firstRetryMs, stopped } = this.#options;
    const entry = ledger.entry(name);
    if (!entry) return;
    const attempt = () => this.#attempt(name, outlet);
    const inTurn = () =>
      this.#turns.take(entry.post.tenant ?? '', (round) => this.#unasked.add(attempt, { priority: -round }));
    await pRetry(entry.post.asked ? attempt : () => this.#options.prepare(entry).then(inTurn), {
      retries: Math.max(0, MAX_FAILURES - 1 - entry.failures),
      minTimeout: firstRetryMs,
      factor: BACKOFF_FACTOR,
      signal: stopped,
      shouldConsumeRetry: ({ error }) => !(error instanceof RateLimitedError),
      maxRetryTime: MAX_WAIT_MS,
      shouldRetry: ({ error }) => !(error instanceof RefusedError),
      async onFailedAttempt({ error, retriesLeft }) {
        stopped.throwIfAborted();
        if (!(error instanceof RateLimitedError)) {
          ledger.countFailure(name);
          if (retriesLeft === 0 || error instanceof RefusedError) return;
        }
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
      // Only a post that was never edited is sure to have the reply that it should.
      ledger.finish({ ...entry, version: 0 }, 'answered', earlier);
      log.info(fields(name), 'Found an earlier reply');
      return;
    }

    const { reply, reason, isDryRun } = await decide(entry, outlet);
    stopped.throwIfAborted();
    const counts = reply && { titles: reply.titles.length, links: reply.links.length };
    const outcome = isDryRun
      ? this.#keepQuiet(entry, reply)
      : await this.#sending.add(() => this.#deliver(entry, reply, outlet));
    if (entry.post.isDeleted) ledger.withdraw(name);
    if (!outcome) return;
    log.info({ ...fields(name), reason, ...counts }, MESSAGES[outcome]);
    this.#count(entry, outcome, reason);
  }

  #count({ post: { platform }, receivedAt }: Entry, outcome: Outcome, reason: string): void {
    const { silences, dismissed, replies, latency } = this.#options.metrics;
    // What follows a colon may quote a settings file.
    if (outcome === 'silent') silences.inc({ platform, reason: reason.split(':')[0]! });
    else if (outcome === 'dismissed') dismissed.inc({ platform });
    else replies.inc({ platform, outcome });
    if (outcome === 'sent') latency.observe({ platform }, (Date.now() - receivedAt) / 1000);
  }

  #keepQuiet(entry: Entry, reply: Reply | undefined): Outcome {
    this.#options.ledger.finish(entry, entry.replyId ? 'answered' : 'silent', entry.replyId);
    return reply ? 'dry run' : 'silent';
  }

  /** Returns what it did; nothing if the post has changed meanwhile. */
  async #deliver(entry: Entry, reply: Reply | undefined, outlet: Outlet): Promise<Outcome | undefined> {
    const { ledger } = this.#options;
    const { post, replyId } = entry;
    if (ledger.entry(post)?.version !== entry.version) return undefined;
    if (!reply) {
      if (replyId) await outlet.remove(post, replyId);
      ledger.finish(entry, 'silent');
      return replyId ? 'removed' : 'silent';
    }
    if (!replyId) {
      if (!ledger.startSending(entry)) return undefined;
      ledger.finish(entry, 'answered', await outlet.send(post, reply), reply.spareTitles);
      return 'sent';
    }
    if (!(await outlet.edit(post, replyId, reply))) {
      ledger.close(post, 'dismissed');
      return 'dismissed';
    }
    ledger.finish(entry, 'answered', replyId, reply.spareTitles);
    return 'edited';
  }
}

function fields({ platform, id }: PostName) {
  return { platform, post: id };
}
