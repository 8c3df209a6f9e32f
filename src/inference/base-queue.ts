import { createHash } from 'node:crypto';
import { EMBEDDER } from '../model/shipped.ts';
import { requireContent } from '../post/content.ts';
import type { Result, Work } from './protocol.ts';
import {
  BusyError,
  type InferenceQueue,
  PRIORITIES,
  type Priority,
  type Summaries,
  type SummaryJob,
  type TitleJob,
  type Titles,
} from './queue.ts';
import { Turns } from './turns.ts';

/** For each priority on its own, so that a backlog of background work never turns a person away. */
export const MAX_OPEN = 500;
/** So that one tenant cannot fill a priority. */
export const MAX_OPEN_A_TENANT = 300;
/** Embedding yields to more urgent work after this many texts. */
const EMBED_SLICE = 8;

export interface Job {
  work: Work;
  /** The same for the same work at the same priority. */
  id: string;
  /** Lower goes first. Each priority has `MAX_OPEN` of these. */
  order: number;
  /** Aborted if the caller stops waiting. */
  left?: AbortSignal | undefined;
}

/** What both back ends do alike: priorities, turns for tenants, limits, and computing identical requests once. */
export abstract class BaseQueue implements InferenceQueue {
  readonly embedder = EMBEDDER;
  readonly open = { asked: 0, unasked: 0, background: 0 };
  readonly #turns = new Turns();
  readonly #running = new Map<string, Promise<Result>>();

  abstract readonly ready: boolean;
  /** Rejects if the queue can never work. */
  abstract readonly started: Promise<unknown>;
  abstract run(job: Job): Promise<Result>;
  abstract close(): Promise<void>;

  async titles({ tenant, ...job }: TitleJob, priority: Priority, left?: AbortSignal): Promise<Titles> {
    // Here, so that one empty post cannot fail a whole batch.
    requireContent(job.content);
    return (await this.#submit({ type: 'titles', jobs: [job] }, priority, tenant, left))[0] as Titles;
  }

  async summaries(
    { tenant, ...job }: SummaryJob,
    priority: Priority,
    left?: AbortSignal,
  ): Promise<Summaries> {
    return (await this.#submit({ type: 'summaries', job }, priority, tenant, left))[0] as Summaries;
  }

  async embed(texts: string[], priority: Priority): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (let i = 0; i < texts.length; i += EMBED_SLICE) {
      const work = { type: 'embed', texts: texts.slice(i, i + EMBED_SLICE) } as const;
      vectors.push(...((await this.#submit(work, priority)) as Float32Array[]));
    }
    return vectors;
  }

  async #submit(work: Work, priority: Priority, tenant?: string, left?: AbortSignal): Promise<Result> {
    const id = `job-${createHash('sha256')
      .update(JSON.stringify([priority, work]))
      .digest('hex')}`;
    const same = this.#running.get(id);
    if (same) {
      return same.catch((error) => {
        // The first caller has left, but this one has not.
        if (error.name === 'AbortError' && !left?.aborted) return this.#submit(work, priority, tenant, left);
        throw error;
      });
    }
    const line = `${priority} ${work.type === 'embed'} ${tenant ?? ''}`;
    if (this.open[priority] >= MAX_OPEN || (tenant && this.#turns.of(line) >= MAX_OPEN_A_TENANT))
      throw new BusyError('Too many posts are waiting; try again in a few minutes.');

    this.open[priority]++;
    const result = this.#turns
      // An embedding takes a hundredth of the time of titles, and waits for no round.
      .take(line, (round) => {
        const order = MAX_OPEN * PRIORITIES.indexOf(priority) + (work.type === 'embed' ? 0 : round);
        return this.run({ work, id, order, left });
      })
      .finally(() => {
        this.open[priority]--;
        this.#running.delete(id);
      });
    this.#running.set(id, result);
    return result;
  }
}
