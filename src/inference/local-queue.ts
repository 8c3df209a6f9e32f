import { setImmediate as nextTurn } from 'node:timers/promises';
import PQueue from 'p-queue';
import QuickLru from 'quick-lru';
import { BaseQueue, type Job, MAX_OPEN } from './base-queue.ts';
import type { Result, Work, WorkerInfo } from './protocol.ts';
import { SetAsideError } from './queue.ts';
import type { Worker } from './worker-process.ts';

/** A hundred times what a post takes on a slow machine. */
const TIMEOUT_MS = 5 * 60_000;
const TRIES = 3;
const SET_ASIDE_MS = 24 * 60 * 60_000;

/** `batched` is set once an earlier job has taken it along. */
type Waiting = Job & { batched?: Promise<Result | undefined> };

/** An in-process priority queue that feeds one worker, and starts another if that one dies or hangs. */
export class LocalQueue extends BaseQueue {
  readonly started: Promise<WorkerInfo>;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #waiting = new Set<Waiting>();
  readonly #setAside = new QuickLru<string, true>({ maxSize: 10_000, maxAge: SET_ASIDE_MS });
  #worker: Worker | undefined;
  #ready = false;
  #closed = false;

  constructor(
    private readonly startWorker: () => Worker,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    super();
    this.started = this.#currentWorker().started;
  }

  get ready(): boolean {
    return this.#ready;
  }

  async run(job: Job): Promise<Result> {
    if (this.#setAside.has(job.id)) throw new SetAsideError();
    const entry: Waiting = { ...job };
    this.#waiting.add(entry);
    try {
      // Not with p-queue's own signal, which would start the next job while the worker is still on this one.
      return await this.#queue.add(() => this.#atTurn(entry), { priority: -job.order });
    } finally {
      this.#waiting.delete(entry);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#worker?.stop();
    await Promise.all([this.#worker?.ended, this.#queue.onIdle()]);
  }

  async #atTurn(entry: Waiting): Promise<Result> {
    const { batch } = await this.#currentWorker().started;
    entry.left?.throwIfAborted();
    if (!entry.batched) this.#startBatch(entry, batch);
    // When a batch fails, each of its jobs is tried alone, to find the one at fault.
    const result = await entry.batched;
    if (result) return result;
    for (let tries = 0; tries < TRIES; tries++) {
      const alone = await this.#perform(entry.work);
      if (alone) return alone;
    }
    this.#setAside.set(entry.id, true);
    throw new SetAsideError();
  }

  /** Takes along the title jobs of the same priority that are next in line. */
  #startBatch(first: Waiting, size: number): void {
    const fits = ({ work, order, batched, left }: Waiting) =>
      work.type === 'titles' &&
      !batched &&
      !left?.aborted &&
      Math.floor(order / MAX_OPEN) === Math.floor(first.order / MAX_OPEN);
    if (size === 1 || !fits(first)) return;
    const others = [...this.#waiting]
      .filter((entry) => entry !== first && fits(entry))
      .sort((a, b) => a.order - b.order);
    if (others.length === 0) return;
    const batch = [first, ...others.slice(0, size - 1)];
    const jobs = batch.flatMap(({ work }) => (work.type === 'titles' ? work.jobs : []));
    const results = this.#perform({ type: 'titles', jobs }).catch(() => undefined);
    for (const [i, entry] of batch.entries()) entry.batched = results.then((all) => all?.slice(i, i + 1));
  }

  /** Undefined if the worker died of it, or was ended for hanging. */
  async #perform(work: Work): Promise<Result | undefined> {
    const worker = this.#currentWorker();
    await worker.started;
    const timer = setTimeout(() => worker.stop(), this.timeoutMs);
    try {
      return await worker.run(work, () => timer.refresh());
    } catch (error) {
      await nextTurn();
      if (this.#worker === worker || this.#closed) throw error;
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  #currentWorker(): Worker {
    if (this.#closed) throw new Error('The inference queue is closed.');
    if (this.#worker) return this.#worker;
    const worker = this.startWorker();
    worker.started.then(
      () => (this.#ready = true),
      () => worker.stop(),
    );
    worker.ended.then(() => {
      // One that never got ready is only tried again for the next job, or it would start over without end.
      const restart = this.#ready && !this.#closed;
      this.#worker = undefined;
      this.#ready = false;
      if (restart) this.#currentWorker();
    });
    this.#worker = worker;
    return worker;
  }
}
