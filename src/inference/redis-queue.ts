import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { BaseQueue, type Job } from './base-queue.ts';
import type { Result, Work } from './protocol.ts';
import { SetAsideError } from './queue.ts';
import {
  ALIVE_MS,
  BEAT_MS,
  connect,
  decode,
  EMBEDDER_KEY,
  type Outcome,
  PREFIX,
  queueName,
  RESULTS,
  readyKey,
} from './redis.ts';

/** A job vanishes when Redis loses it, or when whole workers die of it. */
const MAX_LOSSES = 5;

interface Pending extends Job {
  losses: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Hands jobs to `titlesmith worker`s through BullMQ. It keeps each until it has its result, so Redis may lose them. */
export class RedisQueue extends BaseQueue {
  readonly started = Promise.resolve();
  readonly #redis: Redis;
  readonly #results: Redis;
  readonly #queue: Queue<Work>;
  readonly #pending = new Map<string, Pending>();
  readonly #stop = new AbortController();
  readonly #subscribed: Promise<unknown>;
  #readyUntil = 0;

  constructor(url: string, onError: (error: Error) => void) {
    super();
    const report = (error: Error) => void (this.#stop.signal.aborted || onError(error));
    this.#redis = connect(url, report);
    this.#results = connect(url, () => {}).on('message', (_, text) => {
      try {
        this.#settle(JSON.parse(text));
      } catch {
        report(new Error(`Something other than a worker writes to ${RESULTS}.`));
      }
    });
    this.#subscribed = this.#results.subscribe(RESULTS).catch(report);
    this.#queue = new Queue<Work>(queueName(this.embedder), {
      connection: this.#redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    }).on('error', () => {});
    void this.#watch(report);
  }

  get ready(): boolean {
    return Date.now() < this.#readyUntil;
  }

  async run(job: Job): Promise<Result> {
    this.#stop.signal.throwIfAborted();
    job.left?.throwIfAborted();
    const result = new Promise<Result>((resolve, reject) => {
      this.#pending.set(job.id, { ...job, losses: 0, resolve, reject });
    });
    // If this fails, the watch finds the job missing.
    this.#subscribed.then(() => this.#add(job)).catch(() => {});
    return result.finally(() => this.#pending.delete(job.id));
  }

  async close(): Promise<void> {
    this.#stop.abort();
    // They hold people's text, and the ledger has them for the next start.
    const removed = Promise.allSettled([...this.#pending.keys()].map((id) => this.#queue.remove(id)));
    await Promise.race([removed, sleep(BEAT_MS, undefined, { ref: false })]);
    for (const { reject } of this.#pending.values()) reject(new Error('The inference queue is closed.'));
    for (const connection of [this.#redis, this.#results]) connection.disconnect();
  }

  #add({ id, work, order }: Job): Promise<unknown> {
    // BullMQ takes 0 for no priority at all.
    return this.#queue.add(work.type, work, { jobId: id, priority: order + 1 });
  }

  #settle({ id, result, error }: Outcome): void {
    const pending = this.#pending.get(id);
    if (result) pending?.resolve(decode(result));
    else pending?.reject(error!.name === 'SetAsideError' ? new SetAsideError() : new Error(error!.message));
  }

  async #watch(report: (error: Error) => void): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      await this.#check().catch(report);
      await sleep(BEAT_MS, undefined, { signal }).catch(() => {});
    }
  }

  async #check(): Promise<void> {
    await this.#redis.set(EMBEDDER_KEY, this.embedder, 'PX', ALIVE_MS);
    this.#readyUntil = Date.now() + (await this.#redis.pttl(readyKey(this.embedder)));
    await Promise.all([...this.#pending.values()].map((job) => this.#checkJob(job)));
  }

  async #checkJob(job: Pending): Promise<void> {
    if (job.left?.aborted) {
      await this.#queue.remove(job.id);
      job.reject(job.left.reason);
    } else if (!(await this.#redis.exists(this.#queue.toKey(job.id))) && this.#pending.get(job.id) === job) {
      if (++job.losses > MAX_LOSSES) job.reject(new Error('The job was lost again and again.'));
      else await this.#add(job);
    }
  }
}
