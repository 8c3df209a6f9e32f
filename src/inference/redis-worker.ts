import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';
import type { LocalQueue } from './local-queue.ts';
import type { Work } from './protocol.ts';
import {
  ALIVE_MS,
  BEAT_MS,
  connect,
  EMBEDDER_KEY,
  encode,
  type Outcome,
  PREFIX,
  queueName,
  RESULTS,
  readyKey,
} from './redis.ts';

/** How long a shutdown waits for the jobs in hand; after that, another worker gets them. */
const DRAIN_MS = 30_000;

/**
 * Feeds jobs from Redis to a local queue, whose child process runs the models, until `stop` is aborted. It rejects if
 * `serve` uses another embedder, or if the models cannot be loaded.
 */
export async function takeJobs(
  url: string,
  local: LocalQueue,
  stop: AbortSignal,
  onError: (error: Error) => void,
): Promise<void> {
  const { batch } = await local.started;
  const redis = connect(url, onError);
  let failure: Error | undefined;
  const worker: Worker<Work> = new Worker<Work>(
    queueName(local.embedder),
    async ({ id = '', data: work, priority: order }) => {
      const outcome: Outcome = await local.run({ id, work, order: order - 1 }).then(
        (result) => ({ id, result: encode(result) }),
        ({ name, message }) => ({ id, error: { name, message } }),
      );
      if (outcome.error && outcome.error.name !== 'SetAsideError' && !local.ready) {
        // Its models no longer load. `serve` will find the job missing, and add it again for another worker.
        failure = new Error(outcome.error.message);
        await worker.pause(true);
        return;
      }
      await redis.publish(RESULTS, JSON.stringify(outcome));
    },
    // The models run in another process, so a lock that is not renewed in this time means that the worker is dead.
    {
      connection: redis,
      prefix: PREFIX,
      concurrency: batch,
      lockDuration: ALIVE_MS,
      stalledInterval: ALIVE_MS / 2,
    },
  ).on('error', () => {});

  async function beat(): Promise<void> {
    while (!stop.aborted) {
      if (failure) throw failure;
      const wanted = await redis.get(EMBEDDER_KEY).catch(() => null);
      if (wanted && wanted !== local.embedder)
        throw new Error(
          `The index is embedded with ${wanted}, and this worker has ${local.embedder}; run the same version as serve.`,
        );
      if (local.ready) await redis.set(readyKey(local.embedder), 1, 'PX', ALIVE_MS).catch(onError);
      await sleep(BEAT_MS, undefined, { signal: stop }).catch(() => {});
    }
  }
  try {
    // A command waits for as long as Redis is down.
    await Promise.race([beat(), new Promise((resolve) => stop.addEventListener('abort', resolve))]);
  } finally {
    await Promise.race([worker.close(), sleep(DRAIN_MS, undefined, { ref: false })]);
    redis.disconnect();
  }
}
