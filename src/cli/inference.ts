import type { BaseQueue } from '../inference/base-queue.ts';
import { LocalQueue } from '../inference/local-queue.ts';
import { WorkerProcess } from '../inference/worker-process.ts';
import type { Cache } from '../model/hub.ts';
import { log } from './log.ts';
import { modelSettingsFromEnv } from './model-options.ts';
import { progressCache } from './progress.ts';

const REPORT_EVERY_MS = 30_000;

/** With Redis, this process loads no model. */
export async function startInference(redisUrl: string | undefined, cache: Cache): Promise<BaseQueue> {
  if (!redisUrl) return startLocalQueue({ cache });
  log.info({}, 'Inference is left to the workers on REDIS_URL');
  return new (await import('../inference/redis-queue.ts')).RedisQueue(redisUrl, reportRedis());
}

/** The queue's `started` rejects if the first worker cannot load its models. */
export function startLocalQueue({ isQuiet = false, cache = progressCache() as Cache } = {}): LocalQueue {
  const { folder, onProgress } = cache;
  const settings = { ...modelSettingsFromEnv(), cacheFolder: folder };
  return new LocalQueue(() => {
    const worker = new WorkerProcess(settings, onProgress);
    worker.started.then(
      ({ device }) => isQuiet || log.info({ device }, 'inference worker ready'),
      // Whoever waits for the worker reports it.
      () => {},
    );
    return worker;
  });
}

/** An outage raises an error at every try to reconnect. */
export function reportRedis(): (error: Error) => void {
  let reportedAt = 0;
  return ({ message }) => {
    if (Date.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = Date.now();
    log.warn({ error: message }, 'Redis failed; it will be tried again');
  };
}
