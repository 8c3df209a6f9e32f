import PQueue from 'p-queue';
import { EMBEDDER } from '../model/shipped.ts';
import { requireContent } from '../post/content.ts';
import type { WorkerInfo } from './protocol.ts';
import {
  BusyError,
  type InferenceQueue,
  PRIORITIES,
  type Priority,
  type TitleJob,
  type Titles,
} from './queue.ts';
import type { Worker } from './worker-process.ts';

/** For each priority on its own, so that a backlog of background work never turns a person away. */
export const MAX_WAITING = 500;
/** Embedding yields to more urgent work after this many texts. */
const EMBED_SLICE = 8;

interface WaitingTitles {
  job: TitleJob;
  priority: Priority;
  left: AbortSignal | undefined;
  /** Set once it is in a batch. */
  titles?: Promise<Titles>;
}

/** An in-process priority queue that feeds one worker, and starts another if that one dies. */
export class LocalQueue implements InferenceQueue {
  readonly embedder = EMBEDDER;
  readonly started: Promise<WorkerInfo>;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #waiting = new Set<WaitingTitles>();
  #worker: Worker | undefined;
  #ready = false;
  #closed = false;

  constructor(private readonly startWorker: () => Worker) {
    this.started = this.#currentWorker().started;
  }

  get ready(): boolean {
    return this.#ready;
  }

  async titles(job: TitleJob, priority: Priority, left?: AbortSignal): Promise<Titles> {
    // Here, so that one empty post cannot fail a whole batch.
    requireContent(job.content);
    const entry: WaitingTitles = { job, priority, left };
    this.#waiting.add(entry);
    try {
      return await this.#enqueue(priority, (worker, { batch }) => {
        // Not p-queue's own signal, which would start the next job while the worker is still on this one.
        left?.throwIfAborted();
        if (!entry.titles) this.#runBatch(entry, worker, batch);
        return entry.titles!;
      });
    } finally {
      this.#waiting.delete(entry);
    }
  }

  async embed(texts: string[], priority: Priority): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (let i = 0; i < texts.length; i += EMBED_SLICE) {
      const slice = texts.slice(i, i + EMBED_SLICE);
      vectors.push(
        ...(await this.#enqueue(priority, (worker) => worker.run({ type: 'embed', texts: slice }))),
      );
    }
    return vectors;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#worker?.stop();
    await Promise.all([this.#worker?.ended, this.#queue.onIdle()]);
  }

  /** Takes along jobs of the same priority, which are the next in line; at their turn they find their titles done. */
  #runBatch(first: WaitingTitles, worker: Worker, size: number): void {
    const others = [...this.#waiting].filter(
      (entry) =>
        entry !== first && !entry.titles && !entry.left?.aborted && entry.priority === first.priority,
    );
    const batch = [first, ...others.slice(0, size - 1)];
    const results = worker.run({ type: 'titles', jobs: batch.map(({ job }) => job) });
    for (const [i, entry] of batch.entries()) {
      entry.titles = results.then((titles) => titles[i]!);
      // A failure is reported at the job's own turn.
      entry.titles.catch(() => {});
    }
  }

  #enqueue<Result>(
    urgency: Priority,
    task: (worker: Worker, info: WorkerInfo) => Promise<Result>,
  ): Promise<Result> {
    const priority = -PRIORITIES.indexOf(urgency);
    if (this.#queue.sizeBy({ priority }) >= MAX_WAITING)
      throw new BusyError('Too many posts are waiting; try again in a few minutes.');
    return this.#queue.add(
      async () => {
        const worker = this.#currentWorker();
        return task(worker, await worker.started);
      },
      { priority },
    );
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
